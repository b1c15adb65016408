/** Finds event logs on disk. A log is one file, or a rolling folder of numbered files. */
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../errors.js";

const ROLLED_FILE = /^events_(\d+)_/;

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

function rolledFiles(folder: string): string[] {
  const index = (name: string): number => Number(ROLLED_FILE.exec(name)?.[1]);
  const names = readdirSync(folder)
    .filter((name) => ROLLED_FILE.test(name) && !name.endsWith(".inprogress"))
    .sort((a, b) => index(a) - index(b));
  // A compacted file replaces every file up to its own number.
  const compacted = names.findLast((name) => name.endsWith(".compact"));
  const current = compacted ? [compacted, ...names.filter((name) => index(name) > index(compacted))] : names;
  return current.map((name) => join(folder, name));
}

/** The files of one log, in order. */
export function filesOfLog(log: string): string[] {
  if (isFolder(log)) return rolledFiles(log);
  // Spark renames a log when its application ends.
  return [existsSync(log) ? log : log.replace(/\.inprogress$/, "")];
}

/** The log at `path`, or, if that is a folder of logs, all of them, newest first. */
export function logsAt(path: string): string[] {
  if (/^[a-z][a-z0-9]+:\//i.test(path)) {
    throw new UsageError(`${path} is a URL. Copy the event log to this machine, and give its path.`);
  }
  if (!existsSync(path)) throw new UsageError(`There is no event log at ${path}.`);
  if (!isFolder(path) || rolledFiles(path).length > 0) return [path];
  return readdirSync(path)
    .filter((name) => !/^[._]/.test(name))
    .map((name) => join(path, name))
    .filter((log) => existsSync(log) && (!isFolder(log) || rolledFiles(log).length > 0))
    .map((log) => ({ log, changed: statSync(log).mtimeMs }))
    .sort((a, b) => b.changed - a.changed)
    .map(({ log }) => log);
}

/** For a command that takes one log, a folder of logs stands for its newest. */
export function newestLogAt(path: string): string {
  const [newest] = logsAt(path);
  if (!newest) throw new UsageError(`The folder ${path} holds no event log.`);
  return newest;
}
