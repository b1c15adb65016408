import { renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { threadId } from "node:worker_threads";
import { END_OF_STREAM, type FrameSource } from "./block-format.js";
import { type BlockId, blockName } from "./block-table.js";
import { fileSource, makeFolder, ScratchFile } from "./scratch-files.js";

/** An executor's cached blocks on disk: Spark's DiskStore, but with a folder to each dataset. */
export class DiskStore {
  constructor(private readonly folder: string) {}

  find(id: BlockId): FrameSource | undefined {
    const size = statSync(this.pathOf(id), { throwIfNoEntry: false })?.size;
    if (size === undefined) return undefined;
    // A file that was cut between two frames would pass every checksum, so its end marker is checked too.
    const end = Buffer.alloc(END_OF_STREAM.length);
    if (size >= end.length) fileSource(this.pathOf(id), size - end.length, end.length).read(end, 0);
    return end.equals(END_OF_STREAM) ? fileSource(this.pathOf(id), 0, size) : undefined;
  }

  /** Other threads see the block whole or not at all. A piece need last only until the next. Returns its size. */
  write(id: BlockId, pieces: Iterable<Uint8Array>): number {
    makeFolder(this.folderOf(id.dataset));
    const file = new ScratchFile(`${this.pathOf(id)}.${threadId}.partial`);
    try {
      for (const piece of pieces) {
        file.write(piece);
        file.flush();
      }
      file.write(END_OF_STREAM);
      file.flush();
      renameSync(file.path, this.pathOf(id));
      return file.length;
    } finally {
      file.delete();
    }
  }

  remove(id: BlockId): void {
    rmSync(this.pathOf(id), { force: true });
  }

  removeDataset(dataset: number): void {
    rmSync(this.folderOf(dataset), { recursive: true, force: true });
  }

  private folderOf(dataset: number): string {
    return join(this.folder, `dataset_${dataset}`);
  }

  private pathOf(id: BlockId): string {
    return join(this.folderOf(id.dataset), blockName(id));
  }
}
