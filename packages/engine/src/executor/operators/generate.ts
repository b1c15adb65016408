import { BATCH_ROWS, type Batch, type Batches, batchOf, sideBySide, vectorsFor } from "../../core/data/batch.js";
import {
  arrayLength,
  mapKeysStart,
  mapValuesStart,
  readElement,
  readElements,
  readField,
} from "../../core/data/nested.js";
import { RowPicker } from "../../core/data/picking.js";
import { BINARY } from "../../core/data/types.js";
import { Vector } from "../../core/data/vector.js";
import { typesOf } from "../../core/plan/expressions.js";
import type { GenerateExec } from "../../core/plan/physical.js";
import { compileProjection, withKeys } from "../../expressions/codegen/index.js";
import { generators } from "../../expressions/functions/generators.js";
import type { TaskContext } from "../task/task-context.js";
import { GENERATED_ROWS, OutputQueue, type QueuedRow } from "./join/output-queue.js";

/** explode and the other generators. However long one row's array is, it leaves in batches of the usual size. */
export function* generate(
  node: GenerateExec,
  input: Batches,
  partition: number,
  task: TaskContext,
  queued?: QueuedRow,
): Batches {
  const listed = generators[node.generator.name].listed?.(node.generator);
  const sources = compileProjection(listed?.flat() ?? node.generator.args, node.input.output, partition);
  const kept = compileProjection(node.kept, node.input.output, partition);
  const exploder = new Exploder(node);
  const picker = new RowPicker();
  const queue = queued && new OutputQueue(GENERATED_ROWS, queued, node.output, task);
  for (const { rows: batch, keys: source } of withKeys(input, sources)) {
    const rest = kept.evaluate(batch);
    for (exploder.row = 0; exploder.row < batch.count; ) {
      const count = listed ? exploder.interleave(source, listed.length) : exploder.fill(source.column(0), batch.count);
      if (count === 0) continue;
      const rows = sideBySide(
        picker.pick(rest, exploder.parents, count, false),
        node.kept.length,
        batchOf(exploder.columns, count),
      );
      queue?.watch(rows, exploder.parents);
      yield rows;
    }
    queue?.clear();
  }
}

/** Copies values from `row` on to every `stride`th place from `from` up to `to`. */
function spread(source: Vector, row: number, target: Vector, from: number, to: number, stride: number): void {
  const [values, slots] = [source.doubles, target.doubles];
  if (source.holdsSlices || source.hasNulls) {
    for (let at = from, next = row; at < to; at += stride) target.copyValue(at, source, next++);
    return;
  }
  /* unroll */ for (let at = from, next = row; at < to; at += stride) slots[at] = values[next++];
}

function spreadFields({ bytes, words, nulls }: Vector, columns: readonly Vector[], at: number): void {
  for (let field = 0; field < columns.length; field++) {
    if (nulls[0] === 1) columns[field].setNull(at);
    else readField(bytes, words[1], columns.length, field, columns[field], at);
  }
}

class Exploder {
  row = 0;
  /** For each output row, the input row that it came from. */
  readonly parents = new Int32Array(BATCH_ROWS);
  readonly columns: Vector[];
  private element = 0;
  private readonly outer: boolean;
  private readonly isMap: boolean;
  /** 1 if the first column is the element's position. */
  private readonly firstValue: number;
  /** For `inline`: the element whose fields become the columns. */
  private readonly struct: Vector | undefined;

  constructor({ generator, generated, outer }: GenerateExec) {
    this.columns = vectorsFor(typesOf(generated));
    this.outer = outer;
    this.isMap = generator.args[0].type.kind === "map";
    this.firstValue = Number(generator.name.startsWith("posexplode"));
    this.struct = generator.name === "inline" ? new Vector(BINARY).reset(1) : undefined;
  }

  /** As `fill`, where each input row gives `length` rows, whose cells are the columns of a batch. */
  interleave(cells: Batch, length: number): number {
    const { columns, parents, row, element } = this;
    for (const column of columns) column.reset(BATCH_ROWS);
    const count = Math.min(BATCH_ROWS, (cells.count - row) * length - element);
    for (let first = 0; first < Math.min(length, count); first++) {
      const position = (element + first) % length;
      const parent = position < element ? row + 1 : row;
      /* unroll */ for (let at = first, next = parent; at < count; at += length) parents[at] = next++;
      for (const [ordinal, column] of columns.entries())
        spread(cells.column(position * columns.length + ordinal), parent, column, first, count, length);
    }
    this.row += Math.floor((element + count) / length);
    this.element = (element + count) % length;
    return count;
  }

  /** Carries on from `row` until the output is full or the rows end, and returns the output's size. */
  fill({ bytes, words, nulls }: Vector, rows: number): number {
    const { columns, parents, isMap, firstValue, struct } = this;
    for (const column of columns) column.reset(BATCH_ROWS);
    let count = 0;
    while (this.row < rows && count < BATCH_ROWS) {
      const { row } = this;
      const start = words[2 * row + 1];
      const array = isMap ? mapKeysStart(start) : start;
      const length = nulls[row] === 1 ? 0 : arrayLength(bytes, array);
      let { element } = this;
      if (element === 0 && length > 0 && columns.length === 1 && !struct && count + length <= BATCH_ROWS) {
        readElements(bytes, array, columns[0], count);
        for (; element < length; element++) parents[count++] = row;
      }
      for (; element < length && count < BATCH_ROWS; element++) {
        if (firstValue === 1) columns[0].words[2 * count] = element;
        readElement(bytes, array, element, struct ?? columns[firstValue], struct ? 0 : count);
        if (struct) spreadFields(struct, columns, count);
        if (isMap) readElement(bytes, mapValuesStart(bytes, start), element, columns[firstValue + 1], count);
        parents[count++] = row;
      }
      if (length === 0 && this.outer) {
        for (const column of columns) column.setNull(count);
        parents[count++] = row;
      }
      this.element = element < length ? element : 0;
      if (element === length) this.row++;
    }
    return count;
  }
}
