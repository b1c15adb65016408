/** Reads and writes. Paths are the server's, and so are the readers and writers. */
import { posix } from "node:path";
import { analysisError } from "../core/common/errors.js";
import { editDistance } from "../core/common/nearest.js";
import { type Field, structOf } from "../core/data/types.js";
import type { FileOptions, FileSource, FileTarget, SaveMode } from "../core/plan/files.js";
import type { FileRelation } from "../core/plan/logical.js";
import { badOption } from "../expressions/functions/notation/options.js";
import type { Encoded } from "./expressions.js";
import { project, sameNames, uniqueNames } from "./names.js";
import type { Message } from "./protocol.js";
import { refusal } from "./refusals.js";
import { castAs, column } from "./terms.js";
import { decodeFields, encodeType, schemaJson, type WireType } from "./types.js";

/** Rows that only the server can read: files, or a checkpoint. */
interface ServerSource extends FileSource {
  readonly relation: Message;
  /** Whether the server's types differ from `schema`. */
  readonly needsCasts?: boolean;
}

const SAVE_MODES: Readonly<Record<SaveMode, number>> = { append: 1, overwrite: 2, errorifexists: 3, ignore: 4 };

/** Where a default of Spark's would lose data quietly, the server is given ours. */
const DEFAULTS: Readonly<Record<string, FileOptions>> = {
  "read json": { mode: "FAILFAST" },
  "read csv": { mode: "FAILFAST", enforceschema: "false" },
  "read parquet": { mergeschema: "true" },
  "write csv": { ignoreleadingwhitespace: "false", ignoretrailingwhitespace: "false" },
};

/** Spark would ignore these without a word. */
const OUR_OPTIONS = ["skipRows", "quotedNulls", "escapeFormulas"];
/** Spark has more options than we know of, so only a slip in one of these can be caught. */
const COMMON_OPTIONS = ["header", "inferSchema", "delimiter", "multiLine", "nullValue", "dateFormat", "compression"];

function serverOptions(action: "read" | "write", format: string, options: FileOptions): FileOptions {
  if (format === "arrow") throw refusal("Spark has no data source for Arrow files.", "Use Parquet.");
  const ours = OUR_OPTIONS.find((name) => name.toLowerCase() in options);
  if (ours) throw refusal(`Spark has no option ${ours}.`, "Drop it, or convert the files with a local run.");
  for (const key of Object.keys(options)) {
    const meant = COMMON_OPTIONS.find((name) => editDistance(key, name.toLowerCase()) === 1);
    if (meant) throw badOption(`There is no option '${key}'.`, `Did you mean ${meant}?`);
  }
  return { ...DEFAULTS[`${action} ${format}`], ...options };
}

export interface Reading {
  readonly format: string;
  readonly paths: readonly string[];
  readonly options: FileOptions;
  readonly schema?: readonly Field[];
}

/** Asks the server for the columns once. Every later plan states them, so they are never inferred again. */
export async function resolveOnServer(
  { format, paths, options: given, schema }: Reading,
  typeOf: (relation: Message) => Promise<WireType>,
): Promise<FileSource> {
  const options = serverOptions("read", format, given);
  const read = (type?: WireType): Message => ({
    read: { source: { format, paths, options, schema: type && schemaJson(type) } },
  });
  const type = await typeOf(read(schema && encodeType(structOf(schema))));
  const fields = decodeFields(type);
  const needsCasts = schemaJson(type) !== schemaJson(encodeType(structOf(fields)));
  const source: ServerSource = {
    format,
    roots: paths,
    files: [],
    schema: fields,
    options,
    relation: read(type),
    needsCasts,
  };
  return source;
}

export function savedOnServer(id: string, schema: readonly Field[]): FileSource {
  const source: ServerSource = {
    format: "checkpoint",
    roots: [],
    files: [],
    schema,
    options: {},
    relation: { saved: { id } },
  };
  return source;
}

export function encodeSource({ source, output }: FileRelation): Encoded {
  const { schema, relation: input, needsCasts } = source as ServerSource;
  if (!input) throw refusal("This DataFrame reads files through a local session.", "Read them through the remote one.");
  const allNames = uniqueNames(output);
  const names = allNames.slice(0, schema.length);
  const relation = sameNames(
    names,
    schema.map(({ name }) => name),
  )
    ? input
    : { rename: { input, names } };
  const metadata = output.slice(schema.length).map(({ name }) => column(name));
  if (!needsCasts && metadata.length === 0) return { relation, names };
  const stored = schema.map(({ type }, at) => (needsCasts ? castAs(column(names[at]), type) : column(names[at])));
  return project(relation, [...stored, ...metadata], allNames);
}

/** A path as a folder, so that what lies inside it starts with it. */
function asFolder(path: string): string {
  return posix.normalize(`${path.replace(/^file:/, "")}/`);
}

/** Spark empties the target before it reads, so such a write would destroy its own input. */
function checkOverwrite({ path, mode }: FileTarget, inputs: readonly FileSource[]): void {
  if (mode !== "overwrite") return;
  const target = asFolder(path);
  // Only the server knows its working folder, so a relative path may be the end of an absolute one.
  const holds = (outer: string, inner: string): boolean =>
    inner.startsWith(outer) ||
    (posix.isAbsolute(inner)
      ? !posix.isAbsolute(outer) && inner.includes(`/${outer}`)
      : posix.isAbsolute(outer) && outer.endsWith(`/${inner}`));
  const isRead = inputs.some(({ roots }) =>
    roots.map(asFolder).some((root) => holds(target, root) || target.startsWith(root)),
  );
  if (!isRead && !/^(\.{0,2}\/)+$/.test(target)) return;
  const reason = `Cannot overwrite ${path}: ${isRead ? "the job also reads from it" : "it holds the server's working folder"}.`;
  throw analysisError("UNSUPPORTED_OVERWRITE.PATH", reason, "Write to another folder.");
}

export function writeCommand(input: Message, target: FileTarget, inputs: readonly FileSource[]): Message {
  const { format, path, mode, partitionBy } = target;
  checkOverwrite(target, inputs);
  const options = serverOptions("write", format, target.options);
  return { write: { input, format, path, mode: SAVE_MODES[mode], partitionBy, options } };
}

export function discardCommand(input: Message): Message {
  return { write: { input, format: "noop", mode: SAVE_MODES.overwrite } };
}
