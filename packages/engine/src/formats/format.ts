/** What each file format provides. Listing, splitting, `key=value` folders and committing are shared. */
import type { Settings } from "../core/config/settings.js";
import type { Batch, Batches } from "../core/data/batch.js";
import type { Field } from "../core/data/types.js";
import type { Expression } from "../core/plan/expressions.js";
import type { FileOptions, FilePiece, FileSource } from "../core/plan/files.js";
import type { OutputFile } from "./writing/output-file.js";

export interface ReadCounts {
  bytesRead: number;
}

/** One task's view of a source. */
export interface Scan {
  readonly source: FileSource;
  readonly settings: Settings;
  readonly counts: ReadCounts;
}

export interface BatchWriter {
  write(batch: Batch): void;
  finish(): void;
}

/** Runs `inferPart` over a source as a job, and gives each task's result. */
export type RunInference = (source: FileSource) => Promise<unknown[]>;

export interface FileFormat {
  /** Options beyond those that every format takes. */
  readonly readOptions: readonly string[];
  readonly writeOptions: readonly string[];
  /** On the driver: finds the schema if none is `given`, and settles the options that depend on the files. */
  resolve(
    source: FileSource,
    given: readonly Field[] | undefined,
    settings: Settings,
    runInference: RunInference,
  ): Promise<{ schema: readonly Field[]; options: FileOptions }>;
  inferPart?(scan: Scan, pieces: readonly FilePiece[]): unknown;
  /** `filters` only let a format skip data: the plan applies them again. */
  read(scan: Scan, piece: FilePiece, columns: readonly Field[], filters: readonly Expression[]): Batches;
  /** Refuses what the format cannot store, and gives the end of each part file's name. */
  prepareWrite(schema: readonly Field[], options: FileOptions): string;
  /** Loads, in this thread, what writing with these options needs. */
  loadWriter?(options: FileOptions): Promise<void>;
  openWriter(file: OutputFile, schema: readonly Field[], options: FileOptions, settings: Settings): BatchWriter;
}

/** The columns that are stored inside the files. */
export function dataColumns({ schema, partitionColumns = 0 }: FileSource): readonly Field[] {
  return schema.slice(0, schema.length - partitionColumns);
}
