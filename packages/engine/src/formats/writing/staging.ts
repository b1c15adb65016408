/**
 * The hidden folder in which a job's output waits, and the renames that put it in place.
 *
 *     .NAME.spillway-PID-JOB/attempt-3-0/   a task that is running
 *                            task-3/        a task that has finished
 *                            new/           all the tasks' files, during the commit
 *                            old/           what they replace, during the commit
 *                            moves.json     the commit's renames, until the last is done
 */
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { isRunning } from "../../core/common/scratch-folder.js";

export type Move = readonly [from: string, to: string];

const JOURNAL = "moves.json";

function stagingPrefix(path: string): string {
  return `.${basename(path).slice(0, 48)}.spillway-`;
}

export function createStaging(path: string): string {
  const staging = join(dirname(path), `${stagingPrefix(path)}${process.pid}-${randomUUID()}`);
  mkdirSync(staging);
  return staging;
}

/** All of the renames or none. They are written down first, so that they can be undone even after a kill. */
export function commitMoves(staging: string, moves: readonly Move[]): void {
  const journal = join(staging, JOURNAL);
  writeFileSync(`${journal}.partial`, JSON.stringify(moves.map((move) => move.map((path) => relative(staging, path)))));
  renameSync(`${journal}.partial`, journal);
  for (const move of moves) renameSync(...move);
  rmSync(journal);
}

/** Undoes an unfinished commit, and then removes the folder. */
export function discardStaging(staging: string): void {
  const journal = join(staging, JOURNAL);
  const moves: Move[] = existsSync(journal) ? JSON.parse(readFileSync(journal, "utf8")) : [];
  for (let move = moves.pop(); move; move = moves.pop()) {
    const [from, to] = move.map((path) => join(staging, path));
    if (!existsSync(from) && existsSync(to)) renameSync(to, from);
  }
  rmSync(journal, { force: true });
  rmSync(staging, { recursive: true, force: true, maxRetries: 5 });
}

/** Clears up after this user's writers of `path` that were killed outright, which puts the old data back. */
export function discardAbandoned(path: string): void {
  const prefix = stagingPrefix(path);
  for (const name of namesBeside(path)) {
    // On a disk that ignores case, the writer may have spelled the path otherwise.
    if (
      !name.toLowerCase().startsWith(prefix.toLowerCase()) ||
      isRunning(Number.parseInt(name.slice(prefix.length), 10))
    )
      continue;
    const staging = join(dirname(path), name);
    const owner = statSync(staging, { throwIfNoEntry: false })?.uid;
    if (owner !== undefined && owner === (process.getuid?.() ?? owner)) discardStaging(staging);
  }
}

/** Data can be readable in a folder that cannot be listed. */
function namesBeside(path: string): string[] {
  try {
    return readdirSync(dirname(path));
  } catch {
    return [];
  }
}
