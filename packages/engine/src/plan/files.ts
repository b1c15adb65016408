/** How plans describe the files that they read and write. */
import type { Field } from "../data/types.js";

/** Reader or writer options. Keys are in lower case. */
export type FileOptions = Readonly<Record<string, string>>;

export interface DataFile {
  readonly path: string;
  readonly length: number;
}

/** Files that were listed when the reader was called. */
export interface FileSource {
  readonly format: string;
  /** The paths that the user gave, made absolute. */
  readonly roots: readonly string[];
  readonly files: readonly DataFile[];
  readonly schema: readonly Field[];
  readonly options: FileOptions;
}

/** The part of a file that one task reads. */
export interface FilePiece {
  readonly file: DataFile;
  readonly start: number;
  readonly length: number;
}

export type SaveMode = "errorifexists" | "append" | "overwrite" | "ignore";

export interface FileTarget {
  readonly format: string;
  readonly path: string;
  readonly mode: SaveMode;
  readonly options: FileOptions;
}
