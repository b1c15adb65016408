import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";
import { Configuration } from "#engine/core/config/configuration.js";
import { batchesOfData, dataOfBatch } from "#engine/core/data/datum.js";
import { typeName } from "#engine/core/data/types.js";
import { loadFormat, loadWriter, resolveSource, splitFiles } from "#engine/formats/index.js";
import { beginOutput, writePartition } from "#engine/formats/writing/output.js";

const root = mkdtempSync(join(tmpdir(), "spillway-formats-"));
afterAll(() => rmSync(root, { recursive: true, force: true }));

export const fixture = (name) => join(import.meta.dirname, "fixtures", name);
export const freshPath = (name = "out") => join(mkdtempSync(join(root, "t")), name);

export function fileOf(contents, name = "data") {
  const path = freshPath(name);
  writeFileSync(path, contents);
  return path;
}

export function folderOf(files) {
  const folder = freshPath();
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

export function partsOf(folder) {
  const names = readdirSync(folder).filter((name) => name.startsWith("part-"));
  return names.sort().map((name) => readFileSync(join(folder, name), "utf8"));
}

export const fields = (types) => Object.entries(types).map(([name, type]) => ({ name, type, nullable: true }));

export const settingsWith = (conf = {}) =>
  new Configuration({ "spark.sql.session.timeZone": "America/New_York", ...conf }).settings;

const lowerCased = (options) =>
  Object.fromEntries(Object.entries(options).map(([key, value]) => [key.toLowerCase(), String(value)]));

/** Reads as the engine does, with the tasks run here. `split` is the size of a piece; rows come in file order. */
export async function read(format, path, { schema, split, columns, filters = [], ...options } = {}) {
  const settings = settingsWith(split ? { "spark.sql.files.maxPartitionBytes": split } : {});
  const reader = await loadFormat(format);
  const counts = { bytesRead: 0 };
  const infer = async (source) =>
    splitFiles(source, settings, 1).map((pieces) =>
      structuredClone(reader.inferPart(source, pieces, settings, counts)),
    );
  const source = await resolveSource(format, [path].flat(), lowerCased(options), schema, settings, infer);
  const wanted = columns?.map((name) => source.schema.find((field) => field.name === name)) ?? source.schema;
  const pieces = splitFiles(source, settings, 1, filters).flat();
  pieces.sort((a, b) => source.files.indexOf(a.file) - source.files.indexOf(b.file) || a.start - b.start);
  const rows = [];
  for (const batch of reader.read(source, pieces, wanted, filters, settings, counts))
    dataOfBatch(batch, wanted.length, rows);
  const types = source.schema.map((field) => `${field.name} ${typeName(field.type)}`).join(", ");
  return { rows, types, source, bytesRead: counts.bytesRead };
}

export const rowsOf = async (format, contents, options) => (await read(format, fileOf(contents), options)).rows;

export function* batchesOf(schema, rows, size = 2048) {
  const types = schema.map((field) => field.type);
  for (let from = 0; from < rows.length; from += size) yield* batchesOfData(types, rows.slice(from, from + size));
}

/** Writes one partition, and returns the folder. */
export async function write(format, schema, rows, settings = {}) {
  const {
    path = freshPath(),
    mode = "errorifexists",
    partitionBy,
    inputs = [],
    batchRows,
    batches,
    ...options
  } = settings;
  const target = { format, path, mode, partitionBy, options: lowerCased(options) };
  await loadWriter(target);
  const output = await beginOutput(target, schema, inputs, settingsWith());
  try {
    if (output)
      writePartition(
        output.target,
        output.staging,
        schema,
        0,
        0,
        batches ?? batchesOf(schema, rows, batchRows),
        settingsWith(),
      );
    output?.commit();
  } catch (error) {
    output.abort();
    throw error;
  }
  return path;
}
