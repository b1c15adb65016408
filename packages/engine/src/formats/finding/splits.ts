/** Divides a source's files among tasks, by Spark's rule. */
import type { Settings } from "../../core/config/settings.js";
import type { Expression } from "../../core/plan/expressions.js";
import type { DataFile, FilePiece, FileSource } from "../../core/plan/files.js";
import { flagOption } from "../../expressions/functions/notation/options.js";
import { isPlainText } from "../text/input.js";
import { packFiles } from "./packing.js";
import { filesPassing } from "./pruning.js";

export function splitFiles(
  source: FileSource,
  settings: Settings,
  defaultParallelism: number,
  filters: readonly Expression[] = [],
  isWanted?: (file: DataFile) => boolean,
): FilePiece[][] {
  const files = filesPassing(source, filters).filter((file) => file.length > 0);
  return packFiles(files, (file) => isSplittable(source, file), settings, defaultParallelism, isWanted);
}

function isSplittable({ format, options }: FileSource, file: DataFile): boolean {
  if (format === "parquet" || format === "arrow") return true;
  // A quote inside a comment means nothing, so a task that starts mid-file could not tell where records begin.
  return isPlainText(file.path, options) && !flagOption(options, "multiLine") && !options.comment;
}
