/** Spark's rule for dividing files among tasks, on their lengths alone. */
import { sum } from "../../core/common/units.js";
import type { Settings } from "../../core/config/settings.js";

interface Sized {
  readonly length: number;
}

export interface Piece<File> extends Sized {
  readonly file: File;
  readonly start: number;
}

export function packFiles<File extends Sized>(
  files: readonly File[],
  isSplittable: (file: File) => boolean,
  settings: Settings,
  defaultParallelism: number,
  /** The others still count towards the size of a split. */
  isWanted = (_: File): boolean => true,
): Piece<File>[][] {
  const openCost = settings["spark.sql.files.openCostInBytes"];
  const costOf = (parts: readonly Sized[]): number => sum(parts.map(({ length }) => length + openCost));
  const fewest =
    settings["spark.sql.files.minPartitionNum"] ??
    settings["spark.sql.leafNodeDefaultParallelism"] ??
    defaultParallelism;
  const share = Math.floor(costOf(files) / fewest);
  const split = Math.min(settings["spark.sql.files.maxPartitionBytes"], Math.max(1, openCost, share));
  const pieces = files
    .filter(isWanted)
    .flatMap((file) => cut(file, isSplittable(file) ? split : file.length))
    .sort((a, b) => b.length - a.length);
  const partitions = pack(pieces, split, openCost);
  const most = settings["spark.sql.files.maxPartitionNum"] ?? partitions.length;
  return partitions.length > most ? pack(pieces, Math.ceil(costOf(pieces) / most), openCost) : partitions;
}

function cut<File extends Sized>(file: File, split: number): Piece<File>[] {
  const pieces: Piece<File>[] = [];
  for (let start = 0; start < file.length; start += split) {
    pieces.push({ file, start, length: Math.min(split, file.length - start) });
  }
  return pieces;
}

/** Fills one partition at a time, and never returns to one that it has closed. */
function pack<File>(pieces: readonly Piece<File>[], limit: number, openCost: number): Piece<File>[][] {
  const partitions: Piece<File>[][] = [];
  let size = Number.POSITIVE_INFINITY;
  for (const piece of pieces) {
    if (size + piece.length > limit) {
      partitions.push([]);
      size = 0;
    }
    partitions[partitions.length - 1].push(piece);
    size += piece.length + openCost;
  }
  return partitions;
}
