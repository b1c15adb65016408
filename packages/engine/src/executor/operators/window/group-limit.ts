import type { Batches } from "../../../core/data/batch.js";
import { RowPicker } from "../../../core/data/picking.js";
import { NO_INDEXES, withRoom } from "../../../core/data/vector.js";
import type { WindowGroupLimitExec } from "../../../core/plan/physical.js";
import { keysOf } from "../../sort/column-order.js";
import { ChangeFinder } from "./boundaries.js";

/** Drops the rows that a later filter on their rank would drop, so that they are never shuffled or buffered. */
export function* windowGroupLimit(node: WindowGroupLimitExec, input: Batches, partition: number): Batches {
  const partitionKeys = new ChangeFinder(node.partitionBy, node.input.output, partition);
  const orderKeys = new ChangeFinder(keysOf(node.order), node.input.output, partition);
  const { ranking, limit } = node;
  const picker = new RowPicker();
  let picks = NO_INDEXES;
  let [rowNumber, rank] = [0, 0];
  const pickRanked = (newPartition: Uint8Array, newPeer: Uint8Array | undefined, rows: number): number => {
    let count = 0;
    /* unroll */ for (let row = 0; row < rows; row++) {
      rowNumber = newPartition[row] === 1 ? 1 : rowNumber + 1;
      if (rowNumber === 1) rank = 1;
      else if (!newPeer || newPeer[row] === 1) rank = ranking === "dense_rank" ? rank + 1 : rowNumber;
      if (rank <= limit) picks[count++] = row;
    }
    return count;
  };
  for (const batch of input) {
    picks = withRoom(picks, batch.count);
    const count = pickRanked(
      partitionKeys.changes(batch),
      ranking === "row_number" ? undefined : orderKeys.changes(batch),
      batch.count,
    );
    if (count > 0) yield picker.pick(batch, picks, count);
  }
}
