/**
 * Spark Connect's protocol, for our client and our server alike. Only field numbers and types reach the wire, so
 * messages of one shape share a declaration here, and an enum is its number. A field that starts with `no_` is one that
 * we do not implement: it has Spark's name, so that the server can refuse it by that name.
 */
export const DECLARATIONS = `edition = "2023";
message Empty {}
message Pair { string key = 1; string value = 2; }

message DataType {
  Empty null = 1; Empty binary = 2; Empty boolean = 3; Empty byte = 4; Empty short = 5; Empty int = 6; Empty long = 7;
  Empty float = 8; Empty double = 9; DecimalType decimal = 10; StringType string = 11; TextLength char = 12;
  TextLength varchar = 13; Empty date = 14; Empty timestamp = 15; Empty timestamp_ntz = 16; Empty calendar_interval = 17;
  IntervalType year_month_interval = 18; IntervalType day_time_interval = 19; ArrayType array = 20; StructType struct = 21;
  MapType map = 22; Text unparsed = 24;
  bytes no_udt = 23; bytes no_variant = 25; bytes no_geometry = 26; bytes no_geography = 27; bytes no_time = 28;
}
message DecimalType { int32 scale = 1; int32 precision = 2; }
message StringType { string collation = 2; }
message TextLength { int32 length = 1; }
message IntervalType { int32 start = 1; int32 end = 2; }
message ArrayType { DataType element = 1; bool contains_null = 2; }
message MapType { DataType key = 1; DataType value = 2; bool value_contains_null = 3; }
message StructType { repeated Field fields = 1; }
message Field { string name = 1; DataType type = 2; bool nullable = 3; string metadata = 4; }

message Expression {
  Literal literal = 1; Column column = 2; Call call = 3; Text sql = 4; Column star = 5; Alias alias = 6; Cast cast = 7;
  Column regex = 8; SortOrder sort_order = 9; Lambda lambda = 10; Window window = 11; Extract extract = 12;
  UpdateField update_field = 13; Keys variable = 14; UserFunction udf = 15; Call routine = 16; Argument argument = 17;
  bytes common = 18; Subquery subquery = 21;
  bytes no_merge_action = 19; bytes no_typed_aggregate_expression = 20; bytes no_direct_shuffle_partition_id = 22;
  bytes no_extension = 999;
}
message Literal {
  DataType null = 1; bytes binary = 2; bool boolean = 3; int32 byte = 4; int32 short = 5; int32 int = 6; int64 long = 7;
  float float = 10; double double = 11; Decimal decimal = 12; string string = 13; int32 date = 16; int64 timestamp = 17;
  int64 timestamp_ntz = 18; CalendarInterval calendar_interval = 19; int32 months = 20; int64 microseconds = 21;
  ArrayLiteral array = 22; DataType type = 100;
  bytes no_map = 23; bytes no_struct = 24; bytes no_specialized_array = 25; bytes no_time = 26;
}
message Decimal { string value = 1; int32 precision = 2; int32 scale = 3; }
message CalendarInterval { int32 months = 1; int32 days = 2; int64 microseconds = 3; }
message ArrayLiteral { DataType element = 1; repeated Literal values = 2; }
message Column { string name = 1; int64 plan_id = 2; bool is_metadata = 3; }
message Call { string name = 1; repeated Expression args = 2; bool distinct = 3; bool is_udf = 4; bool no_is_internal = 5; }
message Alias { Expression child = 1; repeated string names = 2; string no_metadata = 3; }
message Cast { Expression child = 1; DataType type = 2; string type_name = 3; int32 mode = 4; }
message SortOrder { Expression child = 1; int32 direction = 2; int32 nulls = 3; }
message Lambda { Expression body = 1; repeated Keys parameters = 2; }
message Window { Expression child = 1; repeated Expression partition_by = 2; repeated SortOrder order = 3; Frame frame = 4; }
message Frame { int32 unit = 1; Bound from = 2; Bound to = 3; }
message Bound { bool current_row = 1; bool unbounded = 2; Expression offset = 3; }
message Extract { Expression child = 1; Expression key = 2; }
message UpdateField { Expression child = 1; string name = 2; Expression value = 3; }
message Argument { string name = 1; Expression value = 2; }
message Subquery { int64 plan_id = 1; int32 form = 2; bytes no_table_arg_options = 3; repeated Expression values = 4; }
message UserFunction {
  string name = 1; bool deterministic = 2; repeated Expression args = 3; PythonFunction python = 4;
  bytes no_scalar_scala_udf = 5; bytes no_java_udf = 6; bool no_is_distinct = 7;
}
message PythonFunction { DataType type = 1; int32 form = 2; bytes code = 3; string version = 4; string no_additional_includes = 5; }

message Relation {
  Common common = 1; Read read = 2; Project project = 3; Filter filter = 4; Join join = 5; SetOperation set_operation = 6;
  Sort sort = 7; Limit limit = 8; Aggregate aggregate = 9; Sql sql = 10; LocalRows local_rows = 11; Sample sample = 12;
  Limit offset = 13; Distinct distinct = 14; Range range = 15; Table table = 16; Repartition repartition = 17;
  Rename rename = 18; RenameSome rename_some = 19; Show show = 20; Drop drop = 21; Limit tail = 22;
  WithColumns with_columns = 23; Hint hint = 24; Unpivot unpivot = 25; ToSchema to_schema = 26; Shuffle shuffle = 27;
  MapPartitions map_partitions = 28; Observe observe = 29; MapGroups map_groups = 31; MapCogroups map_cogroups = 32;
  Show html = 35; Saved saved = 37; WithSubqueries with_subqueries = 41; Transpose transpose = 42; Call table_function = 43;
  bytes no_lateral_join = 44; UploadedRows uploaded_rows = 45; Fill fill = 90; DropMissing drop_missing = 91;
  Replace replace = 92; Rename summary = 100; TwoColumns crosstab = 101; Rename describe = 102; TwoColumns cov = 103;
  TwoColumns corr = 104; Quantiles quantiles = 105; FrequentItems frequent_items = 106; SampleBy sample_by = 107;
  Catalog catalog = 200; Detail extension = 998;
  bytes no_parse = 30; bytes no_with_watermark = 33; bytes no_apply_in_pandas_with_state = 34;
  bytes no_cached_local_relation = 36; bytes no_common_inline_user_defined_table_function = 38; bytes no_as_of_join = 39;
  bytes no_common_inline_user_defined_data_source = 40; bytes no_ml_relation = 300; bytes no_unknown = 999;
}
message Common { string source = 1; int64 plan_id = 2; bytes origin = 3; }
message Read { NamedTable table = 1; Source source = 2; bool no_is_streaming = 3; }
message NamedTable { string name = 1; bytes no_options = 2; }
message Source {
  string format = 1; string schema = 2; map<string, string> options = 3; repeated string paths = 4; string no_predicates = 5;
}
message Project { Relation input = 1; repeated Expression columns = 3; }
message Filter { Relation input = 1; Expression condition = 2; }
message Join {
  Relation left = 1; Relation right = 2; Expression condition = 3; int32 type = 4; repeated string using = 5;
  bytes no_join_data_type = 6;
}
message SetOperation { Relation left = 1; Relation right = 2; int32 type = 3; bool all = 4; bool by_name = 5; bool pads = 6; }
message Sort { Relation input = 1; repeated SortOrder order = 2; bool global = 3; }
message Limit { Relation input = 1; int32 limit = 2; }
message Aggregate {
  Relation input = 1; int32 type = 2; repeated Expression keys = 3; repeated Expression columns = 4; Pivot pivot = 5;
  repeated Expressions sets = 6;
}
message Pivot { Expression column = 1; repeated Literal values = 2; }
message Expressions { repeated Expression items = 1; }
message Sql {
  string text = 1; bytes no_args = 2; bytes no_pos_args = 3; map<string, Expression> named = 4;
  repeated Expression positional = 5;
}
message LocalRows { bytes arrow = 1; string schema = 2; }
message UploadedRows { repeated string chunks = 1; string schema = 2; }
message Sample {
  Relation input = 1; double from = 2; double fraction = 3; bool with_replacement = 4; int64 seed = 5; bool sorts = 6;
}
message Distinct { Relation input = 1; repeated string names = 2; bool all = 3; bool no_within_watermark = 4; }
message Range { int64 start = 1; int64 end = 2; int64 step = 3; int32 slices = 4; }
message Table { Relation input = 1; string name = 2; string no_qualifier = 3; }
message Repartition { Relation input = 1; int32 partitions = 2; bool shuffle = 3; }
message Rename { Relation input = 1; repeated string names = 2; }
message RenameSome { Relation input = 1; bytes no_rename_columns_map = 2; repeated Pair renames = 3; }
message Show { Relation input = 1; int32 rows = 2; int32 truncate = 3; bool vertical = 4; }
message Drop { Relation input = 1; repeated Expression columns = 2; repeated string names = 3; }
message WithColumns { Relation input = 1; repeated Alias columns = 2; }
message Hint { Relation input = 1; string name = 2; repeated Expression args = 3; }
message Unpivot { Relation input = 1; repeated Expression ids = 2; Expressions values = 3; string name = 4; string value = 5; }
message ToSchema { Relation input = 1; DataType schema = 2; }
message Shuffle { Relation input = 1; repeated Expression keys = 2; int32 partitions = 3; }
message MapPartitions { Relation input = 1; UserFunction udf = 2; bool no_is_barrier = 3; int32 no_profile_id = 4; }
message MapGroups {
  Relation input = 1; repeated Expression keys = 2; UserFunction udf = 3; bytes no_sorting_expressions = 4;
  bytes no_initial_input = 5; bytes no_initial_grouping_expressions = 6; bool no_is_map_groups_with_state = 7;
  string no_output_mode = 8; string no_timeout_conf = 9; bytes no_state_schema = 10; bytes no_transform_with_state_info = 11;
}
message MapCogroups {
  Relation left = 1; repeated Expression left_keys = 2; Relation right = 3; repeated Expression right_keys = 4;
  UserFunction udf = 5; bytes no_input_sorting_expressions = 6; bytes no_other_sorting_expressions = 7;
}
message Observe { Relation input = 1; string name = 2; repeated Expression metrics = 3; }
message Saved { string id = 1; }
message WithSubqueries { Relation root = 1; repeated Relation subqueries = 2; }
message Transpose { Relation input = 1; repeated Expression columns = 2; }
message Fill { Relation input = 1; repeated string names = 2; repeated Literal values = 3; }
message DropMissing { Relation input = 1; repeated string names = 2; int32 least = 3; }
message Replace { Relation input = 1; repeated string names = 2; repeated Replacement replacements = 3; }
message Replacement { Literal from = 1; Literal to = 2; }
message TwoColumns { Relation input = 1; string first = 2; string second = 3; string method = 4; }
message Quantiles { Relation input = 1; repeated string names = 2; repeated double fractions = 3; double error = 4; }
message FrequentItems { Relation input = 1; repeated string names = 2; double support = 3; }
message SampleBy { Relation input = 1; Expression column = 2; repeated Stratum strata = 3; int64 seed = 5; }
message Stratum { Literal value = 1; double fraction = 2; }

message Catalog {
  Names current_database = 1; Names set_current_database = 2; Names list_databases = 3; Names list_tables = 4;
  Names list_functions = 5; Names list_columns = 6; Names get_database = 7; Names get_table = 8; Names get_function = 9;
  Names database_exists = 10; Names table_exists = 11; Names function_exists = 12; bytes no_create_external_table = 13;
  CreateTable create_table = 14; Names drop_temp_view = 15; Names drop_global_temp_view = 16; Names recover_partitions = 17;
  Names is_cached = 18; CacheTable cache_table = 19; Names uncache_table = 20; Names clear_cache = 21; Names refresh_table = 22;
  Names refresh_by_path = 23; Names current_catalog = 24; Names set_current_catalog = 25; Names list_catalogs = 26;
}
message Names { string first = 1; string second = 2; }
message CacheTable { string first = 1; StorageLevel level = 2; }
message CreateTable {
  string name = 1; string path = 2; string format = 3; string description = 4; DataType schema = 5; map<string, string> options = 6;
}

message Plan { Relation root = 1; Command command = 2; bytes no_compressed_operation = 3; }
message Command {
  UserFunction register = 1; Write write = 2; CreateView create_view = 3; SqlCommand sql = 5; Checkpoint checkpoint = 14;
  CheckpointResult forget = 15; WriteTo write_to = 4;
  bytes no_write_stream_operation_start = 6; bytes no_streaming_query_command = 7;
  bytes no_get_resources_command = 8; bytes no_streaming_query_manager_command = 9; bytes no_register_table_function = 10;
  bytes no_streaming_query_listener_bus_command = 11; bytes no_register_data_source = 12;
  bytes no_create_resource_profile_command = 13; bytes no_merge_into_table_command = 16; bytes no_ml_command = 17;
  bytes no_execute_external_command = 18; bytes no_pipeline_command = 19; bytes no_extension = 999;
}
message Write {
  Relation input = 1; string format = 2; string path = 3; SaveTable table = 4; int32 mode = 5; repeated string sort_by = 6;
  repeated string partition_by = 7; Buckets buckets = 8; map<string, string> options = 9; string no_clustering_columns = 10;
}
message WriteTo {
  Relation input = 1; string table = 2; string format = 3; repeated Expression partitioned_by = 4;
  map<string, string> options = 5; map<string, string> properties = 6; int32 mode = 7; Expression condition = 8;
  string no_clustering_columns = 9;
}
message SaveTable { string name = 1; int32 method = 2; }
message Buckets { repeated string names = 1; int32 count = 2; }
message CreateView { Relation input = 1; string name = 2; bool global = 3; bool replace = 4; }
message SqlCommand {
  string no_sql = 1; bytes no_args = 2; bytes no_pos_args = 3; bytes no_named_arguments = 4; bytes no_pos_arguments = 5;
  Relation input = 6;
}
message Checkpoint { Relation input = 1; bool local = 2; bool eager = 3; StorageLevel level = 4; }

message User { string id = 1; string name = 2; bytes no_extensions = 999; }
message ExecutePlanRequest {
  string session = 1; User user = 2; Plan plan = 3; string client = 4; repeated Option options = 5; string operation = 6;
  repeated string tags = 7; string server_session = 8;
}
message Option { Reattach reattach = 1; Chunking chunking = 2; bytes no_extension = 999; }
message Reattach { bool allowed = 1; }
message Chunking { bool allowed = 1; int64 size = 2; }
message ReattachExecuteRequest {
  string session = 1; User user = 2; string operation = 3; string client = 4; string last_response = 5;
  string server_session = 6;
}
message ExecutePlanResponse {
  string session = 1; ArrowBatch batch = 2; SqlResult sql = 5; repeated Observed observed = 6; DataType schema = 7;
  string operation = 12; string id = 13; Empty complete = 14; string server_session = 15; Progress progress = 18;
  CheckpointResult checkpoint = 19;
}
message ArrowBatch { int64 rows = 1; bytes arrow = 2; }
message SqlResult { Relation relation = 1; }
message Observed { string name = 1; repeated Literal values = 2; repeated string keys = 3; int64 plan_id = 4; }
message Progress { repeated StageProgress stages = 1; int64 running = 2; }
message StageProgress { int64 id = 1; int64 tasks = 2; int64 finished = 3; int64 bytes_read = 4; bool done = 5; }
message CheckpointResult { Saved saved = 1; }
message ReleaseExecuteRequest {
  string session = 1; User user = 2; string operation = 3; string client = 4; Empty all = 5; Saved until = 6;
  string server_session = 7;
}
message ReleaseExecuteResponse { string session = 1; string operation = 2; string server_session = 3; }
message InterruptRequest {
  string session = 1; User user = 2; string client = 3; int32 type = 4; string tag = 5; string operation = 6;
  string server_session = 7;
}
message InterruptResponse { string session = 1; repeated string interrupted = 2; string server_session = 3; }
message ReleaseSessionRequest { string session = 1; User user = 2; string client = 3; bool may_reconnect = 4; }
message ReleaseSessionResponse { string session = 1; string server_session = 2; }

message AnalyzePlanRequest {
  string session = 1; User user = 2; string client = 3; Describe schema = 4; Describe explain = 5; Describe tree = 6;
  Describe is_local = 7; Describe is_streaming = 8; Describe input_files = 9; Empty version = 10; Text parse_type = 11;
  TwoPlans same_semantics = 12; Describe semantic_hash = 13; Persist persist = 14; Unpersist unpersist = 15;
  Persist storage_level = 16; string server_session = 17; Text to_ddl = 18;
}
message Describe { Plan plan = 1; int32 mode = 2; }
message TwoPlans { Plan plan = 1; Plan other = 2; }
message Persist { Relation relation = 1; StorageLevel level = 2; }
message Unpersist { Relation relation = 1; bool blocking = 2; }
message StorageLevel { bool use_disk = 1; bool use_memory = 2; bool use_off_heap = 3; bool deserialized = 4; int32 copies = 5; }
message AnalyzePlanResponse {
  string session = 1; SchemaResult schema = 2; Text explain = 3; Text tree = 4; Flag is_local = 5; Flag is_streaming = 6;
  Keys input_files = 7; Text version = 8; SchemaResult parse_type = 9; Flag same_semantics = 10; Hash semantic_hash = 11;
  Empty persist = 12; Empty unpersist = 13; LevelResult storage_level = 14; string server_session = 15; Text to_ddl = 16;
}
message SchemaResult { DataType type = 1; }
message Text { string text = 1; }
message Flag { bool value = 1; }
message Hash { int32 value = 1; }
message LevelResult { StorageLevel level = 1; }

message ConfigRequest { string session = 1; User user = 2; ConfigOperation operation = 3; string client = 4; string server_session = 8; }
message ConfigOperation {
  Pairs set = 1; Keys require = 2; Pairs get_or = 3; Keys get = 4; Text get_all = 5; Keys unset = 6; Keys is_modifiable = 7;
}
message Pairs { repeated Pair pairs = 1; bool silent = 2; }
message Keys { repeated string keys = 1; }
message ConfigResponse { string session = 1; repeated Pair pairs = 2; repeated string warnings = 3; string server_session = 4; }

message AddArtifactsRequest {
  string session = 1; User user = 2; Artifacts batch = 3; ChunkedArtifact begin = 4; Chunk chunk = 5; string client = 6;
  string server_session = 7;
}
message Artifacts { repeated Artifact artifacts = 1; }
message Artifact { string name = 1; Chunk chunk = 2; }
message ChunkedArtifact { string name = 1; int64 size = 2; int64 chunks = 3; Chunk chunk = 4; }
message Chunk { bytes data = 1; int64 crc = 2; }
message AddArtifactsResponse { repeated Receipt receipts = 1; string session = 2; string server_session = 3; }
message Receipt { string name = 1; bool is_whole = 2; }
message ArtifactStatusRequest { string session = 1; User user = 2; string client = 3; repeated string names = 4; string server_session = 5; }
message ArtifactStatusResponse { map<string, Flag> statuses = 1; string session = 2; string server_session = 3; }

message Status { int32 code = 1; string message = 2; repeated Detail details = 3; }
message Detail { string type = 1; bytes value = 2; }
message ErrorInfo { string reason = 1; string domain = 2; map<string, string> facts = 3; }
message FetchErrorDetailsRequest { string session = 1; User user = 2; string error = 3; string client = 4; string server_session = 5; }
message FetchErrorDetailsResponse { int32 root = 1; repeated Failure chain = 2; string server_session = 3; string session = 4; }
message Failure { repeated string classes = 1; string message = 2; }
`;

/** The protocol's enums, by our names for their values. */
export const JOIN_TYPES = { Inner: 1, FullOuter: 2, LeftOuter: 3, RightOuter: 4, LeftAnti: 5, LeftSemi: 6, Cross: 7 };
export const SET_OPERATORS = { intersect: 1, union: 2, except: 3 };
export const GROUPINGS = { groupBy: 1, rollup: 2, cube: 3, pivot: 4, sets: 5 };
export const SUBQUERY_FORMS = { scalar: 1, exists: 2, in: 4 };
export const FRAME_UNITS = { rows: 1, range: 2 };
export const CAST_MODES = { legacy: 1, ansi: 2, try: 3 };
export const SAVE_MODES = { append: 1, overwrite: 2, errorifexists: 3, ignore: 4 };
export const EXPLAIN_MODES = { simple: 1, extended: 2, cost: 4, formatted: 5 };
export const INTERRUPTS = { all: 1, tag: 2, operation: 3 };
