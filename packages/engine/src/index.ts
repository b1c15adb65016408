/**
 * Spillway's engine. Each folder has a README, and imports only from those below it:
 *
 *     server → api → connect → driver → planning → executor → memory → formats → expressions → core
 *
 * Here is the path of `await flights.groupBy("city").count().collect()`:
 *
 * 1. `api` turns each method call into syntax, as `planning/sql` does for SQL text.
 * 2. `planning/analyzer` binds "city" to a column, types `count` with the table in `expressions/functions`, and gives an
 *    Aggregate node of the logical plan (`core/plan`). Nothing has run so far.
 * 3. `collect()` hands that plan to the `driver`. `planning` drops the columns that nobody reads, and chooses the
 *    operators: a partial aggregate, an exchange on the hash of the city, and a final aggregate.
 * 4. `driver/scheduler` cuts the plan into stages at the exchange, and sends a task for each partition to a thread of an
 *    `executor`. Between the stages, `planning/adaptive` plans the rest again with the sizes that were measured.
 * 5. In a task, `formats` reads a piece of a file into column batches, and `executor/operators` pass them upwards, with
 *    loops that `expressions/codegen` wrote for this schema. The partial aggregate gives each new city a row in a map.
 * 6. The map's budget asks `memory` for each page. The executor's threads share one ledger, which may first evict
 *    cached blocks, and which refuses a task that has had its share.
 * 7. A refusal is a spill: `executor/sort` orders the map's rows by city, writes them to a file and frees the pages.
 *    When the input ends, the files are merged.
 * 8. `executor/shuffle` writes the partial counts into a block for each reducer, and the final aggregate adds them up.
 *
 * Every step reports to the event log (`core/events`), which is all that the lab sees of a run.
 */
export { Catalog } from "./api/catalog.js";
export { Column, type ColumnOrName, type ColumnOrValue } from "./api/column.js";
export { DataFrame, type JoinKind } from "./api/dataframe.js";
export type { Options } from "./api/file-options.js";
export type { UDFRegistration } from "./api/functions/udf.js";
export { GroupedData } from "./api/grouped-data.js";
export type { Schema } from "./api/local-data.js";
export { DataFrameNaFunctions } from "./api/missing-values.js";
export { Observation } from "./api/observation.js";
export type { Pending } from "./api/pending.js";
export type { RDD } from "./api/rdd/rdd.js";
export type { SparkContext } from "./api/rdd/spark-context.js";
export { DataFrameReader } from "./api/reader.js";
export { SparkSession, SparkSessionBuilder } from "./api/session.js";
export type { ActionOptions } from "./api/session-state.js";
export { Window, WindowSpec } from "./api/window.js";
export { DataFrameWriterV2 } from "./api/writing/table-writer.js";
export { DataFrameWriter } from "./api/writing/writer.js";
export { SparkError } from "./core/common/errors.js";
export type { SettingValue } from "./core/config/configuration.js";
export type { DataType, Field, StructType } from "./core/data/types.js";
export type { SaveMode } from "./core/plan/files.js";
export { StorageLevel, type StorageLevelName } from "./core/plan/storage-level.js";
export type { Accumulator } from "./executor/user/accumulator.js";
export type { Broadcast } from "./executor/user/broadcast.js";
export type { Captures } from "./executor/user/closure.js";
export { Decimal } from "./expressions/values/decimal.js";
export { Duration, Period } from "./expressions/values/intervals.js";
export type { Row, Value } from "./expressions/values/results.js";
export type { ExplainMode } from "./planning/explain/explain.js";
export { splitStatements } from "./planning/sql/lexer.js";
