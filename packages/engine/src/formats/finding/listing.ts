/** Turns the paths that a user gives into files: plain files, folders and globs. */
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join, parse, sep } from "node:path";
import { analysisError } from "../../core/common/errors.js";
import { absolutePath } from "../../core/common/paths.js";
import type { Parser } from "../../core/config/parsers.js";
import type { Settings } from "../../core/config/settings.js";
import type { DataFile, FileOptions } from "../../core/plan/files.js";
import { textDialect } from "../../expressions/functions/notation/dialect.js";
import { flagOption, option } from "../../expressions/functions/notation/options.js";
import { parseTimestamp, zoneNamed } from "../../expressions/functions/text.js";
import { discardAbandoned } from "../writing/staging.js";

export const LISTING_OPTIONS = [
  "path",
  "basePath",
  "pathGlobFilter",
  "recursiveFileLookup",
  "modifiedAfter",
  "modifiedBefore",
  "timeZone",
];

const GLOB = /[*?[{]/;

/** The files and folders that the paths name, with globs expanded. */
export function expandPaths(paths: readonly string[]): string[] {
  const absolute = paths.map(absolutePath);
  // Only folders are ever written, so a long list of files costs nothing here.
  for (const path of absolute) if (!statSync(path, { throwIfNoEntry: false })?.isFile()) discardAbandoned(path);
  return absolute.flatMap((path) => {
    const found = existsSync(path) ? [path] : expandGlob(path);
    if (found.length === 0) throw analysisError("PATH_NOT_FOUND", `Path does not exist: ${path}.`);
    return found;
  });
}

export function listFiles(paths: readonly string[], options: FileOptions, settings: Settings): DataFile[] {
  const recursive = flagOption(options, "recursiveFileLookup");
  const isWanted = options.pathglobfilter ? globMatcher(options.pathglobfilter) : (): boolean => true;
  const time = timeParser(textDialect(options, settings, "utf8").zone);
  const after = option(options, "modifiedAfter", time) ?? Number.NEGATIVE_INFINITY;
  const before = option(options, "modifiedBefore", time) ?? Number.POSITIVE_INFINITY;
  const files: DataFile[] = [];

  function visit(path: string, ancestors: readonly string[]): void {
    const stats = statSync(path);
    const { base } = parse(path);
    if (stats.isFile()) {
      const modified = Math.floor(stats.mtimeMs);
      if (isWanted(base) && modified > after && modified < before) files.push({ path, length: stats.size });
      return;
    }
    if (!stats.isDirectory()) throw analysisError("NOT_A_FILE", `${path} is neither a regular file nor a folder.`);
    const real = realpathSync(path);
    if (ancestors.includes(real)) return;
    const known = files.length;
    for (const name of visibleNames(path)) visit(join(path, name), [...ancestors, real]);
    if (ancestors.length > 0 && !recursive && !base.includes("=") && files.length > known) {
      throw analysisError(
        "UNEXPECTED_FOLDER",
        `The folder ${path} holds files, but it is not named key=value, so they would be left out.`,
        "Set recursiveFileLookup to true to read them too, or choose files with a glob or pathGlobFilter.",
      );
    }
  }

  for (const root of expandPaths(paths)) visit(root, []);
  return files;
}

/** Gives milliseconds. */
function timeParser(zone: string | undefined): Parser<number> {
  return {
    expected: "a time, such as 2024-01-31T23:59:00",
    parse(text) {
      const micros = parseTimestamp(text, zoneNamed(zone));
      return micros === null ? undefined : Number(micros) / 1000;
    },
  };
}

/** Spark keeps its markers and checksums under names that start with `_` or `.`. */
function visibleNames(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => !name.startsWith(".") && (!name.startsWith("_") || name.includes("=")))
    .sort();
}

function expandGlob(pattern: string): string[] {
  const { root } = parse(pattern);
  let found = [root];
  for (const segment of pattern.slice(root.length).split(sep)) {
    found = found.flatMap((folder) => {
      if (!statSync(folder).isDirectory()) return [];
      if (existsSync(join(folder, segment))) return [join(folder, segment)];
      const names = GLOB.test(segment) ? visibleNames(folder).filter(globMatcher(segment)) : [];
      return names.map((name) => join(folder, name));
    });
  }
  return found;
}

function globMatcher(pattern: string): (name: string) => boolean {
  const matches = createRequire(import.meta.url)("picomatch")(pattern, { posix: true, noextglob: true });
  return (name) => matches(name);
}
