/** One task's share of a write: its part files, in `key=value` folders if the target is partitioned. */

import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { analysisError } from "../../core/common/errors.js";
import { nearestNames } from "../../core/common/nearest.js";
import { integer } from "../../core/config/parsers.js";
import type { Settings } from "../../core/config/settings.js";
import { type Batch, lazyBatch } from "../../core/data/batch.js";
import { compareBytes } from "../../core/data/bytes.js";
import { getDatum } from "../../core/data/datum.js";
import { RowPicker } from "../../core/data/picking.js";
import { type Field, sameName, typeName } from "../../core/data/types.js";
import type { Vector } from "../../core/data/vector.js";
import { newAttribute } from "../../core/plan/expressions.js";
import type { FileTarget } from "../../core/plan/files.js";
import { compileProjection } from "../../expressions/codegen/index.js";
import { textDialect } from "../../expressions/functions/notation/dialect.js";
import { option } from "../../expressions/functions/notation/options.js";
import { bucketOf, bucketSuffix } from "../buckets.js";
import { folderName } from "../finding/partitions.js";
import { FolderNames } from "../folder-names.js";
import type { BatchWriter } from "../format.js";
import { checkDistinctNames } from "../names.js";
import { fileFormat } from "../registry.js";
import { OutputFile } from "./output-file.js";

const UUID_LENGTH = 36;

/** The ordinals of the columns that go into files, and of those that become folders. */
export function splitSchema(
  schema: readonly Field[],
  partitionBy: readonly string[] = [],
): { stored: number[]; folders: number[] } {
  const folders = partitionBy.map((name) => {
    const ordinal = schema.findIndex((field) => sameName(field.name, name));
    if (ordinal < 0) {
      const nearest = nearestNames(
        name,
        schema.map((field) => field.name),
      ).join(", ");
      throw analysisError(
        "PARTITION_COLUMN_NOT_FOUND_IN_SCHEMA",
        `Partition column \`${name}\` not found.`,
        `The nearest are: ${nearest}.`,
      );
    }
    const { type } = schema[ordinal];
    if (["array", "map", "struct", "binary", "null"].includes(type.kind)) {
      throw analysisError(
        "INVALID_PARTITION_COLUMN_DATA_TYPE",
        `Cannot use ${typeName(type)} for partition column \`${name}\`.`,
      );
    }
    return ordinal;
  });
  checkDistinctNames(folders.map((ordinal) => schema[ordinal]));
  const stored = [...schema.keys()].filter((ordinal) => !folders.includes(ordinal));
  if (schema.length === 0)
    throw analysisError("EMPTY_SCHEMA_NOT_SUPPORTED_FOR_DATASOURCE", "There are no columns to write.");
  if (stored.length === 0)
    throw analysisError("ALL_PARTITION_COLUMNS_NOT_ALLOWED", "Cannot use all columns for partition columns.");
  return { stored, folders };
}

/** The format must have been loaded in this thread. Rows should arrive sorted by the partition columns. */
export function writePartition(
  target: FileTarget,
  staging: string,
  schema: readonly Field[],
  partition: number,
  attempt: number,
  batches: Iterable<Batch>,
  settings: Settings,
): Written {
  const { stored, folders } = splitSchema(schema, target.partitionBy);
  const root = join(staging, `attempt-${partition}-${attempt}`);
  const stem = `part-${String(partition).padStart(5, "0")}-${staging.slice(-UUID_LENGTH)}`;
  const files = new PartFiles(
    target,
    stored.map((ordinal) => schema[ordinal]),
    settings,
    root,
    stem,
  );
  const { zone } = textDialect(target.options, settings, "utf8");
  const columns = schema.map(({ name, type, nullable }) => newAttribute(name, type, nullable));
  const buckets = target.buckets && compileProjection([bucketOf(target.buckets, columns)], columns, partition);
  // Not recursive: a task that outlives an aborted job must not make the staging folder again.
  mkdirSync(root);
  try {
    for (const batch of batches) {
      const keys = folders.map((ordinal) => batch.column(ordinal));
      const data = lazyBatch(batch.count, (ordinal) => batch.column(stored[ordinal]));
      const bucket = buckets?.evaluate(batch).column(0);
      for (let from = 0, to = 0; from < batch.count; from = to) {
        to = keys.reduce(
          (end, key) => runEnd(key, from, end),
          bucket ? runEnd(bucket, from, batch.count) : batch.count,
        );
        const path = keys.map((key, index) => folderName(schema[folders[index]], getDatum(key, from), zone));
        files.write(path, bucket ? bucketSuffix(bucket.words[2 * from]) : "", data, from, to);
      }
    }
    // As on Spark, an empty result still leaves one file, which holds the header or the schema.
    if (partition === 0 && folders.length === 0 && !buckets && files.records === 0) files.open([], "");
    files.finish();
    const done = join(staging, `task-${partition}`);
    rmSync(done, { recursive: true, force: true });
    renameSync(root, done);
    return { bytes: files.bytes, records: files.records, files: files.count, folders: [...files.folders] };
  } finally {
    files.close();
    rmSync(root, { recursive: true, force: true });
  }
}

/** The first row after `from`, up to `limit`, whose value differs. */
function runEnd({ words, nulls, bytes, holdsSlices }: Vector, from: number, limit: number): number {
  const [first, second] = words.subarray(2 * from, 2 * from + 2);
  let row = from + 1;
  for (; row < limit && nulls[row] === nulls[from] && words[2 * row] === first; row++) {
    const other = words[2 * row + 1];
    if (holdsSlices ? compareBytes(bytes, second, first, bytes, other, first) !== 0 : other !== second) break;
  }
  return row;
}

/** A series of part files, of which one is open at a time. */
class PartFiles {
  bytes = 0;
  records = 0;
  count = 0;
  readonly folders = new Set<string>();
  private current: { folder: string; file: OutputFile; writer: BatchWriter; room: number } | undefined;
  private readonly filesIn = new Map<string, number>();
  private readonly namesIn = new Map<string, FolderNames>();
  private readonly picker = new RowPicker();

  constructor(
    private readonly target: FileTarget,
    private readonly schema: readonly Field[],
    private readonly settings: Settings,
    private readonly root: string,
    private readonly stem: string,
  ) {}

  write(path: readonly string[], bucket: string, batch: Batch, from: number, to: number): void {
    for (let row = from; row < to; ) {
      const { current } = this;
      if (current?.folder === path.join("/") + bucket && current.room > 0) {
        const count = Math.min(to - row, current.room);
        current.writer.write(this.picker.range(batch, row, row + count));
        current.room -= count;
        row += count;
      } else this.open(path, bucket);
    }
    this.records += to - from;
  }

  open(path: readonly string[], bucket: string): void {
    this.finish();
    const { format: name, options } = this.target;
    const format = fileFormat(name);
    const folder = path.join("/") + bucket;
    const number = this.filesIn.get(folder) ?? 0;
    this.filesIn.set(folder, number + 1);
    this.count++;
    if (path.length > 0) this.folders.add(path.join("/"));
    const place = path.reduce((parent, child) => this.makeFolder(parent, child), this.root);
    const suffix = `${bucket}${folder ? "." : "-"}c${String(number).padStart(3, "0")}`;
    const file = new OutputFile(join(place, this.stem + suffix + format.prepareWrite(this.schema, options)));
    const room = option(options, "maxRecordsPerFile", integer(0)) || Number.POSITIVE_INFINITY;
    try {
      this.current = { folder, file, writer: format.openWriter(file, this.schema, options, this.settings), room };
    } catch (error) {
      file.close();
      throw error;
    }
  }

  finish(): void {
    this.current?.writer.finish();
    this.bytes += this.current?.file.size ?? 0;
    this.close();
  }

  close(): void {
    this.current?.file.close();
    this.current = undefined;
  }

  private makeFolder(parent: string, name: string): string {
    const names = this.namesIn.get(parent) ?? new FolderNames(parent);
    this.namesIn.set(parent, names);
    const path = names.pathOf(name);
    if (!existsSync(path)) mkdirSync(path);
    return path;
  }
}

/** What one task wrote. */
export interface Written {
  readonly bytes: number;
  readonly records: number;
  readonly files: number;
  readonly folders: readonly string[];
}
