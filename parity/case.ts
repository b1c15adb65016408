/** A case is a SQL script whose leading comments say what it shows and how to submit it. */
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { splitStatements } from "spillway";

export interface Case {
  readonly name: string;
  readonly file: string;
  readonly flags: readonly string[];
  /** What becomes of the last rows: `collect` compares them, `driver` only collects them, `noop` only computes them. */
  readonly sink: string;
  /** For a job in `heaps`: whether the model was `fitted` to it, or it was `kept-out` as a check. */
  readonly model?: string;
  readonly statements: readonly string[];
}

/** A path in this folder's source, which holds what the build does not copy. */
export function inParity(...path: string[]): string {
  return join(fileURLToPath(new URL("../../parity", import.meta.url)), ...path);
}

export function readCase(file: string): Case {
  const lines = readFileSync(file, "utf8").split(/\r?\n/);
  const words = (key: string): string[] =>
    lines.filter((line) => line.startsWith(`-- ${key}:`)).flatMap((line) => line.trim().split(/\s+/).slice(2));
  return {
    name: basename(file, ".sql"),
    file,
    flags: words("submit"),
    sink: words("sink")[0] ?? "collect",
    model: words("model")[0],
    statements: splitStatements(lines.filter((line) => !line.startsWith("--")).join("\n")),
  };
}

/** Each choice is a file, or the start of some names in `folder`. No choice means all of the folder. */
export function chooseCases(folder: string, choices: readonly string[]): Case[] {
  const known = readdirSync(inParity(folder)).filter((name) => name.endsWith(".sql"));
  return (choices.length > 0 ? choices : [""]).flatMap((choice) => {
    if (choice.endsWith(".sql")) return readCase(choice);
    const named = known.filter((name) => name.startsWith(choice));
    if (named.length === 0) throw new Error(`No case in parity/${folder} starts with "${choice}".`);
    return named.map((name) => readCase(inParity(folder, name)));
  });
}

function recordingOf(file: string): string {
  return file.replace(/(\.sql)?$/, ".spark.json");
}

export function readRecording<Entry>(file: string): Entry[] {
  return JSON.parse(readFileSync(recordingOf(file), "utf8"));
}

export function writeRecording(file: string, entries: readonly object[]): void {
  writeFileSync(recordingOf(file), `[\n${entries.map((entry) => JSON.stringify(entry)).join(",\n")}\n]\n`);
}
