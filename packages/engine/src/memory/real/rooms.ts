import { collectGarbage } from "../../core/common/collect-garbage.js";
import { MiB } from "../../core/common/units.js";

/** Less than this is not worth a collection, which also takes the machine code of each class that has no instance. */
export const LEAST_TO_COLLECT = 16 * MiB;
/** Between tasks a thread keeps a room of this size, or of a quarter of its share. */
const IDLE_BYTES = 96 * MiB;

/** The large arrays of a hash table with these columns, and how much of them was ever written. */
export interface Room {
  readonly columns: string;
  /** The size of table that it was made for. */
  readonly limit: number;
  readonly buffers: ArrayBufferLike[];
  bytes: number;
}

/** The rooms of one thread's hash tables. The last one to be vacated is kept for the next table. */
export class Rooms {
  private readonly inUse = new Set<Room>();
  private spare: Room | undefined;
  private leftBytes = 0;

  /** Written or not. */
  get reservedBytes(): number {
    const buffers = [...this.inUse, this.spare].flatMap((room) => room?.buffers ?? []);
    return buffers.reduce((bytes, { byteLength }) => bytes + byteLength, 0);
  }

  hasSpareFor(columns: string): boolean {
    return this.spare?.columns === columns;
  }

  /** A room without buffers, and those of the spare one if it suits the table and is within the thread's `share`. */
  take(columns: string, limit: number, share: number): { room: Room; spare: ArrayBufferLike[] } {
    const last = this.spare;
    if (last?.columns !== columns || last.limit < limit || last.bytes > share + LEAST_TO_COLLECT) this.dropSpare();
    const { buffers: spare, ...used } = this.spare ?? { buffers: [], limit, bytes: 0 };
    const room = { columns, ...used, buffers: [] };
    this.inUse.add(room);
    this.spare = undefined;
    return { room, spare };
  }

  give(room: Room): void {
    this.inUse.delete(room);
    this.spare = room;
  }

  /** A table has moved, and left so many bytes behind: in its earlier room, or in the arrays that it had before. */
  noteMove(leftBytes: number, earlier?: Room): void {
    if (earlier) this.inUse.delete(earlier);
    earlier?.buffers.splice(0);
    this.leftBytes += leftBytes;
    if (this.leftBytes < LEAST_TO_COLLECT) return;
    this.leftBytes = 0;
    collectGarbage();
  }

  endTask(share: number): void {
    if ((this.spare?.bytes ?? 0) > Math.max(IDLE_BYTES, share / 4)) this.dropSpare();
  }

  dropSpare(): void {
    const bytes = this.spare?.bytes ?? 0;
    this.spare = undefined;
    if (bytes >= LEAST_TO_COLLECT) collectGarbage();
  }
}
