/**
 * The part of Spark Connect's protocol that we use. Only field numbers and types reach the wire, so messages of one
 * shape share a declaration here, and an enum is its number.
 */
import protobuf from "protobufjs";

const DECLARATIONS = `edition = "2023";
message Empty {}
message Pair { string key = 1; string value = 2; }

message DataType {
  Empty null = 1; Empty binary = 2; Empty boolean = 3; Empty byte = 4; Empty short = 5; Empty int = 6; Empty long = 7;
  Empty float = 8; Empty double = 9; DecimalType decimal = 10; Empty string = 11; Empty char = 12; Empty varchar = 13;
  Empty date = 14; Empty timestamp = 15; Empty timestamp_ntz = 16; ArrayType array = 20; StructType struct = 21;
  MapType map = 22;
}
message DecimalType { int32 scale = 1; int32 precision = 2; }
message ArrayType { DataType element = 1; bool contains_null = 2; }
message MapType { DataType key = 1; DataType value = 2; bool value_contains_null = 3; }
message StructType { repeated Field fields = 1; }
message Field { string name = 1; DataType type = 2; bool nullable = 3; }

message Expression {
  Literal literal = 1; Column column = 2; Call call = 3; Alias alias = 6; Cast cast = 7; SortOrder sort_order = 9;
  Window window = 11; Extract extract = 12; Subquery subquery = 21;
}
message Literal {
  DataType null = 1; bytes binary = 2; bool boolean = 3; int32 byte = 4; int32 short = 5; int32 int = 6; int64 long = 7;
  float float = 10; double double = 11; Decimal decimal = 12; string string = 13; int32 date = 16; int64 timestamp = 17;
  int32 months = 20; int64 microseconds = 21;
}
message Decimal { string value = 1; int32 precision = 2; int32 scale = 3; }
message Column { string name = 1; }
message Call { string name = 1; repeated Expression args = 2; bool distinct = 3; }
message Alias { Expression child = 1; repeated string names = 2; }
message Cast { Expression child = 1; DataType type = 2; int32 mode = 4; }
message SortOrder { Expression child = 1; int32 direction = 2; int32 nulls = 3; }
message Window { Expression child = 1; repeated Expression partition_by = 2; repeated SortOrder order = 3; Frame frame = 4; }
message Frame { int32 unit = 1; Bound from = 2; Bound to = 3; }
message Bound { bool current_row = 1; bool unbounded = 2; Expression offset = 3; }
message Extract { Expression child = 1; Expression key = 2; }
message Subquery { int64 plan_id = 1; int32 form = 2; }

message Relation {
  Common common = 1; Read read = 2; Project project = 3; Filter filter = 4; Join join = 5; SetOperation set_operation = 6;
  Sort sort = 7; Limit limit = 8; Aggregate aggregate = 9; LocalRows local_rows = 11; Sample sample = 12;
  Range range = 15; Table table = 16; Repartition repartition = 17; Rename rename = 18; Hint hint = 24; Shuffle shuffle = 27;
  Saved saved = 37; WithSubqueries with_subqueries = 41;
}
message Common { int64 plan_id = 2; }
message Read { Source source = 2; }
message Source { string format = 1; string schema = 2; map<string, string> options = 3; repeated string paths = 4; }
message Project { Relation input = 1; repeated Expression columns = 3; }
message Filter { Relation input = 1; Expression condition = 2; }
message Join { Relation left = 1; Relation right = 2; Expression condition = 3; int32 type = 4; }
message SetOperation { Relation left = 1; Relation right = 2; int32 type = 3; bool all = 4; }
message Sort { Relation input = 1; repeated SortOrder order = 2; bool global = 3; }
message Limit { Relation input = 1; int32 limit = 2; }
message Aggregate { Relation input = 1; int32 type = 2; repeated Expression keys = 3; repeated Expression columns = 4; }
message LocalRows { bytes arrow = 1; }
message Sample { Relation input = 1; double fraction = 3; bool with_replacement = 4; int64 seed = 5; }
message Range { int64 start = 1; int64 end = 2; int64 step = 3; int32 slices = 4; }
message Table { Relation input = 1; string name = 2; }
message Repartition { Relation input = 1; int32 partitions = 2; bool shuffle = 3; }
message Rename { Relation input = 1; repeated string names = 2; }
message Hint { Relation input = 1; string name = 2; repeated Expression args = 3; }
message Shuffle { Relation input = 1; repeated Expression keys = 2; int32 partitions = 3; }
message Saved { string id = 1; }
message WithSubqueries { Relation root = 1; repeated Relation subqueries = 2; }

message Plan { Relation root = 1; Command command = 2; }
message Command { Write write = 2; Checkpoint checkpoint = 14; }
message Write {
  Relation input = 1; string format = 2; string path = 3; int32 mode = 5; repeated string partition_by = 7;
  map<string, string> options = 9;
}
message Checkpoint { Relation input = 1; bool local = 2; bool eager = 3; }

message User { string id = 1; }
message ExecutePlanRequest {
  string session = 1; User user = 2; Plan plan = 3; string client = 4; repeated Option options = 5; string operation = 6;
  repeated string tags = 7; string server_session = 8;
}
message Option { Reattach reattach = 1; }
message Reattach { bool allowed = 1; }
message ReattachExecuteRequest {
  string session = 1; User user = 2; string operation = 3; string client = 4; string last_response = 5;
  string server_session = 6;
}
message ExecutePlanResponse { ArrowBatch batch = 2; string id = 13; Empty complete = 14; CheckpointResult checkpoint = 19; }
message ArrowBatch { int64 rows = 1; bytes arrow = 2; }
message CheckpointResult { Saved saved = 1; }
message ReleaseExecuteRequest { string session = 1; User user = 2; string operation = 3; string client = 4; Empty all = 5; }
message InterruptRequest { string session = 1; User user = 2; string client = 3; int32 type = 4; string operation = 6; }
message InterruptResponse { repeated string interrupted = 2; }
message ReleaseSessionRequest { string session = 1; User user = 2; string client = 3; }

message AnalyzePlanRequest {
  string session = 1; User user = 2; string client = 3; Describe schema = 4; Describe explain = 5; Empty version = 10;
  Persist persist = 14; Persist unpersist = 15; Persist storage_level = 16; string server_session = 17;
}
message Describe { Plan plan = 1; int32 mode = 2; }
message Persist { Relation relation = 1; StorageLevel level = 2; }
message StorageLevel { bool use_disk = 1; bool use_memory = 2; bool use_off_heap = 3; bool deserialized = 4; int32 copies = 5; }
message AnalyzePlanResponse {
  SchemaResult schema = 2; Text explain = 3; Text version = 8; LevelResult storage_level = 14; string server_session = 15;
}
message SchemaResult { DataType type = 1; }
message Text { string text = 1; }
message LevelResult { StorageLevel level = 1; }

message ConfigRequest { string session = 1; User user = 2; ConfigOperation operation = 3; string client = 4; string server_session = 8; }
message ConfigOperation { Pairs set = 1; Pairs get_or = 3; Keys get = 4; Keys unset = 6; }
message Pairs { repeated Pair pairs = 1; }
message Keys { repeated string keys = 1; }
message ConfigResponse { repeated Pair pairs = 2; }

message Status { repeated Detail details = 3; }
message Detail { string type = 1; bytes value = 2; }
message ErrorInfo { map<string, string> facts = 3; }
message FetchErrorDetailsRequest { string session = 1; User user = 2; string error = 3; string client = 4; }
message FetchErrorDetailsResponse { repeated Failure chain = 2; }
message Failure { string message = 2; }
`;

/** How deep the server lets messages nest, by default. */
export const MAX_MESSAGE_DEPTH = 1024;
protobuf.util.recursionLimit = MAX_MESSAGE_DEPTH;

const { root } = protobuf.parse(DECLARATIONS);

/** A message to send: the fields of one of the declarations above, in camel case. A 64-bit number is its digits. */
export type Message = { readonly [field: string]: unknown };

export function encode(name: string, message: Message): Uint8Array {
  return root.lookupType(name).encode(message).finish();
}

/** A field that was not sent is absent, unless it is a list or a map. */
export function decode<Shape>(name: string, bytes: Uint8Array): Shape {
  const type = root.lookupType(name);
  return type.toObject(type.decode(bytes), { longs: Number, arrays: true, objects: true }) as Shape;
}
