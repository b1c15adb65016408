import { BATCH_ROWS, type Batch, type Batches, columnsOf, PIECE_BYTES } from "../../../core/data/batch.js";
import { RowPicker } from "../../../core/data/picking.js";
import { rowBytes } from "../../../core/data/rows.js";
import { layoutOf } from "../../../core/data/types.js";
import { NO_INDEXES, rowNumbers, withRoom } from "../../../core/data/vector.js";
import { type AggregateCall, referencesOf, type WindowFrame } from "../../../core/plan/expressions.js";
import type { WindowExec } from "../../../core/plan/physical.js";
import { wholeAccumulator } from "../../../expressions/codegen/aggregates/accumulator.js";
import type { Accumulator } from "../../../expressions/codegen/index.js";
import { aggregateBuffer } from "../../../expressions/functions/index.js";
import { ROW_OBJECT_BYTES } from "../../../memory/jvm-sizes.js";
import type { HoldHeap } from "../../../memory/untracked.js";
import { type FrameEdge, frameEdge } from "./frames.js";
import { Lookaround, type PlacedRows } from "./stretch.js";

/**
 * An aggregate over each row's frame. Every distinct frame is a group of an ordinary accumulator. A frame that only
 * grows carries on from the group before it; one whose start moves is aggregated afresh, as in Spark.
 */
export class FrameAggregate {
  private readonly from: FrameEdge;
  private readonly to: FrameEdge;
  private readonly source: Lookaround;
  private readonly accumulator: Accumulator;
  private readonly holdFrame?: (rows: number, batch: Batch) => void;
  private readonly onlyGrows: boolean;
  /** Whether a frame's buffer or result can be as large as the values in the frame, as collect_list's is. */
  private readonly mayBeLarge: boolean;
  private readonly picker = new RowPicker();
  private readonly resultPicker = new RowPicker();
  /** The latest frame and its group. */
  private start = 0;
  private end = 0;
  private group = -1;
  /** The most bytes that the group can have. */
  private groupBytes = 0;
  private groupOfRow = NO_INDEXES;
  private continues = new Uint8Array(0);
  /** Positions that wait to be aggregated, with their groups. No later frame needs a position below `floor`. */
  private readonly positions = new Int32Array(BATCH_ROWS);
  private readonly groups = new Int32Array(BATCH_ROWS);
  private waiting = 0;
  private floor = 0;

  constructor(call: AggregateCall, frame: WindowFrame, node: WindowExec, partition: number, holdHeap: HoldHeap) {
    const columns = [...referencesOf([call]).values()];
    this.from = frameEdge(frame, "from", node, partition);
    this.to = frameEdge(frame, "to", node, partition);
    this.source = new Lookaround(columns, node.input.output, partition);
    this.accumulator = wholeAccumulator(call, columns, partition);
    // Spark copies the rows of a frame whose ends both move. One row's width stands for them all.
    if (frame.from !== null && frame.to !== null)
      this.holdFrame = (rows, batch) =>
        holdHeap(rows * (ROW_OBJECT_BYTES + rowBytes(columnsOf(batch, node.input.output.length), 0)));
    this.onlyGrows = frame.from === null;
    this.mayBeLarge = [call, ...aggregateBuffer(call)].some(
      ({ type }) => layoutOf(type) === "slice" && type.kind !== "decimal",
    );
  }

  *evaluate(rows: PlacedRows): Batches {
    const { count } = rows.batch;
    const [starts, ends] = [this.from(rows), this.to(rows)];
    if (count > 0) this.holdFrame?.(Math.max(0, ends[count - 1] - starts[count - 1]), rows.batch);
    this.source.follow(rows);
    this.groupOfRow = withRoom(this.groupOfRow, count);
    if (this.continues.length <= count) this.continues = new Uint8Array(2 * count);
    for (let from = 0, to = 0; from < count; from = to) {
      const carried = rows.position + from > 0 ? 1 : 0;
      this.accumulator.keep(Int32Array.of(this.group), carried);
      this.group = carried - 1;
      this.groupBytes = carried * (this.groupBytes + this.accumulator.heapBytes);
      this.continues[0] = 0;
      to = this.addFrames(starts, ends, from, count);
      this.flush();
      yield this.results(to - from);
    }
  }

  /** Adds the frames of rows from `from` on until their groups may fill a piece, and returns the next row. */
  private addFrames(starts: Int32Array, ends: Int32Array, from: number, to: number): number {
    let row = from;
    for (let bytes = 0; row < to && bytes < PIECE_BYTES; row++) {
      if (this.group < 0 || starts[row] !== this.start || ends[row] !== this.end) {
        this.addFrame(starts[row], ends[row]);
        bytes += this.groupBytes;
      }
      this.groupOfRow[row - from] = this.group;
    }
    return row;
  }

  private results(count: number): Batch {
    const { accumulator, groupOfRow } = this;
    if (!this.mayBeLarge) return accumulator.output(groupOfRow, count);
    // Rows with the same frame share one copy of its result.
    const [first] = groupOfRow;
    const groups = accumulator.output(rowNumbers(first, this.group + 1), this.group + 1 - first);
    const { holdsSlices, words } = groups.column(0);
    this.groupBytes = holdsSlices ? words[2 * (this.group - first)] : 0;
    /* unroll */ for (let row = 0; row < count; row++) groupOfRow[row] -= first;
    return this.resultPicker.pick(groups, groupOfRow, count);
  }

  private addFrame(start: number, end: number): void {
    const continues = this.onlyGrows && this.group >= 0 && start === this.start;
    const first = continues ? this.end : start;
    this.continues[++this.group] = Number(continues);
    this.start = start;
    this.end = end;
    for (let position = first; position < end; position++) {
      if (this.waiting === 0) this.floor = this.onlyGrows ? position : start;
      this.positions[this.waiting] = position;
      this.groups[this.waiting++] = this.group;
      if (this.waiting === BATCH_ROWS) this.flush();
    }
    if (!this.mayBeLarge) return;
    if (end > this.source.end) this.flush(); // Only then are the lengths of the frame's values known.
    this.groupBytes = (continues ? this.groupBytes : 0) + Math.max(0, end - first) * (8 + this.source.longest);
  }

  private flush(): void {
    const { accumulator, positions, source, waiting } = this;
    accumulator.open(this.group + 1);
    if (waiting === 0) return;
    let last = 0;
    for (let index = 0; index < waiting; index++) last = Math.max(last, positions[index]);
    source.cover(this.floor, last + 1);
    for (let index = 0; index < waiting; index++) positions[index] -= source.base;
    accumulator.scan(this.picker.pick(source.values, positions, waiting), this.groups, 0, waiting, this.continues);
    this.continues[this.groups[waiting - 1]] = 0; // It has made its start, though more of its rows may follow.
    this.waiting = 0;
  }
}
