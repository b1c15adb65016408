/** Computes expressions on the driver, over rows that it holds. */
import { batchesOfData, type Datum, dataOfBatch } from "../../core/data/datum.js";
import { type Expression, referencesOf, typesOf } from "../../core/plan/expressions.js";
import type { LocalRelation } from "../../core/plan/logical.js";
import { compileProjection } from "./projection.js";

/** Each row's values of these expressions. Plain columns are copied without being encoded. */
export function evaluateOver(
  expressions: readonly Expression[],
  { output, rows }: Pick<LocalRelation, "output" | "rows">,
): Datum[][] {
  const ordinals = new Map(output.map((column, ordinal) => [column.id, ordinal]));
  const computed = expressions.filter((expression) => expression.kind !== "Attribute");
  const results: Datum[][] = [];
  if (computed.length > 0 && rows.length > 0) {
    const read = [...referencesOf(computed).values()];
    const picks = read.map((column) => ordinals.get(column.id) as number);
    const projection = compileProjection(computed, read, 0);
    const inputs = rows.map((row) => picks.map((ordinal) => row[ordinal]));
    for (const batch of batchesOfData(typesOf(read), inputs)) {
      dataOfBatch(projection.evaluate(batch), computed.length, results);
    }
  }
  let next = 0;
  const sources = expressions.map((each) => (each.kind === "Attribute" ? (ordinals.get(each.id) as number) : ~next++));
  return rows.map((row, index) => sources.map((source) => (source >= 0 ? row[source] : results[index][~source])));
}
