/** The columns that are the same for all rows of a piece: those of its folders, and the fields of `_metadata`. */
import { statSync } from "node:fs";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { type Batches, withOthers } from "../core/data/batch.js";
import { type Datum, vectorOf } from "../core/data/datum.js";
import type { Field } from "../core/data/types.js";
import { Vector } from "../core/data/vector.js";
import { type FileFact, metadataFieldOf } from "../core/plan/file-metadata.js";
import type { FilePiece, FileSource } from "../core/plan/files.js";
import { dataColumns } from "./format.js";

const FACTS: Readonly<Record<FileFact, (piece: FilePiece) => Datum>> = {
  file_path: ({ file }) => `file:${pathToFileURL(file.path).pathname}`,
  file_name: ({ file }) => basename(pathToFileURL(file.path).pathname),
  file_size: ({ file }) => file.length,
  file_block_start: ({ start }) => start,
  file_block_length: ({ length }) => length,
  file_modification_time: ({ file }) => 1000 * Math.floor(statSync(file.path).mtimeMs),
};

/** `batches` hold the `stored` ones of `columns`. */
export function* withFileValues(
  batches: Batches,
  source: FileSource,
  piece: FilePiece,
  columns: readonly Field[],
  stored: readonly Field[],
): Batches {
  const folderNames = source.schema.slice(dataColumns(source).length).map((field) => field.name);
  const valueFor = (name: string): Datum =>
    folderNames.includes(name)
      ? (piece.file.partition?.[folderNames.indexOf(name)] ?? null)
      : FACTS[metadataFieldOf(name) as FileFact](piece);
  const ordinals = columns.map((column) => stored.indexOf(column));
  const ones = columns.map(({ name, type }, at) => vectorOf(type, ordinals[at] < 0 ? [valueFor(name)] : []));
  const many = ones.map(({ type }) => new Vector(type));
  for (const batch of batches) {
    yield withOthers(
      batch,
      (at) => ordinals[at],
      (at) => many[at].gather(ones[at], new Int32Array(batch.count), batch.count),
    );
  }
}
