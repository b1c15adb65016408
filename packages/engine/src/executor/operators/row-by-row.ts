/** The operators that hold no more than the batch in hand. */

import { BATCH_ROWS, type Batches, ColumnStore } from "../../core/data/batch.js";
import { RowPicker } from "../../core/data/picking.js";
import { NO_INDEXES, rowNumbers, withRoom } from "../../core/data/vector.js";
import { whole } from "../../core/data/whole.js";
import { typesOf } from "../../core/plan/expressions.js";
import type { ExpandExec, FilterExec, ProjectExec, SampleExec } from "../../core/plan/physical.js";
import { compilePredicate, compileProjection } from "../../expressions/codegen/index.js";
import { XorShiftRandom } from "../../expressions/functions/random.js";

export function* project(node: Pick<ProjectExec, "columns" | "input">, input: Batches, partition: number): Batches {
  const projection = compileProjection(node.columns, node.input.output, partition);
  for (const batch of input) yield* projection.evaluateInPieces(batch);
}

export function* filter(node: FilterExec, input: Batches, partition: number): Batches {
  const select = compilePredicate(node.condition, node.input.output, partition);
  const picker = new RowPicker();
  let picks = NO_INDEXES;
  for (const batch of input) {
    picks = withRoom(picks, batch.count);
    const count = select(batch, picks);
    if (count > 0) yield count === batch.count ? batch : picker.pick(batch, picks, count, false);
  }
}

export function* expand(node: ExpandExec, input: Batches, partition: number): Batches {
  const projections = node.projections.map((columns) => compileProjection(columns, node.input.output, partition));
  // A projection at a time is faster, where the order does not show.
  if (!node.keepsOrder) {
    for (const batch of input) for (const projection of projections) yield* projection.evaluateInPieces(batch);
    return;
  }
  const [copies, picker] = [new ColumnStore(typesOf(node.output)), new RowPicker()];
  const step = Math.ceil(BATCH_ROWS / projections.length);
  for (const batch of input) {
    for (let from = 0; from < batch.count; from += step) {
      const rows = new RowPicker().range(batch, from, Math.min(batch.count, from + step));
      copies.clear();
      for (const projection of projections) copies.append(projection.evaluate(rows));
      const order = rowNumbers(0, copies.count).map(
        (at) => (at % projections.length) * rows.count + Math.floor(at / projections.length),
      );
      yield picker.pick(copies, order, copies.count);
    }
  }
}

export function* sample({ fraction, withReplacement, seed }: SampleExec, input: Batches, partition: number): Batches {
  const random = new XorShiftRandom(whole(BigInt.asIntN(64, BigInt(seed) + BigInt(partition))));
  const picker = new RowPicker();
  let picks = NO_INDEXES;
  for (const batch of input) {
    let count = 0;
    for (let row = 0; row < batch.count; row++) {
      const copies = withReplacement ? poisson(random, fraction) : Number(random.nextDouble() < fraction);
      picks = withRoom(picks, count + copies);
      for (const end = count + copies; count < end; count++) picks[count] = row;
    }
    if (count > 0) yield picker.pick(batch, picks, count);
  }
}

/** How many arrivals, with exponential gaps between them, fall within `mean`. */
function poisson(random: XorShiftRandom, mean: number): number {
  let arrivals = -1;
  for (let time = 0; time <= mean; time += Math.log(1 / (1 - random.nextDouble()))) arrivals++;
  return arrivals;
}
