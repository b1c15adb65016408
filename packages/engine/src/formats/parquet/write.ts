/** Writes a Parquet file: row groups, each buffered in compressed form, and then the footer. */

import type { RowGroup, SchemaElement } from "hyparquet";
import { parquetSchema } from "hyparquet/src/metadata.js";
import { ByteWriter } from "hyparquet-writer/src/bytewriter.js";
import { writeMetadata } from "hyparquet-writer/src/metadata.js";
import { MiB, sum } from "../../core/common/units.js";
import { oneOf, size } from "../../core/config/parsers.js";
import { vectorsFor } from "../../core/data/batch.js";
import { mapKeysStart, mapValuesStart, readElements, readField } from "../../core/data/nested.js";
import type { Field } from "../../core/data/types.js";
import type { Vector } from "../../core/data/vector.js";
import type { FileOptions } from "../../core/plan/files.js";
import { option } from "../../expressions/functions/notation/options.js";
import type { BatchWriter } from "../format.js";
import type { OutputFile } from "../writing/output-file.js";
import type { WrittenCodec } from "./codecs.js";
import { ColumnWriter } from "./column-writer.js";
import { MAGIC } from "./footer.js";
import { elementsOf, leavesOf, type SchemaNode, schemaNodes, typeOfNode } from "./schema.js";
import { sparkSchemaNote } from "./spark-types.js";

/** A quarter of Spark's, since the ledger does not count this buffer. */
const ROW_GROUP_BYTES = 32 * MiB;

export function writeSettings(
  schema: readonly Field[],
  options: FileOptions,
): { elements: SchemaElement[]; codec: WrittenCodec; groupBytes: number } {
  const name = options.compression === undefined ? "parquet.compression" : "compression";
  const codec = option(options, name, oneOf("SNAPPY", "GZIP", "ZSTD", "UNCOMPRESSED", "NONE")) ?? "SNAPPY";
  return {
    elements: [
      { name: "spark_schema", num_children: schema.length },
      ...schema.flatMap(({ name, type }) => elementsOf(name, type)),
    ],
    codec: codec === "NONE" ? "UNCOMPRESSED" : codec,
    groupBytes: option(options, "parquet.block.size", size("b", 1)) ?? ROW_GROUP_BYTES,
  };
}

export function parquetWriter(file: OutputFile, schema: readonly Field[], options: FileOptions): BatchWriter {
  const { elements, codec, groupBytes } = writeSettings(schema, options);
  const nodes = schemaNodes(parquetSchema({ schema: elements }));
  const scratch = new ByteWriter();
  const writers = nodes.flatMap(leavesOf).map((leaf) => new ColumnWriter(leaf, codec, scratch));
  const shredders = nodes.map((node) => shredderFor(node, writers));
  const groups: RowGroup[] = [];
  let rows = 0;
  file.write(Buffer.from(MAGIC));

  function endGroup(): void {
    const columns = writers.map((writer) => writer.writeChunk(file));
    const bytes = sum(columns.map((column) => Number(column.meta_data?.total_uncompressed_size)));
    groups.push({ columns, num_rows: BigInt(rows), total_byte_size: BigInt(bytes) });
    rows = 0;
  }

  return {
    write(batch): void {
      for (const [ordinal, shred] of shredders.entries()) {
        const column = batch.column(ordinal);
        const node = nodes[ordinal];
        if (node.kind === "leaf") writers[node.column].addAll(column, batch.count);
        else for (let row = 0; row < batch.count; row++) shred(column, row, 0);
      }
      rows += batch.count;
      if (sum(writers.map((writer) => writer.bufferedBytes)) >= groupBytes) endGroup();
    },
    finish(): void {
      if (rows > 0) endGroup();
      const footer = new ByteWriter();
      const total = BigInt(sum(groups.map((group) => Number(group.num_rows))));
      writeMetadata(footer, {
        version: 1,
        schema: elements,
        num_rows: total,
        row_groups: groups,
        created_by: CREATED_BY,
        key_value_metadata: sparkSchemaNote(schema),
        metadata_length: 0,
      });
      file.write(Buffer.concat([footer.getBytes(), Buffer.from(MAGIC)]));
    },
  };
}

/** Spark distrusts the statistics of a file whose writer's name is not in this form. */
export const CREATED_BY = "spillway version 0.1.0 (build 0)";

/** Takes a value apart into entries of its leaf columns. `repetition` is the level of its first entry. */
type Shredder = (values: Vector, row: number, repetition: number) => void;

function shredderFor(node: SchemaNode, writers: readonly ColumnWriter[]): Shredder {
  if (node.kind === "leaf") {
    const writer = writers[node.column];
    return (values, row, repetition) => writer.add(values, row, repetition);
  }
  const leaves = leavesOf(node).map((leaf) => writers[leaf.column]);
  const children = node.children.map((child) => shredderFor(child, writers));
  const parts = vectorsFor(node.children.map(typeOfNode));

  function readParts({ bytes, words }: Vector, row: number): number {
    const start = words[2 * row + 1];
    for (const part of parts) part.reset(1);
    if (node.kind === "list") return readElements(bytes, start, parts[0], 0);
    if (node.kind === "map") {
      readElements(bytes, mapKeysStart(start), parts[0], 0);
      return readElements(bytes, mapValuesStart(bytes, start), parts[1], 0);
    }
    for (let field = 0; field < parts.length; field++) readField(bytes, start, parts.length, field, parts[field], 0);
    return 1;
  }

  return (values, row, repetition) => {
    const isNull = values.nulls[row] === 1;
    const count = isNull ? 0 : readParts(values, row);
    if (count === 0) for (const leaf of leaves) leaf.addLevels(repetition, isNull ? node.defined - 1 : node.defined);
    for (let index = 0; index < count; index++) {
      for (let child = 0; child < children.length; child++) {
        children[child](parts[child], index, index === 0 ? repetition : node.repeated);
      }
    }
  };
}
