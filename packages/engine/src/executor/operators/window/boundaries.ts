import { memoize } from "../../../core/common/memoize.js";
import { type Batch, ColumnStore, columnsOf } from "../../../core/data/batch.js";
import { Changes } from "../../../core/data/changes.js";
import { sameKey } from "../../../core/data/key-lookup.js";
import { NO_INDEXES, withRoom } from "../../../core/data/vector.js";
import { type Attribute, type Expression, typesOf } from "../../../core/plan/expressions.js";
import { compileProjection, type Projection } from "../../../expressions/codegen/index.js";
import { normalized } from "../../../expressions/functions/normalized.js";

const normalForms = memoize((keys: readonly Expression[]): Expression[] => keys.map(normalized));

/** Finds the rows of a sorted input whose keys differ from those of the row before. */
export class ChangeFinder {
  private readonly projection: Projection;
  private readonly previous: ColumnStore;
  private readonly within = new Changes();
  private flags = new Uint8Array(0);

  constructor(keys: readonly Expression[], input: readonly Attribute[], partition: number) {
    this.projection = compileProjection(normalForms(keys), input, partition);
    this.previous = new ColumnStore(typesOf(keys));
  }

  /** 1 for each such row. The input's very first row is one. */
  changes(batch: Batch): Uint8Array {
    const { previous } = this;
    if (this.flags.length < batch.count) this.flags = new Uint8Array(2 * batch.count);
    let at = 0;
    for (const piece of this.projection.evaluateInPieces(batch)) {
      const keys = columnsOf(piece, previous.vectors.length);
      this.flags.set(this.within.find(keys, 0, piece.count).subarray(0, piece.count), at);
      this.flags[at] = Number(previous.count === 0 || !sameKey(keys, 0, previous.vectors, 0));
      previous.clear();
      previous.append(piece, piece.count - 1);
      at += piece.count;
    }
    return this.flags;
  }
}

/** Where groups of rows begin, at one bit to a row, so that it stays small beside a partition that has spilled. */
export class Starts {
  count = 0;
  private words = NO_INDEXES;

  /** A row begins a group if either list flags it. */
  append(flags: Uint8Array, more: Uint8Array, from: number, to: number): void {
    this.words = withRoom(this.words, ((this.count + to - from) >> 5) + 1);
    const { words } = this;
    /* unroll */ for (let row = from, at = this.count; row < to; row++, at++)
      words[at >> 5] |= (flags[row] | more[row]) << at;
    this.count += to - from;
  }

  /** The end of the group that holds this row. */
  endOf(position: number): number {
    const { words, count } = this;
    /* unroll */ for (let at = position + 1; at < count; at = (at | 31) + 1) {
      const bits = words[at >> 5] >>> at;
      if (bits !== 0) return at + 31 - Math.clz32(bits & -bits);
    }
    return count;
  }

  clear(): void {
    this.words.fill(0, 0, (this.count >> 5) + 1);
    this.count = 0;
  }
}

/** For a batch of rows, where each one's group starts and ends. */
export class Extents {
  starts = NO_INDEXES;
  ends = NO_INDEXES;
  private start = 0;
  private end = 0;

  /** Batches must come in order, beginning at position 0. */
  load(groups: Starts, position: number, count: number): void {
    this.starts = withRoom(this.starts, count);
    this.ends = withRoom(this.ends, count);
    const { starts, ends } = this;
    let { start, end } = this;
    if (position === 0) end = 0;
    for (let row = 0; row < count; row++) {
      if (position + row === end) {
        start = end;
        end = groups.endOf(start);
      }
      starts[row] = start;
      ends[row] = end;
    }
    this.start = start;
    this.end = end;
  }
}
