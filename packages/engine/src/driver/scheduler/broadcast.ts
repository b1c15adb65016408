/** Builds a broadcast on the driver, from the rows that a job collected. */
import type { Settings } from "../../core/config/settings.js";
import { ColumnStore } from "../../core/data/batch.js";
import { KeyTable } from "../../core/data/key-table.js";
import { NO_INDEXES } from "../../core/data/vector.js";
import { typesOf } from "../../core/plan/expressions.js";
import type { BroadcastExchangeExec } from "../../core/plan/physical.js";
import { buildRelation, packsIntoLong, type Relation } from "../../executor/operators/join/relation.js";
import { type BroadcastImage, toImage } from "../../executor/operators/join/relation-image.js";
import type { PackedRows } from "../../executor/protocol.js";
import { BroadcastBudget } from "../../memory/driver-heap.js";
import { type ResultTally, unpack } from "./results.js";

export function buildBroadcast(
  exchange: BroadcastExchangeExec,
  results: readonly PackedRows[],
  tally: ResultTally,
  pageSize: number,
  settings: Settings,
): BroadcastImage {
  const {
    id,
    keys,
    input: { output: columns },
  } = exchange;
  const account = new BroadcastBudget(tally, packsIntoLong(keys), pageSize, settings);
  const batches = unpack(results, columns);
  let relation: Relation;
  if (keys.length > 0) {
    const budget = account.relation();
    relation = buildRelation(batches, { keys, columns, keepsNullKeys: false, rowCount: tally.rows, budget }, 0);
  } else {
    account.list();
    const rows = new ColumnStore(typesOf(columns));
    for (const batch of batches) rows.append(batch);
    relation = {
      rows,
      index: new KeyTable([]),
      dense: NO_INDEXES,
      heads: NO_INDEXES,
      next: NO_INDEXES,
      sawNullKey: false,
    };
  }
  // For no rows Spark builds no table.
  const size = keys.length > 0 && tally.rows === 0 ? 0 : account.finish();
  return { id, size, piecesSize: tally.bytes, rows: tally.rows, ...toImage(relation, columns.length) };
}
