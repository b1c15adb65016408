import { BATCH_ROWS, batchOf } from "../../../core/data/batch.js";
import { RowPicker } from "../../../core/data/picking.js";
import { NO_INDEXES, Vector } from "../../../core/data/vector.js";
import { type AggregateCall, referencesOf, type WindowFrame } from "../../../core/plan/expressions.js";
import type { WindowExec } from "../../../core/plan/physical.js";
import { wholeAccumulator } from "../../../expressions/codegen/aggregates/accumulator.js";
import { frameEdge } from "./frames.js";
import { Lookaround, type WindowFunction } from "./stretch.js";

const ONLY_GROUP = new Int32Array(BATCH_ROWS);

/**
 * An aggregate over each row's frame, for a buffer that is large and a result that is small, as with a median. A buffer
 * for each frame of a batch would take far more memory than Spark's one, so here too the frames take turns in one.
 */
export function frameByFrame(
  call: AggregateCall,
  frame: WindowFrame,
  node: WindowExec,
  partition: number,
): WindowFunction {
  const columns = [...referencesOf([call]).values()];
  const edges = [frameEdge(frame, "from", node, partition), frameEdge(frame, "to", node, partition)];
  const source = new Lookaround(columns, node.input.output, partition);
  const accumulator = wholeAccumulator(call, columns, partition);
  const picker = new RowPicker();
  const results = new Vector(call.type);
  let [start, end] = [-1, -1];
  let value = results;

  function moveTo(from: number, to: number): void {
    if (from !== start) {
      accumulator.keep(NO_INDEXES, 0);
      accumulator.open(1);
      [start, end] = [from, from];
    }
    while (end < to) {
      const reached = Math.min(to, end + BATCH_ROWS);
      // A later frame that starts within this one reads these rows again.
      source.cover(frame.from === null ? end : start, reached);
      accumulator.update(
        picker.range(source.values, end - source.base, reached - source.base),
        ONLY_GROUP,
        0,
        reached - end,
      );
      end = reached;
    }
    end = to;
    value = accumulator.output(ONLY_GROUP, 1).column(0);
  }

  return function* (rows) {
    const [starts, ends] = edges.map((edge) => edge(rows));
    source.follow(rows);
    if (rows.position === 0) start = -1;
    results.reset(rows.batch.count);
    for (let row = 0; row < rows.batch.count; row++) {
      const to = Math.max(starts[row], ends[row]);
      if (starts[row] !== start || to !== end) moveTo(starts[row], to);
      results.copyValue(row, value, 0);
    }
    yield batchOf([results], rows.batch.count);
  };
}
