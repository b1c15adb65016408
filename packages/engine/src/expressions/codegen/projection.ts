import type { Picked } from "../../core/data/batch.js";
import { type Batch, type Batches, batchOf, PIECE_BYTES } from "../../core/data/batch.js";
import { type Datum, getDatum } from "../../core/data/datum.js";
import { RowPicker } from "../../core/data/picking.js";
import { Vector } from "../../core/data/vector.js";
import { type Attribute, argumentsOf, type Expression } from "../../core/plan/expressions.js";
import { isDeterministic, isFoldable } from "../functions/index.js";
import { writeSlot } from "../functions/slots.js";
import { formOf } from "../functions/values.js";
import { Identities } from "./identity.js";
import type { Program } from "./linking.js";
import { oncePerPlan, placesIn, RowLoop } from "./row-loop.js";

/** V8 inlines less into a long function, and does not optimize a very long one at all. */
const MAX_COLUMNS_IN_LOOP = 16;

/** Computes rows from `from` on until a column holds `limit` bytes, and returns the row that it has reached. */
type Fill = (batch: Batch, output: Batch, from: number, limit: number) => number;

interface Loop {
  readonly columns: readonly number[];
  readonly program: Program<Fill>;
}

export interface Projection {
  /** Plain column references pass through, uncopied. Only for results that cannot be far larger than their input. */
  evaluate(batch: Batch): Batch;
  /** The same in as many pieces as keep the computed values small. Usually that is one. */
  evaluateInPieces(batch: Batch): Batches;
}

/** Each column gets a loop of its own, unless it has a subexpression in common with an earlier one. */
function shareLoops(
  expressions: readonly Expression[],
  columns: readonly number[],
  identities: Identities,
): number[][] {
  const loops: number[][] = [];
  const loopWith = new Map<number, number[]>();
  for (const column of columns) {
    const calls = new Set<number>();
    const pending = [expressions[column]];
    for (let next = pending.pop(); next; next = pending.pop()) {
      if (next.kind === "Call" && isDeterministic(next)) {
        if (calls.has(identities.of(next))) continue;
        calls.add(identities.of(next));
      }
      for (const argument of argumentsOf(next)) pending.push(argument);
    }
    const candidates = [...calls].map((call) => loopWith.get(call));
    const loop = candidates.find((shared) => shared && shared.length < MAX_COLUMNS_IN_LOOP) ?? [];
    if (loop.push(column) === 1) loops.push(loop);
    for (const call of calls) loopWith.set(call, loop);
  }
  return loops;
}

const planProjection = oncePerPlan((expressions: readonly Expression[], input) => {
  const places = placesIn(input);
  const identities = new Identities();
  const sources = expressions.map((expression) => {
    const inner = expression.kind === "Alias" ? expression.args[0] : expression;
    return inner.kind === "Attribute" ? places(inner.id)?.ordinal : undefined;
  });
  // Equal columns are computed once. Most of an Expand's are the same null.
  const firstWith = new Map<number, number>();
  const originals = expressions.map((expression, column) => {
    const identity = identities.of(expression);
    if (!firstWith.has(identity)) firstWith.set(identity, column);
    return firstWith.get(identity) as number;
  });
  const computed = [...firstWith.values()].filter((column) => sources[column] === undefined);
  const loops = shareLoops(expressions, computed, identities).map((columns): Loop => {
    const code = new RowLoop(places, identities);
    for (const column of columns)
      code.line(
        writeSlot(expressions[column].type, code.vector("output", column), "row", code.evaluate(expressions[column])),
      );
    for (const column of columns.filter((one) => formOf(expressions[one].type) === "slice"))
      code.line(`if (${code.vector("output", column)}.ownBytes > limit) return row + 1;`);
    const parameters = "batch, output, from, limit";
    const program = code.compile<Fill>({ parameters, from: "from", to: "batch.count", after: "return batch.count;" });
    return { columns, program };
  });
  const sliceColumns = expressions.filter(
    ({ type }, column) => sources[column] === undefined && formOf(type) === "slice",
  ).length;
  return { sources, originals, loops, limit: Math.ceil(PIECE_BYTES / Math.max(1, sliceColumns)) };
});

export function compileProjection(
  expressions: readonly Expression[],
  input: readonly Attribute[],
  partition: number,
): Projection {
  const { sources, originals, loops, limit } = planProjection(expressions, input);
  const vectors: Vector[] = [];
  for (const { columns } of loops) for (const column of columns) vectors[column] = new Vector(expressions[column].type);
  const output = batchOf(vectors, 0);
  const fills = loops.map(({ program }) => program(partition));
  const unchanged = sources.length === input.length && sources.every((source, column) => source === column);
  const picker = new RowPicker();

  function fill(loop: number, batch: Batch, from: number, bytes: number): number {
    for (const column of loops[loop].columns) vectors[column].reset(batch.count);
    return fills[loop](batch, output, from, bytes);
  }

  function resultOf(batch: Batch): Batch {
    if (unchanged) return batch;
    const column = (ordinal: number): Vector => vectors[originals[ordinal]] ?? batch.column(sources[ordinal] as number);
    const picked = (ordinal: number): Picked | undefined =>
      sources[ordinal] === undefined ? undefined : batch.picked?.(sources[ordinal]);
    return { count: batch.count, column, picked, rows: undefined };
  }

  return {
    evaluate(batch) {
      for (let loop = 0; loop < loops.length; loop++) fill(loop, batch, 0, Infinity);
      return resultOf(batch);
    },
    *evaluateInPieces(batch) {
      // A loop that has run ahead of the others keeps its values, since computing them again would redraw rand().
      const reached = loops.map(() => 0);
      for (let from = 0; from < batch.count; ) {
        let to = batch.count;
        for (let loop = 0; loop < loops.length; loop++) {
          if (reached[loop] === from) reached[loop] = fill(loop, batch, from, limit);
          to = Math.min(to, reached[loop]);
        }
        yield picker.range(resultOf(batch), from, to);
        from = to;
      }
    },
  };
}

/** Some rows, and the keys that were computed from them. */
export interface KeyedRows {
  readonly rows: Batch;
  readonly keys: Batch;
}

/** A key can be far longer than its row, so a batch is cut wherever its keys need it. */
export function* withKeys(input: Iterable<Batch>, projection: Projection): Generator<KeyedRows, void, void> {
  const picker = new RowPicker();
  for (const batch of input) {
    let from = 0;
    for (const keys of projection.evaluateInPieces(batch)) {
      yield { rows: picker.range(batch, from, from + keys.count), keys };
      from += keys.count;
    }
  }
}

const ONE_ROW = batchOf([], 1);

export function evaluateConstant(expression: Expression): Datum {
  if (expression.kind === "Literal") return expression.value;
  return getDatum(compileProjection([expression], [], 0).evaluate(ONE_ROW).column(0), 0);
}

/** The value of an expression that is made of literals alone. Undefined for any other. */
export function constantValue(expression: Expression): Datum | undefined {
  return isFoldable(expression) ? evaluateConstant(expression) : undefined;
}
