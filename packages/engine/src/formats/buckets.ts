/** Bucketed files, with Spark's hash and Spark's names. */
import { basename } from "node:path";
import { sparkError } from "../core/common/errors.js";
import { INT } from "../core/data/types.js";
import { type Attribute, type Expression, literal } from "../core/plan/expressions.js";
import type { Buckets, DataFile, FilePiece } from "../core/plan/files.js";
import { call } from "../expressions/functions/index.js";

export function bucketOf({ columns, count }: Buckets, fields: readonly Attribute[]): Expression {
  const keys = columns.flatMap((name) => fields.filter((field) => field.name === name));
  return call("pmod", [call("hash", keys), literal(count, INT)]);
}

export function bucketSuffix(bucket: number): string {
  return `_${String(bucket).padStart(5, "0")}`;
}

export function bucketOfFile({ path }: DataFile, { count }: Buckets): number {
  const bucket = Number(/_(\d+)(?:\.[^_]*)?$/.exec(basename(path))?.[1]);
  if (bucket < count) return bucket;
  throw sparkError(
    "SparkException",
    "INVALID_BUCKET_FILE",
    `${path} is not named for one of the table's ${count} buckets.`,
  );
}

/** A task for each bucket, which reads all of that bucket's files whole. */
export function piecesByBucket(files: readonly DataFile[], buckets: Buckets): FilePiece[][] {
  const pieces = Array.from({ length: buckets.count }, (): FilePiece[] => []);
  for (const file of files) pieces[bucketOfFile(file, buckets)].push({ file, start: 0, length: file.length });
  return pieces;
}
