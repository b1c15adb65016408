/** A checkpoint saves a DataFrame's rows and starts a new plan from them. Unlike a cache, it forgets how they were made. */
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Relation } from "../analyzer/relation.js";
import { fileRows, renamed } from "../analyzer/sources.js";
import { analysisError } from "../common/errors.js";
import { outputOf } from "../plan/logical.js";
import { StorageLevel } from "../plan/storage-level.js";
import type { ActionOptions, SessionState } from "./session-state.js";

export function checkpoint(session: SessionState, rows: Relation, options?: ActionOptions): Promise<Relation> {
  const folder = session.checkpointDir ?? session.conf.settings["spark.checkpoint.dir"];
  if (folder !== undefined) return saved(session, rows, folder, options);
  const reason = "Checkpoint directory has not been set in the SparkContext.";
  const hint = "Call spark.sparkContext.setCheckpointDir(folder), or use localCheckpoint().";
  return Promise.reject(analysisError("CHECKPOINT_DIR_NOT_SET", reason, hint));
}

/** As on Spark, the rows take storage memory, and go when the session does. */
export async function localCheckpoint(
  session: SessionState,
  rows: Relation,
  options?: ActionOptions,
): Promise<Relation> {
  const relation = await saved(session, rows, session.backend.cluster.folder, options);
  session.cache(relation.plan, StorageLevel.MEMORY_AND_DISK);
  await session.backend.engine.prepare(relation.plan).drain(session.action("localCheckpoint", options));
  return relation;
}

async function saved(
  session: SessionState,
  rows: Relation,
  folder: string,
  options?: ActionOptions,
): Promise<Relation> {
  const { backend } = session;
  const action = session.action("checkpoint", options);
  const columns = outputOf(rows.plan);
  // Columns may share a name, which a file does not allow, so it knows them by position.
  const schema = columns.map(({ type, nullable }, at) => ({ name: `_${at}`, type, nullable }));
  const { plan } = renamed(
    rows,
    schema.map(({ name }) => name),
  );
  const files = { format: "arrow", path: join(folder, `checkpoint-${randomUUID()}`), options: {} };
  await backend.engine.prepare(plan).write({ ...files, mode: "errorifexists" }, action);
  const source = await backend.resolveSource({ ...files, paths: [files.path], schema }, action);
  const restored = renamed(
    fileRows({ ...source, schema, isPartitionPerFile: true }),
    columns.map(({ name }) => name),
  );
  return {
    ...restored,
    columns: restored.columns.map((column, at) => ({ ...column, qualifier: rows.columns[at].qualifier })),
  };
}
