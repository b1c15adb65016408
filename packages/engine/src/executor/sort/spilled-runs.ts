import { HEAP_PER_OPEN_RUN } from "../../memory/jvm-sizes.js";
import type { ScratchFile } from "../../memory/storage/scratch-files.js";
import type { HeapUse, HoldHeap } from "../../memory/untracked.js";
import type { TaskContext } from "../task/task-context.js";
import type { RowCursor } from "./merge.js";
import { type RunFormat, RunWriter, readRun } from "./runs.js";

const READ_BUFFERS: HeapUse = {
  name: "the read buffers of spilled runs",
  advice: [
    "Raise spark.sql.shuffle.partitions, so that a task spills fewer times.",
    "If one key is hot, salt it or let AQE split it.",
  ],
};

/** The runs that one operator has written. */
export class SpilledRuns {
  private files: ScratchFile[] = [];
  private readonly holdBuffers: HoldHeap;
  /** How many of the runs Spark would not have written, and so has no buffers for. */
  unseen = 0;

  constructor(private readonly task: TaskContext) {
    this.holdBuffers = task.heap.open(READ_BUFFERS);
  }

  get count(): number {
    return this.files.length;
  }

  /** Writes one run, and returns its size on disk. */
  write(format: RunFormat, fill: (writer: RunWriter) => void): number {
    const file = this.task.newSpillFile();
    this.files.push(file);
    const queue = this.task.packing?.claim() ? this.task.packing : undefined;
    try {
      const writer = new RunWriter(file, format, this.task, queue);
      fill(writer);
      return writer.finish();
    } finally {
      queue?.release();
    }
  }

  /** A cursor on one run. Negative numbers count from the latest. */
  open(format: RunFormat, run: number): RowCursor {
    return readRun(this.files.at(run) as ScratchFile, format);
  }

  /** Opens all runs at once, as a merge does: there is no limit on its width but the heap. */
  openAll(format: RunFormat): RowCursor[] {
    const seen = this.count - this.unseen;
    this.holdBuffers(seen * HEAP_PER_OPEN_RUN, () => `${seen} runs merged at once`);
    return this.files.map((file) => readRun(file, format));
  }

  delete(): void {
    for (const file of this.files) file.delete();
    this.files = [];
    this.holdBuffers(0);
  }
}
