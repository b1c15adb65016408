/** Columns whose values are in the names of `key=value` folders. */
import { dirname, relative, sep } from "node:path";
import { excerpt } from "../../core/common/ascii.js";
import { analysisError } from "../../core/common/errors.js";
import { absolutePath } from "../../core/common/paths.js";
import type { Settings } from "../../core/config/settings.js";
import { type Datum, getDatum } from "../../core/data/datum.js";
import { type DataType, type Field, STRING, sameName, typeName } from "../../core/data/types.js";
import { Vector } from "../../core/data/vector.js";
import type { DataFile, FileOptions } from "../../core/plan/files.js";
import { Classifier, typeOfText } from "../../expressions/functions/notation/classify.js";
import { type TextDialect, textDialect } from "../../expressions/functions/notation/dialect.js";
import { paddedText } from "../../expressions/functions/notation/numbers.js";
import { flagOption } from "../../expressions/functions/notation/options.js";
import { textParser } from "../../expressions/functions/notation/parse.js";
import { formatDatum } from "../../expressions/functions/text.js";

const NULL_FOLDER = "__HIVE_DEFAULT_PARTITION__";
/** Spark's set, and what Windows forbids. With no separator left in it, a name cannot lead out of its folder. */
const UNSAFE = /[^ -~\u0080-\uffff]|["#%'*/:=?\\{[\]^<>|]/g;
export const MAX_NAME_BYTES = 255;

export function folderName({ name, type }: Field, value: Datum, zone: string | undefined): string {
  const escaped = (text: string): string => text.replace(UNSAFE, percentEncoded);
  const text = value === null ? NULL_FOLDER : escaped(formatDatum(value, type, zone));
  // A string that spells the null folder, or a name that a reader would take as hidden, is told apart by an escape.
  const safeText = value === NULL_FOLDER ? text.replace("_", percentEncoded) : text || NULL_FOLDER;
  const folder = `${escaped(name).replace(/^\./, percentEncoded)}=${safeText}`;
  if (Buffer.byteLength(folder) > MAX_NAME_BYTES) {
    const reason = `The value ${excerpt(text)} of partition column \`${name}\` is too long for the name of a folder.`;
    throw analysisError("INVALID_PARTITION_VALUE", reason, "Partition by a shorter value, such as a prefix or a hash.");
  }
  return folder;
}

export function percentEncoded(character: string): string {
  return `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
}

/** Spark escapes only ASCII. DuckDB also escapes the bytes of other characters. */
export function percentDecoded(text: string): string {
  return text.replace(/(%[0-9a-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
}

/** `roots` are the paths that were listed. A column takes its type from `schema` if it is there. */
export function discoverPartitions(
  files: readonly DataFile[],
  roots: readonly string[],
  options: FileOptions,
  schema: readonly Field[] | undefined,
  settings: Settings,
): { files: readonly DataFile[]; fields: Field[] } {
  if (flagOption(options, "recursiveFileLookup") || files.length === 0) return { files, fields: [] };
  const bases = new Set(options.basepath === undefined ? roots : [absolutePath(options.basepath)]);
  const pairs = files.map((file) => folderPairs(file.path, bases));
  const keysOf = (file: number): string => pairs[file].map(([key]) => key).join(", ");
  const odd = files.findIndex((_, file) => !sameName(keysOf(file), keysOf(0)));
  if (odd >= 0) {
    const reason = `${files[0].path} has the partition columns [${keysOf(0)}], but ${files[odd].path} has [${keysOf(odd)}].`;
    throw analysisError(
      "CONFLICTING_PARTITION_COLUMN_NAMES",
      reason,
      "Read them separately, or set recursiveFileLookup.",
    );
  }
  if (pairs[0].length === 0) return { files, fields: [] };
  const dialect: TextDialect = { zone: textDialect(options, settings, "utf8").zone, binary: "utf8" };
  const infersTypes = settings["spark.sql.sources.partitionColumnTypeInference.enabled"];
  const columns = pairs[0].map(([key], level) => {
    const texts = pairs.map((folders) => folders[level][1]);
    const given = schema?.find((field) => sameName(field.name, key));
    const field = given ?? { name: key, type: infersTypes ? inferType(texts, dialect) : STRING, nullable: true };
    return { field, values: parseValues(field, texts, dialect) };
  });
  return {
    files: files.map((file, index) => ({ ...file, partition: columns.map(({ values }) => values[index]) })),
    fields: columns.map(({ field }) => field),
  };
}

function folderPairs(path: string, bases: ReadonlySet<string>): [key: string, text: string | null][] {
  let base = path;
  while (!bases.has(base) && dirname(base) !== base) base = dirname(base);
  if (!bases.has(base)) throw analysisError("INVALID_BASE_PATH", `The option basePath is not a folder above ${path}.`);
  return relative(base, path)
    .split(sep)
    .slice(0, -1)
    .flatMap((name) => {
      const [, key, text] = /^([^=]+)=(.*)$/s.exec(name) ?? [];
      return key === undefined ? [] : [[percentDecoded(key), text === NULL_FOLDER ? null : percentDecoded(text)]];
    });
}

function inferType(texts: readonly (string | null)[], dialect: TextDialect): DataType {
  const classifier = new Classifier(dialect);
  const evidence = { seen: 0, digits: 0 };
  for (const text of new Set(texts)) {
    if (text === null) continue;
    if (text !== text.trim()) return STRING;
    const { bytes, length } = paddedText(text);
    classifier.note(evidence, bytes, 0, length);
  }
  const type = typeOfText(evidence);
  return type.kind === "boolean" ? STRING : type;
}

function parseValues({ name, type }: Field, texts: readonly (string | null)[], dialect: TextDialect): Datum[] {
  const parser = textParser(type, dialect);
  const value = new Vector(type);
  return texts.map((text) => {
    if (text === null) return null;
    const { bytes, length } = paddedText(text);
    if (parser.parse(bytes, 0, length, value.reset(1), 0)) return getDatum(value, 0);
    throw analysisError("INVALID_PARTITION_VALUE", `The folder ${name}=${text} cannot be read as ${typeName(type)}.`);
  });
}
