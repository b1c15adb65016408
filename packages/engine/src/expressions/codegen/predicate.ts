/** Finds the rows for which a condition is true. */

import type { Batch } from "../../core/data/batch.js";
import { inOrder, pickedOf, RowPicker } from "../../core/data/picking.js";
import { isNumeric } from "../../core/data/types.js";
import { NO_INDEXES, withRoom } from "../../core/data/vector.js";
import type { Attribute, Expression } from "../../core/plan/expressions.js";
import { conjunctsOf } from "../../core/plan/predicates.js";
import { isTrue } from "../functions/scalar/conditional.js";
import type { Program } from "./linking.js";
import { oncePerPlan, placesIn, RowLoop } from "./row-loop.js";

/** Writes the indexes of the rows that pass to `picks`, which has room for all, and returns their count. */
export type Predicate = (batch: Batch, picks: Int32Array) => number;

interface Test {
  readonly program: Program<Predicate>;
  /** If all that it asks is that a column is not null: which column. */
  readonly required: number | undefined;
}

const PLAIN_TESTS = new Set(["isnotnull", "isnull", "=", "<", "<=", ">", ">=", "in"]);

function isPlainValue(value: Expression): boolean {
  if (value.kind !== "Call") return value.kind === "Attribute" || value.kind === "Literal";
  return (
    value.name === "cast" &&
    value.type.kind === "double" &&
    isNumeric(value.args[0].type) &&
    isPlainValue(value.args[0])
  );
}

/** Such a part cannot fail, and has no costly work in common with the others. */
function isPlain(part: Expression): boolean {
  return part.kind === "Call" && PLAIN_TESTS.has(part.name) && part.args.every(isPlainValue);
}

/**
 * Plain tests that are joined by AND get a loop each, over the rows that passed the last. Such a loop has no branch to
 * mispredict, and has the same source in many queries, so V8 has often compiled it already.
 */
const planTests = oncePerPlan((condition: Expression, input): Test[] => {
  const places = placesIn(input);
  const parts = conjunctsOf(condition);
  return (parts.every(isPlain) ? parts : [condition]).map((part) => {
    const code = new RowLoop(places);
    code.line(`picks[passed] = row; passed = (passed + +(${isTrue(code.evaluate(part))})) | 0;`);
    const loop = { parameters: "batch, picks", from: "0", to: "batch.count" };
    const [column] = part.kind === "Call" && part.name === "isnotnull" ? part.args : [];
    return {
      program: code.compile<Predicate>({ ...loop, before: "let passed = 0;", after: "return passed;" }),
      required: column?.kind === "Attribute" ? places(column.id)?.ordinal : undefined,
    };
  });
});

export function compilePredicate(condition: Expression, input: readonly Attribute[], partition: number): Predicate {
  const tests = planTests(condition, input).map(({ program, required }) => ({ run: program(partition), required }));
  const picker = new RowPicker();
  let passing = NO_INDEXES;
  return (batch, picks) => {
    let { count } = batch;
    for (const { run, required } of tests) {
      if (count === 0 || (required !== undefined && !pickedOf(batch, required).source.hasNulls)) continue;
      if (count === batch.count) count = run(batch, picks);
      else {
        passing = withRoom(passing, count);
        count = run(picker.pick(batch, picks, count, false), passing);
        keepPassing(picks, passing, count);
      }
    }
    if (count === batch.count) picks.set(inOrder(count).subarray(0, count));
    return count;
  };
}

/** `passing` lists places in `picks`, in ascending order. */
export function keepPassing(picks: Int32Array, passing: Int32Array, count: number): void {
  /* unroll */ for (let at = 0; at < count; at++) picks[at] = picks[passing[at]];
}
