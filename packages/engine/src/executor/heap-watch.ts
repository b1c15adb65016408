/**
 * Makes the threads of an executor share one heap, as a JVM's do. Each has a V8 heap of its own, with a limit that is
 * only a backstop, so while user code runs this adds them up. A full heap gets a real collection; if it is still
 * full, the executor dies. Buffers outside the heap are held against the container's overhead in the same way.
 */

import { setImmediate } from "node:timers/promises";
import type { SparkError } from "../core/common/errors.js";
import { formatBytes, sum } from "../core/common/units.js";
import { type Holder, heapExhausted } from "../memory/failures.js";
import { OWN_OBJECTS } from "../memory/jvm-sizes.js";
import { type Ledger, ON_HEAP } from "../memory/ledger.js";
import { type HeapUsage, NO_USER_CODE, PROBE } from "./heap-usage.js";
import { Interrupter } from "./interrupter.js";
import { containerKill } from "./protocol.js";

export type Verdict =
  /** `thread` has the most objects that the ledger knows nothing of. */
  | { readonly kind: "heap"; readonly error: SparkError; readonly thread: number }
  | { readonly kind: "container"; readonly reason: string };

const ADVICE = [
  "Keep less in your functions: stream a partition in place of gathering it, and bound any cache of your own.",
  "All the values of one key must fit for groupByKey and join. Use reduceByKey or aggregateByKey, or split the key.",
  "Run fewer cores per executor, since its tasks share the heap.",
  "Raise the heap (--executor-memory; --driver-memory if local), or lower spark.memory.fraction.",
];

export class HeapWatch {
  private readonly interrupter = new Interrupter();

  constructor(
    private readonly usage: HeapUsage,
    private readonly ledger: Ledger,
    private readonly threadIds: readonly number[],
  ) {}

  /** Resolves to why the executor must die, if it must. */
  async inspect(): Promise<Verdict | undefined> {
    await this.measure(false);
    if (!this.verdict()) return undefined;
    await this.measure(true);
    return this.verdict();
  }

  close(): void {
    this.interrupter.close();
  }

  private async measure(collects: boolean): Promise<void> {
    const watched = this.threadIds.filter((_, thread) => this.usage.state[thread] !== NO_USER_CODE);
    await Promise.all(watched.map((threadId) => this.interrupter.run(threadId, `${PROBE}(${collects})`)));
    // An answer can itself arrive as an interrupt, in the middle of the driver's own code.
    await setImmediate();
  }

  private verdict(): Verdict | undefined {
    const { heap, native, charged } = this.usage;
    const { layout, pools, held, untracked } = this.ledger;
    const tracked = pools[ON_HEAP].executionUsed + pools[ON_HEAP].storageUsed;
    const estimated = Math.min(sum(heap), sum(charged));
    const holders: Holder[] = [
      { name: "untracked objects", bytes: sum(heap) - estimated },
      { name: "cached objects and RDD maps", bytes: estimated },
      { name: "pages and serialized blocks", bytes: Math.max(0, tracked - sum(charged)) },
      { name: "operators' untracked memory", bytes: sum(untracked) },
      OWN_OBJECTS,
    ];
    if (sum(holders.map(({ bytes }) => bytes)) > layout.jvmHeap) {
      const unknown = heap.map((bytes, thread) => bytes - charged[thread]);
      const cause =
        "Objects that your functions keep are not tracked, so they cannot spill, and a full collection did not free them.";
      const error = heapExhausted(layout.jvmHeap, holders, cause, ADVICE);
      return { kind: "heap", error, thread: unknown.indexOf(Math.max(...unknown)) };
    }
    // The engine's pages are buffers too, as are cached typed arrays, but in a JVM they would not count as overhead.
    const granted = sum(held.map(sum)) + sum(untracked) + sum(charged) - estimated;
    const outside = sum(native) - granted;
    if (outside <= layout.overhead) return undefined;
    const why = `${formatBytes(outside)} of buffers outside the heap, with an overhead of ${formatBytes(layout.overhead)}`;
    return containerKill(layout.container - layout.overhead + outside, layout.container, why);
  }
}
