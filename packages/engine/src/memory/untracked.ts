import { sum } from "../core/common/units.js";
import { heapExhausted } from "./failures.js";
import { JVM_OWN_BYTES, OWN_OBJECTS } from "./jvm-sizes.js";
import { type Ledger, ON_HEAP } from "./ledger.js";

/** A structure that Spark puts on the heap without asking the ledger, and so cannot spill. */
export interface HeapUse {
  readonly name: string;
  /** What to change when this is what fills the heap. */
  readonly advice: readonly string[];
}

/** Sets an entry's size. `contents` describes what it holds, for the error if that is too much. */
export type HoldHeap = (bytes: number, contents?: () => string) => void;

/**
 * The second account. Nothing here is ever refused: when these bytes and the tracked ones together pass the heap,
 * the executor dies. The sizes are those that the structures would have in a JVM, so the threshold is a model.
 */
export class UntrackedHeap {
  private readonly sizes = new Map<HeapUse, number>();

  constructor(
    private readonly ledger: Ledger,
    private readonly slot: number,
  ) {}

  /** The whole heap. */
  get size(): number {
    return this.ledger.layout.jvmHeap;
  }

  open(use: HeapUse): HoldHeap {
    const entry = { ...use };
    return (bytes, contents) => {
      const growth = bytes - (this.sizes.get(entry) ?? 0);
      if (bytes > 0) this.sizes.set(entry, bytes);
      else this.sizes.delete(entry);
      this.ledger.untracked[this.slot] += growth;
      if (growth > 0) this.check(entry, contents);
    };
  }

  private check(grown: HeapUse, contents?: () => string): void {
    const { layout, pools, untracked } = this.ledger;
    const { executionUsed, storageUsed } = pools[ON_HEAP];
    // Read once: another task may end meanwhile, and the error must list the figures that decided it.
    const ofAllTasks = sum(untracked);
    if (JVM_OWN_BYTES + executionUsed + storageUsed + ofAllTasks <= layout.jvmHeap) return;
    const own = [...this.sizes].map(([use, bytes]) => ({ ...use, bytes })).sort((a, b) => b.bytes - a.bytes);
    const holders = [
      ...own,
      { name: "other tasks' untracked memory", bytes: ofAllTasks - untracked[this.slot] },
      { name: "execution memory", bytes: executionUsed },
      { name: "storage memory", bytes: storageUsed },
      OWN_OBJECTS,
    ];
    const cause = `Memory for ${grown.name}${contents ? ` (${contents()})` : ""} is not tracked, so it cannot spill.`;
    const advice = [...own[0].advice, "Raise the heap (--executor-memory; --driver-memory if local)."];
    throw heapExhausted(layout.jvmHeap, holders, cause, advice);
  }
}
