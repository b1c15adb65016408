import { BATCH_ROWS, type Batch, type Batches, PIECE_BYTES, type Picked } from "./batch.js";
import { hasGaps, NO_INDEXES, rowNumbers, Vector, withRoom } from "./vector.js";

/**
 * Picks rows out of batches. Each result is valid until the next.
 *
 * Nothing is copied until a column is asked for. Picks from a batch that was itself picked lead straight to the first
 * vector, so a chain of filters and joins copies only the values that come out of its end.
 */
export class RowPicker {
  private readonly vectors: Vector[] = [];
  private readonly chains: Int32Array[] = [];
  private run = NO_INDEXES;

  /** A pick of -1 is a gap, and gives a row of nulls. */
  pick(batch: Batch, picks: Int32Array, count: number, mayHaveGaps = true): Batch {
    const made: Vector[] = [];
    /** The picks that the batch's columns have, one for each input of a join. `chains` has ours after each. */
    const earlier: Int32Array[] = [];
    let gaps: boolean | undefined;
    const picked = (ordinal: number): Picked | undefined => {
      gaps ??= mayHaveGaps && hasGaps(picks, count);
      if (gaps || made[ordinal]) return undefined;
      const below = batch.picked?.(ordinal);
      if (!below) return { source: batch.column(ordinal), picks };
      if (!earlier.includes(below.picks)) this.chain(earlier.push(below.picks) - 1, below.picks, picks, count);
      return { source: below.source, picks: this.chains[earlier.indexOf(below.picks)] };
    };
    const gather = (ordinal: number): Vector => {
      const { source, picks: places } = picked(ordinal) ?? { source: batch.column(ordinal), picks };
      this.vectors[ordinal] ??= new Vector(source.type);
      return this.vectors[ordinal].gather(source, places, count, gaps);
    };
    return { count, column: (ordinal) => (made[ordinal] ??= gather(ordinal)), picked, rows: undefined };
  }

  range(batch: Batch, from: number, to: number): Batch {
    if (from === 0 && to === batch.count) return batch;
    this.run = withRoom(this.run, to - from);
    const { run } = this;
    /* unroll */ for (let row = from | 0; row < to; row++) run[(row - from) | 0] = row;
    return this.pick(batch, run, to - from, false);
  }

  private chain(index: number, first: Int32Array, second: Int32Array, count: number): void {
    const chain = withRoom(this.chains[index] ?? NO_INDEXES, count);
    /* unroll */ for (let row = 0; row < count; row++) chain[row] = first[second[row]];
    this.chains[index] = chain;
  }
}

/** A column that `picked` lists is copied to its place in `vectors` if it is asked for. The others are there already. */
export function batchOfPicks(picked: (Picked | undefined)[], vectors: readonly Vector[], count: number): Batch {
  function column(ordinal: number): Vector {
    const waiting = picked[ordinal];
    picked[ordinal] = undefined;
    return waiting ? vectors[ordinal].gather(waiting.source, waiting.picks, count, false) : vectors[ordinal];
  }
  return { count, column, picked: (ordinal) => picked[ordinal], rows: undefined };
}

const MOST_KEPT_NUMBERS = 2 ** 18;
let counted = NO_INDEXES;

/** At least the numbers below `count`. */
export function inOrder(count: number): Int32Array {
  if (count > MOST_KEPT_NUMBERS) return rowNumbers(0, count);
  if (counted.length < count) counted = rowNumbers(0, 2 * count);
  return counted;
}

/** Any column as picks, without copying it. */
export function pickedOf(batch: Batch, ordinal: number): Picked {
  return batch.picked?.(ordinal) ?? { source: batch.column(ordinal), picks: inOrder(batch.count) };
}

/** Cuts a large batch into ones of the usual size. */
export function* inBatches(batch: Batch, from = 0, to = batch.count): Batches {
  const picker = new RowPicker();
  for (let start = from; start < to; start += BATCH_ROWS) {
    yield picker.range(batch, start, Math.min(to, start + BATCH_ROWS));
  }
}

/**
 * The same rows in pieces of bounded size. A join's batch can point at one long string 2,048 times, which costs nothing
 * until a consumer copies it. `slices` are the ordinals of the columns that hold strings or nested values.
 */
export function* inPieces(input: Batches, slices: readonly number[]): Batches {
  const picker = new RowPicker();
  for (const batch of input) {
    const columns = slices.map((ordinal) => pickedOf(batch, ordinal));
    for (let from = 0, to = 0; from < batch.count; from = to) {
      to = pieceEnd(columns, from, batch.count);
      yield picker.range(batch, from, to);
    }
  }
}

/** Takes rows in strides, which shrink where one would overfill the piece. */
function pieceEnd(columns: readonly Picked[], from: number, count: number): number {
  let to = from;
  for (let bytes = 0, stride = BATCH_ROWS; to < count && bytes < PIECE_BYTES / 2; ) {
    const end = Math.min(count, to + stride);
    let more = 0;
    for (const { source, picks } of columns) more += sliceBytes(source.words, picks, to, end);
    if (stride > 1 && bytes + more > PIECE_BYTES) stride >>= 1;
    else [to, bytes] = [end, bytes + more];
  }
  return to;
}

function sliceBytes(slots: Int32Array, picks: Int32Array, from: number, to: number): number {
  let bytes = 0;
  /* unroll */ for (let row = from; row < to; row++) bytes += slots[picks[row] << 1];
  return bytes;
}

export function* firstRows(most: number, input: Batches): Batches {
  let left = most;
  if (left === 0) return;
  for (const batch of input) {
    yield new RowPicker().range(batch, 0, Math.min(left, batch.count));
    left -= batch.count;
    if (left <= 0) return;
  }
}
