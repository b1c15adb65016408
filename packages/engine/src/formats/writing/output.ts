/**
 * Writing files, so that they appear whole or not at all. Tasks write into a hidden staging folder beside the target,
 * and only a job that has succeeded renames anything into place.
 */
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, realpathSync, renameSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { analysisError } from "../../core/common/errors.js";
import { absolutePath } from "../../core/common/paths.js";
import { integer, oneOf } from "../../core/config/parsers.js";
import type { Settings } from "../../core/config/settings.js";
import type { Field } from "../../core/data/types.js";
import type { FileSource, FileTarget, SaveMode } from "../../core/plan/files.js";
import { option } from "../../expressions/functions/notation/options.js";
import { FolderNames } from "../folder-names.js";
import { checkDistinctNames } from "../names.js";
import { checkedOptions, withSettings } from "../options.js";
import { loadFileFormat } from "../registry.js";
import { splitSchema } from "./part-files.js";
import { commitMoves, createStaging, discardAbandoned, discardStaging, type Move } from "./staging.js";

export { writePartition } from "./part-files.js";

export interface Output {
  /** With its options settled, as tasks must get it. */
  readonly target: FileTarget;
  readonly staging: string;
  commit(): void;
  abort(): void;
}

const OUTPUT_OPTIONS = ["path", "maxRecordsPerFile", "partitionOverwriteMode", "timeZone"];

/** Undefined when there is nothing to do: the mode is `ignore` and the path exists. */
export async function beginOutput(
  request: FileTarget,
  schema: readonly Field[],
  inputs: readonly FileSource[],
  settings: Settings,
): Promise<Output | undefined> {
  const { mode, format: name } = request;
  const format = await loadFileFormat(name);
  const chosen = checkedOptions(request.options, [...OUTPUT_OPTIONS, ...format.writeOptions], "writing", name);
  const options = withSettings(chosen, settings, "writing", name);
  const target = { ...request, options };
  checkDistinctNames(schema);
  option(options, "maxRecordsPerFile", integer(0));
  const { stored, folders } = splitSchema(schema, target.partitionBy);
  format.prepareWrite(
    stored.map((ordinal) => schema[ordinal]),
    options,
  );
  const byFolder =
    option(options, "partitionOverwriteMode", oneOf("static", "dynamic")) === "dynamic" && folders.length > 0;

  const given = absolutePath(target.path);
  const path = existsSync(given) ? realpathSync(given) : given;
  mkdirSync(dirname(path), { recursive: true });
  discardAbandoned(path);
  if (existsSync(path) && mode === "ignore") return undefined;
  // Like an append, a dynamic overwrite leaves the folder in place. As on Spark, it may replace files that it has read.
  const effect = mode === "overwrite" && byFolder ? "append" : mode;
  checkTarget(path, effect, inputs);

  const staging = createStaging(path);
  const abort = (): void => discardStaging(staging);
  function commit(): void {
    const fresh = gatherTasks(staging);
    if (target.marker) writeFileSync(join(fresh, target.marker.name), target.marker.text);
    // Another job may have made the path meanwhile.
    checkTarget(path, effect, []);
    if (!existsSync(path)) renameSync(fresh, path);
    else if (mode === "append") commitMoves(staging, mergeMoves(fresh, path));
    else if (mode === "overwrite" && byFolder) commitMoves(staging, mergeMoves(fresh, path, join(staging, "old-")));
    else if (mode === "overwrite")
      commitMoves(staging, [
        [path, join(staging, "old")],
        [fresh, path],
      ]);
    abort();
  }
  return { target, staging, commit, abort };
}

function checkTarget(path: string, mode: SaveMode, inputs: readonly FileSource[]): void {
  if (!existsSync(path)) return;
  if (mode === "errorifexists") {
    throw analysisError(
      "PATH_ALREADY_EXISTS",
      `Path ${path} already exists.`,
      'Set mode as "overwrite" to replace it.',
    );
  }
  if (mode === "append" && !statSync(path).isDirectory()) {
    throw analysisError("PATH_ALREADY_EXISTS", `Cannot add to ${path}, which is a file and not a folder of parts.`);
  }
  if (mode !== "overwrite") return;
  const holds = holderOf(path);
  if (inputs.some((input) => input.roots.some(holds) || input.files.some((file) => holds(file.path)))) {
    const reason = `Cannot overwrite the path ${path} that is also being read from.`;
    throw analysisError("UNSUPPORTED_OVERWRITE.PATH", reason, "Write to another path.");
  }
  if (holds(process.cwd()) || holds(homedir())) {
    const reason = `Overwriting ${path} would delete the working folder or the home folder.`;
    throw analysisError("UNSUPPORTED_OVERWRITE.PATH", reason, "Name a folder of its own for the output.");
  }
}

/** The function says whether a path lies in this one. It asks the disk, which may ignore the case of names. */
function holderOf(path: string): (other: string) => boolean {
  const { dev, ino } = statSync(path, { bigint: true });
  const known = new Map<string, boolean>();
  function holds(real: string): boolean {
    if (!known.has(real)) {
      const stats = statSync(real, { bigint: true });
      known.set(real, (stats.dev === dev && stats.ino === ino) || (dirname(real) !== real && holds(dirname(real))));
    }
    return known.get(real) === true;
  }
  return (other) => existsSync(other) && holds(realpathSync(other));
}

function gatherTasks(staging: string): string {
  const fresh = join(staging, "new");
  mkdirSync(fresh);
  for (const name of readdirSync(staging))
    if (name.startsWith("task-")) for (const move of mergeMoves(join(staging, name), fresh)) renameSync(...move);
  writeFileSync(join(fresh, "_SUCCESS"), "");
  return fresh;
}

/** The renames that add one folder's contents to another's. With `trash`, each innermost folder replaces its namesake. */
function mergeMoves(from: string, to: string, trash?: string): Move[] {
  let folders: FolderNames | undefined;
  return readdirSync(from, { withFileTypes: true }).flatMap((entry): Move[] => {
    if (entry.isDirectory()) folders ??= new FolderNames(to);
    const source = join(from, entry.name);
    const target = entry.isDirectory() && folders ? folders.pathOf(entry.name) : join(to, entry.name);
    if (!existsSync(target)) return [[source, target]];
    if (!entry.isDirectory()) return [];
    const isInnermost = readdirSync(source, { withFileTypes: true }).some((child) => child.isFile());
    if (trash === undefined || !isInnermost) return mergeMoves(source, target, trash);
    return [
      [target, trash + randomUUID()],
      [source, target],
    ];
  });
}
