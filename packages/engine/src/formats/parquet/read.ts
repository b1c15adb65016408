/** Reads the row groups of a piece of a Parquet file: only the wanted columns, and only groups that may hold a match. */

import { closeSync, openSync, readSync } from "node:fs";
import type { RowGroup } from "hyparquet";
import { sum } from "../../core/common/units.js";
import { BATCH_BYTES, BATCH_ROWS, type Batches, type Picked, vectorsFor, withOthers } from "../../core/data/batch.js";
import { setDatum } from "../../core/data/datum.js";
import { batchOfPicks } from "../../core/data/picking.js";
import { type Field, LONG } from "../../core/data/types.js";
import { Vector } from "../../core/data/vector.js";
import type { Expression } from "../../core/plan/expressions.js";
import { ROW_INDEX } from "../../core/plan/file-metadata.js";
import type { DataFile, FilePiece } from "../../core/plan/files.js";
import { conform, ordinalOf, readingFile } from "../evolution.js";
import type { ReadCounts, Scan } from "../format.js";
import { type Bounds, mayMatch } from "../skipping.js";
import { unreadableFile } from "../text/input.js";
import { assemblerFor } from "./assemble.js";
import { type Rebase, rebaseFor } from "./calendar.js";
import { READABLE_CODECS } from "./codecs.js";
import { ColumnReader, type ReadBytes } from "./column-reader.js";
import { boundsOf, chunkOf, chunkStart, readFooter } from "./footer.js";
import { type Leaf, leavesOf, type SchemaNode, typeOfNode } from "./schema.js";

export function schemaOfFile(file: DataFile): Field[] {
  return readFooter(file).nodes.map(fieldOf);
}

function fieldOf(node: SchemaNode): Field {
  return { name: node.name, type: typeOfNode(node), nullable: true };
}

export function readParquet(
  scan: Scan,
  piece: FilePiece,
  columns: readonly Field[],
  filters: readonly Expression[],
): Batches {
  const { file, start, length } = piece;
  return readingFile(file, () => {
    const { metadata, nodes: all } = readFooter(file, scan.counts);
    const nodes = columns.flatMap(({ name }) => all[ordinalOf(all, name)] ?? []);
    const rebaseOf = (leaf: Leaf): Rebase | undefined => rebaseFor(leaf, metadata, scan.source.options);
    const leaves = all.flatMap(leavesOf);
    const groups = metadata.row_groups.filter((group) => {
      const chunks = leaves.map((leaf) => chunkOf(group, leaf));
      // As on Spark, a row group belongs to the piece that holds its middle.
      const middle = chunkStart(chunks[0]) + sum(chunks.map((chunk) => Number(chunk.total_compressed_size))) / 2;
      if (!(middle < file.length)) throw new Error("a row group lies outside the file");
      const boundsByName = (name: string): Bounds | undefined => {
        const column = columns.find((field) => field.name === name);
        const node = nodes[ordinalOf(nodes, name)];
        // The statistics of a rebased column are in the old calendar.
        return column && node?.kind === "leaf" && !rebaseOf(node) ? boundsOf(group, node, column.type) : undefined;
      };
      return middle >= start && middle < start + length && filters.every((filter) => mayMatch(filter, boundsByName));
    });
    const batches = conform(file, readGroups(scan, file, groups, nodes, rebaseOf), nodes.map(fieldOf), columns);
    const indexAt = columns.findIndex(({ name }) => name === ROW_INDEX);
    return indexAt < 0 ? batches : withRowIndexes(batches, indexAt, metadata.row_groups, groups);
  });
}

/** Puts each row's place in the file in one column. The rows of the groups that were not `read` count too. */
function* withRowIndexes(
  batches: Batches,
  ordinal: number,
  all: readonly RowGroup[],
  read: readonly RowGroup[],
): Batches {
  const indexes = new Vector(LONG);
  let [group, next, end] = [-1, 0, 0];
  for (const batch of batches) {
    while (next === end || !read.includes(all[group])) [next, end] = [end, end + Number(all[++group].num_rows)];
    indexes.reset(batch.count);
    for (let row = 0; row < batch.count; row++) setDatum(indexes, row, next++);
    yield withOthers(
      batch,
      (at) => (at === ordinal ? -1 : at),
      () => indexes,
    );
  }
}

function* readGroups(
  scan: Scan,
  file: DataFile,
  groups: readonly RowGroup[],
  nodes: readonly SchemaNode[],
  rebaseOf: (leaf: Leaf) => Rebase | undefined,
): Batches {
  const vectors = vectorsFor(nodes.map(typeOfNode));
  const descriptor = openSync(file.path, "r");
  try {
    const read = byteReader(descriptor, file, scan.counts);
    const readers = new Map(
      nodes.flatMap(leavesOf).map((leaf) => [leaf, new ColumnReader(leaf, read, rebaseOf(leaf))]),
    );
    for (const group of groups) {
      for (const [leaf, reader] of readers) {
        const chunk = chunkOf(group, leaf);
        if (!READABLE_CODECS.includes(chunk.codec)) {
          throw unreadableFile(
            file.path,
            `it is compressed with ${chunk.codec}`,
            `Use one of ${READABLE_CODECS.join(", ")}.`,
          );
        }
        reader.open(chunk);
      }
      yield* readRows(Number(group.num_rows), nodes, vectors, (leaf) => readers.get(leaf) as ColumnReader);
    }
  } finally {
    closeSync(descriptor);
  }
}

function* readRows(
  rows: number,
  nodes: readonly SchemaNode[],
  vectors: readonly Vector[],
  readerOf: (leaf: Leaf) => ColumnReader,
): Batches {
  const flat = nodes.flatMap((node, ordinal) => (node.kind === "leaf" ? { reader: readerOf(node), ordinal } : []));
  const nested = nodes.flatMap((node, ordinal) =>
    node.kind === "leaf" ? [] : { assemble: assemblerFor(node, readerOf), vector: vectors[ordinal] },
  );
  for (let left = rows; left > 0; ) {
    // A batch ends where any flat column's page does, so that its strings can stay in their pages.
    let count = flat.reduce((most, { reader }) => Math.min(most, reader.available()), Math.min(left, BATCH_ROWS));
    if (count === 0) throw new Error("a column ends before its rows do");
    for (const { vector } of nested) vector.reset(count);
    for (let row = 0; row < count && nested.length > 0; row++) {
      for (const { assemble, vector } of nested) {
        assemble(vector, row);
        if (vector.ownBytes > BATCH_BYTES) count = row + 1;
      }
    }
    const picked: Picked[] = [];
    for (const { reader, ordinal } of flat) picked[ordinal] = reader.take(count);
    left -= count;
    yield batchOfPicks(picked, vectors, count);
  }
}

function byteReader(descriptor: number, file: DataFile, counts: ReadCounts): ReadBytes {
  let buffer = Buffer.alloc(0);
  return (start, length) => {
    if (!(length >= 0 && start + length <= file.length)) throw new Error("a page lies outside the file");
    if (buffer.length < length) buffer = Buffer.allocUnsafeSlow(length + (length >> 2));
    if (readSync(descriptor, buffer, 0, length, start) < length) throw new Error("the file has become shorter");
    counts.bytesRead += length;
    return buffer.subarray(0, length);
  };
}
