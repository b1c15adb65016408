const [STATE, CHANGES] = [0, 1];
const [FREE, HELD, CONTENDED] = [0, 1, 2];

/** A re-entrant lock between threads, with a way to sleep until something changes. */
export class Monitor {
  static readonly BYTES = 8;
  private readonly cells: Int32Array;
  private depth = 0;

  constructor(buffer: SharedArrayBuffer, offset: number) {
    this.cells = new Int32Array(buffer, offset, 2);
  }

  locked<Result>(work: () => Result): Result {
    if (this.depth++ === 0) this.lock();
    try {
      return work();
    } finally {
      if (--this.depth === 0) this.unlock();
    }
  }

  /**
   * Lets go of the lock, which the caller holds, until `announce` is next called. `lastCheck` may throw: it is for
   * what others change and announce without the lock.
   */
  awaitChange(lastCheck: () => void): void {
    const seen = Atomics.load(this.cells, CHANGES);
    lastCheck();
    this.unlock();
    Atomics.wait(this.cells, CHANGES, seen);
    this.lock();
  }

  announce(): void {
    Atomics.add(this.cells, CHANGES, 1);
    Atomics.notify(this.cells, CHANGES);
  }

  private lock(): void {
    if (Atomics.compareExchange(this.cells, STATE, FREE, HELD) === FREE) return;
    while (Atomics.exchange(this.cells, STATE, CONTENDED) !== FREE) Atomics.wait(this.cells, STATE, CONTENDED);
  }

  private unlock(): void {
    if (Atomics.exchange(this.cells, STATE, FREE) === CONTENDED) Atomics.notify(this.cells, STATE, 1);
  }
}
