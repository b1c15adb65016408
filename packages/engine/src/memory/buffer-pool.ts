import { collectGarbage } from "../core/common/collect-garbage.js";
import { MiB } from "../core/common/units.js";
import { Bytes } from "../core/data/bytes.js";

/** Less than this is not worth a collection. */
const LEAST_TO_TRIM = 16 * MiB;

/** Between tasks a thread keeps no larger room. Filling one takes long enough that starting afresh costs little. */
const MOST_IDLE_ROOM = 96 * MiB;

/** The large arrays of a hash table with these columns, and how much of them was ever written. */
export interface Room {
  readonly columns: string;
  /** The size of table that it was made for. */
  readonly limit: number;
  readonly buffers: ArrayBufferLike[];
  bytes: number;
}

/** The real memory behind one thread's sorters and hash tables. Fresh memory costs a page fault for every 4 KiB, so it is reused. */
export class BufferPool {
  static readonly SEGMENT_BYTES = MiB;
  private idleBytes = 0;
  private lentBytes = 0;
  private leftBytes = 0;
  private readonly roomsInUse = new Set<Room>();
  private spareRoom: Room | undefined;
  private readonly segments: Bytes[] = [];
  private readonly large: Bytes[] = [];

  /** `fairShare` is what the thread may keep between sorts: its part of the executor's memory. */
  constructor(private readonly fairShare: number) {}

  /** What it holds for later, and the rooms of hash tables, which are far larger than their contents. */
  get keptBytes(): number {
    const rooms = [...this.roomsInUse, this.spareRoom].flatMap((room) => room?.buffers ?? []);
    return rooms.reduce((bytes, { byteLength }) => bytes + byteLength, this.idleBytes);
  }

  /** At least `length` bytes, with whatever contents they had. */
  take(length: number): Bytes {
    const found = length <= BufferPool.SEGMENT_BYTES ? this.segments.pop() : this.takeLarge(length);
    this.idleBytes -= found?.length ?? 0;
    if (!found && this.lentBytes > LEAST_TO_TRIM) this.dropRoom();
    const bytes = found ?? Bytes.allocate(Math.ceil(length / MiB) * MiB || MiB);
    this.lentBytes += bytes.length;
    return bytes;
  }

  give(bytes: Bytes): void {
    if (bytes.length === 0) return;
    this.idleBytes += bytes.length;
    this.lentBytes -= bytes.length;
    (bytes.length === BufferPool.SEGMENT_BYTES ? this.segments : this.large).push(bytes);
  }

  /**
   * Gives idle memory beyond `keep` back to the system, now. Detaching the buffers would do that without a collection,
   * but once a thread has detached one, V8 adds a check to its every typed array access, which costs a sixth.
   */
  trim(keep = this.fairShare): void {
    if (this.idleBytes < keep + LEAST_TO_TRIM) return;
    while (this.idleBytes > keep) this.idleBytes -= (this.large.pop() ?? this.segments.pop())?.length ?? 0;
    collectGarbage();
  }

  /** The thread holds this much outside the pool, which may keep only the rest of its share. */
  makeWay(bytes: number): void {
    this.trim(Math.max(0, this.fairShare - bytes));
  }

  /** A room without buffers, and those of the thread's last table if they suit a table of up to `limit` bytes. */
  takeRoom(columns: string, limit: number): { room: Room; spare: ArrayBufferLike[] } {
    const last = this.spareRoom;
    if (last?.columns !== columns || last.limit < limit || last.bytes > this.fairShare + LEAST_TO_TRIM) this.dropRoom();
    const { buffers: spare, ...used } = this.spareRoom ?? { buffers: [], limit, bytes: 0 };
    const room = { columns, ...used, buffers: [] };
    this.roomsInUse.add(room);
    this.spareRoom = undefined;
    return { room, spare };
  }

  giveRoom(room: Room): void {
    this.roomsInUse.delete(room);
    this.spareRoom = room;
  }

  hasRoomFor(columns: string): boolean {
    return this.spareRoom?.columns === columns;
  }

  /** A table has moved, and left so many bytes behind: in its earlier room, or in the arrays that it had before. */
  noteMove(leftBytes: number, earlier?: Room): void {
    if (earlier) this.roomsInUse.delete(earlier);
    earlier?.buffers.splice(0);
    this.leftBytes += leftBytes;
    if (this.leftBytes < LEAST_TO_TRIM) return;
    this.leftBytes = 0;
    collectGarbage();
  }

  endTask(): void {
    this.lentBytes = 0;
    this.roomsInUse.clear();
    if ((this.spareRoom?.bytes ?? 0) > MOST_IDLE_ROOM) this.dropRoom();
  }

  shed(): void {
    this.dropRoom();
    this.trim(0);
  }

  /** A collection is a last resort: it also takes the machine code of every class that has no instance just then. */
  private dropRoom(): void {
    const bytes = this.spareRoom?.bytes ?? 0;
    this.spareRoom = undefined;
    if (bytes >= LEAST_TO_TRIM) collectGarbage();
  }

  private takeLarge(length: number): Bytes | undefined {
    const index = this.large.findIndex((bytes) => bytes.length >= length && bytes.length <= 2 * length);
    return index < 0 ? undefined : this.large.splice(index, 1)[0];
  }
}
