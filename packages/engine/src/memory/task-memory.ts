import type { Journal } from "../core/events/journal.js";
import type { MemoryState, Shortfall, SpillEvent } from "../core/events/memory-events.js";
import { type MemoryReport, unableToAcquire } from "./failures.js";
import { type Ledger, type MemoryMode, OFF_HEAP, ON_HEAP } from "./ledger.js";

export type SpillReason = Pick<SpillEvent, "cause" | "requester" | "shortfall" | "state">;

/** Asked to free about `needed` bytes. It answers by releasing memory, or by doing nothing. */
export type SpillHandler = (needed: number, reason: SpillReason) => void;

/** Something from which pages and arrays can be had. */
export interface Account {
  readonly used: number;
  /** Takes exactly `bytes`, or nothing. */
  tryTake(bytes: number): boolean;
  /** Takes a page, which may be short if `record` still fits it. Returns its size, or 0. */
  tryTakePage(record: number): number;
  release(bytes: number): void;
  /** The error for a request that was just refused. */
  refusal(bytes: number): Error;
}

/** What one operator holds of its task's execution memory: Spark's MemoryConsumer. It counts bytes, and has no pages. */
export class Reservation implements Account {
  readonly spill: SpillHandler | undefined;
  used = 0;
  /** What the last refused request did get, and gave back. */
  obtained = 0;

  constructor(
    private readonly memory: TaskMemory,
    readonly name: string,
    readonly mode: MemoryMode,
    spill?: SpillHandler,
  ) {
    this.spill = spill;
  }

  tryTake(bytes: number): boolean {
    return this.request(bytes, bytes) > 0;
  }

  tryTakePage(record: number): number {
    return this.request(Math.max(this.memory.pageSize, record), record);
  }

  release(bytes = this.used): void {
    if (bytes === 0) return;
    this.used -= bytes;
    this.memory.release(this.mode, bytes);
  }

  refusal(bytes: number): Error {
    return unableToAcquire(bytes, this.obtained, this.name, this.memory.report());
  }

  private request(wanted: number, least: number): number {
    const got = this.memory.acquire(this, wanted);
    if (got >= least) {
      this.used += got;
      return got;
    }
    this.obtained = got;
    if (got > 0) this.memory.release(this.mode, got);
    return 0;
  }
}

/** One task's side of the ledger, Spark's TaskMemoryManager: its reservations, and the choice of which one spills. */
export class TaskMemory {
  readonly pageSize: number;
  /** The true high-water marks, by mode. */
  readonly peaks = [0, 0];
  /** The numbers of the latest request that the ledger cut short, and who held what then. */
  lastShortfall: Shortfall | undefined;
  stateAtShortfall: MemoryState | undefined;
  private readonly reservations = new Set<Reservation>();

  constructor(
    private readonly ledger: Ledger,
    private readonly slot: number,
    private readonly journal: Journal,
    private readonly evict: (mode: MemoryMode, bytes: number) => number,
  ) {
    this.pageSize = ledger.layout.pageSize;
  }

  /** With off-heap memory on, every page comes from that pool, however much the heap has free. */
  private get pageMode(): MemoryMode {
    return this.ledger.layout.offHeap ? OFF_HEAP : ON_HEAP;
  }

  /** The most that the task could hold, with nothing cached, once half of the running tasks have ended. */
  get prospect(): number {
    return this.ledger.pools[this.pageMode].unified / Math.max(1, this.ledger.activeTasks(this.pageMode) / 2);
  }

  reserve(name: string, spill?: SpillHandler, mode = this.pageMode): Reservation {
    const reservation = new Reservation(this, name, mode, spill);
    this.reservations.add(reservation);
    return reservation;
  }

  /** Releases what the reservation has left, and forgets it. */
  close(reservation: Reservation): void {
    reservation.release();
    this.reservations.delete(reservation);
  }

  /** Gets as much of `bytes` as it can, making this task's consumers spill for the rest. */
  acquire(requester: Reservation, bytes: number): number {
    let got = this.ask(requester, bytes);
    if (got === bytes) return got;
    // The requester ranks as 0, so it spills itself only when nobody else will.
    const candidates = [...this.reservations]
      .filter(({ mode, used }) => mode === requester.mode && used > 0)
      .map((reservation) => ({ reservation, rank: reservation === requester ? 0 : reservation.used }))
      .sort((a, b) => a.rank - b.rank);
    while (got < bytes && candidates.length > 0) {
      const covering = candidates.findIndex(({ rank }) => rank >= bytes - got);
      const chosen = covering >= 0 ? covering : candidates.length - 1;
      const { reservation } = candidates[chosen];
      const before = reservation.used;
      const { lastShortfall: shortfall, stateAtShortfall: state } = this;
      reservation.spill?.(
        bytes - got,
        reservation === requester
          ? { cause: "refused", shortfall, state }
          : { cause: "forced", requester: requester.name, shortfall, state },
      );
      if (reservation.used < before) got += this.ask(requester, bytes - got);
      else candidates.splice(chosen, 1);
    }
    return got;
  }

  release(mode: MemoryMode, bytes: number): void {
    this.ledger.releaseExecution(this.slot, mode, bytes);
  }

  report(): MemoryReport {
    const holders = [...this.reservations].map(({ name, used }) => ({ name, bytes: used }));
    return { layout: this.ledger.layout, holders, shortfall: this.lastShortfall };
  }

  private ask({ name: consumer, mode }: Reservation, bytes: number): number {
    const evict = (needed: number): number => this.evict(mode, needed);
    const { wait, state, ...outcome } = this.ledger.acquireExecution(this.slot, mode, bytes, evict, this.journal.look);
    const { requested, granted, held } = outcome;
    if (wait) {
      const waitedMs = Math.round(wait.waitedMs);
      const event = { Event: "spillway.Wait", consumer, requested, held, ...wait, waitedMs } as const;
      this.journal.record(event, Date.now() - waitedMs);
    }
    if (granted < requested) {
      this.lastShortfall = outcome;
      this.stateAtShortfall = state;
      this.journal.record({ Event: "spillway.ShortGrant", consumer, ...outcome, state });
    }
    this.peaks[mode] = Math.max(this.peaks[mode], held + granted);
    return granted;
  }
}
