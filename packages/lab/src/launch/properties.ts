import { UsageError } from "../errors.js";
import { readText } from "../read-text.js";

/** Reads a file such as spark-defaults.conf: a key, then spaces, `=` or `:`, then its value. */
export function readProperties(file: string): Record<string, string> {
  const lines = readText(file).split(/\r\n?|\n/);
  const settings: [string, string][] = [];
  for (let index = 0; index < lines.length; index++) {
    let line = lines[index].trim();
    if (/^([#!]|$)/.test(line)) continue;
    while (/(?<!\\)(\\\\)*\\$/.test(line)) line = line.slice(0, -1) + (lines[++index] ?? "").trim();
    const match = /^([\w.-]+)(?:\s*[=:]\s*|\s+|$)(.*)$/.exec(line);
    if (!match)
      throw new UsageError(`Line ${index + 1} of ${file} is not a setting. Write it as: spark.driver.memory 2g`);
    settings.push([match[1], match[2].replace(/\\([\\:= ])/g, "$1")]);
  }
  return Object.fromEntries(settings);
}
