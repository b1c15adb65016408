/**
 * A DataFrame keeps the execution that collected it, so that collecting it again skips the stages that have run. As in
 * Spark, the shuffle files go when the DataFrame is collected as garbage. That may be late, so few are kept.
 */
import type { Execution } from "./execution.js";

const MOST_KEPT = 8;

export class KeptExecutions {
  /** Oldest first. */
  private readonly idle = new Set<Execution>();
  private readonly abandoned = new FinalizationRegistry((execution: Execution) => void this.discard(execution));

  async keep(execution: Execution, owner: object): Promise<void> {
    this.idle.add(execution);
    this.abandoned.register(owner, execution, execution);
    const [oldest] = this.idle;
    await Promise.all([execution.rest(), this.idle.size > MOST_KEPT && this.discard(oldest)]);
  }

  /** Whether it was still kept. It is then the caller's alone, to release or to keep again. */
  take(execution: Execution): boolean {
    this.abandoned.unregister(execution);
    return this.idle.delete(execution);
  }

  async discard(execution: Execution): Promise<void> {
    if (this.take(execution)) await execution.release();
  }

  async clear(): Promise<void> {
    await Promise.all([...this.idle].map((execution) => this.discard(execution)));
  }
}
