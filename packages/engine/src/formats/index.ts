/**
 * Reading files. On the driver, `resolveSource` lists them and finds their schema, and `splitFiles` divides them among
 * tasks. In a task, a `Format` turns its pieces into batches. Writing starts at writing/output.ts.
 */
import { pathToFileURL } from "node:url";
import type { Settings } from "../core/config/settings.js";
import type { Batches } from "../core/data/batch.js";
import type { Field } from "../core/data/types.js";
import type { Expression } from "../core/plan/expressions.js";
import { ROW_INDEX } from "../core/plan/file-metadata.js";
import type { FilePiece, FileSource } from "../core/plan/files.js";
import { noteInputBlock } from "../expressions/functions/scalar/task.js";
import { passOver } from "./faulty-files.js";
import { withFileValues } from "./file-values.js";
import { dataColumns, type ReadCounts } from "./format.js";
import { fileFormat, loadFileFormat } from "./registry.js";

export { resolveSource } from "./finding/source.js";
export { splitFiles } from "./finding/splits.js";
export { loadWriter } from "./registry.js";

export interface Format {
  /** `filters` only let the format skip data, so the plan must still apply them. */
  read(
    source: FileSource,
    pieces: readonly FilePiece[],
    columns: readonly Field[],
    filters: readonly Expression[],
    settings: Settings,
    counts: ReadCounts,
  ): Batches;
  /** One task of an inference job. The result is plain data. */
  inferPart(source: FileSource, pieces: readonly FilePiece[], settings: Settings, counts: ReadCounts): unknown;
}

export async function loadFormat(name: string): Promise<Format> {
  await loadFileFormat(name);
  return formatNamed(name);
}

/** The format must have been loaded in this thread. */
export function formatNamed(name: string): Format {
  const format = fileFormat(name);
  return {
    *read(source, pieces, columns, filters, settings, counts): Batches {
      const storedNames = new Set(dataColumns(source).map((field) => field.name));
      const stored = columns.filter(({ name }) => storedNames.has(name) || name === ROW_INDEX);
      for (const piece of pieces) {
        try {
          noteInputBlock({ url: pathToFileURL(piece.file.path).href, start: piece.start, length: piece.length });
          const batches = format.read({ source, settings, counts }, piece, stored, filters);
          yield* stored.length === columns.length ? batches : withFileValues(batches, source, piece, columns, stored);
        } catch (error) {
          passOver(error, piece.file, source.options);
        } finally {
          noteInputBlock();
        }
      }
    },
    inferPart: (source, pieces, settings, counts) => format.inferPart?.({ source, settings, counts }, pieces),
  };
}
