import { compileProjection } from "#engine/codegen/index.js";
import { batchesOfData, dataOfBatch } from "#engine/data/datum.js";
import { newAttribute } from "#engine/plan/expressions.js";

/** Evaluates the expression that `build` makes from one nullable column of each type, for each of the rows. */
export function evaluate(types, rows, build) {
  const input = types.map((type, ordinal) => newAttribute(`c${ordinal}`, type, true));
  const projection = compileProjection([build(...input)], input, 0);
  const results = [];
  for (const batch of batchesOfData(types, rows)) dataOfBatch(projection.evaluate(batch), 1, results);
  return results.map(([value]) => value);
}
