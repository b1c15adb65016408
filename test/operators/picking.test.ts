import fc from "fast-check";
import { expect, test } from "vitest";
import { batchOf, PIECE_BYTES, sideBySide } from "#engine/core/data/batch.js";
import { dataOfBatch, vectorOf } from "#engine/core/data/datum.js";
import { inPieces, RowPicker } from "#engine/core/data/picking.js";
import { INT, STRING } from "#engine/core/data/types.js";
import { literal, newAttribute } from "#engine/core/plan/expressions.js";
import { compilePredicate, compileProjection } from "#engine/expressions/codegen/index.js";
import { call } from "#engine/expressions/functions/index.js";

const column = (length) => fc.array(fc.option(fc.nat(9)), { minLength: length, maxLength: length });
/** A join's step: which rows it picks, of which -1 is a gap, a column that it adds, and one that is read early. */
const step = fc.record({
  picks: fc.array(fc.integer({ min: 0, max: 99 }), { minLength: 1, maxLength: 20 }),
  hasGap: fc.constantFrom(false, false, false, true),
  added: column(20),
  early: fc.nat(9),
});

test("picks of picks give the rows that copying at each step would, to columns, loops and conditions", () => {
  const property = fc.property(column(20), fc.array(step, { minLength: 1, maxLength: 4 }), (first, steps) => {
    let rows = first.map((value) => [value]);
    let batch = batchOf([vectorOf(INT, first)], rows.length);
    for (const [done, { picks, hasGap, added, early }] of steps.entries()) {
      const chosen = Int32Array.from(picks, (pick, at) => (hasGap && at === 0 ? -1 : pick % rows.length));
      const right = new RowPicker().range(batchOf([vectorOf(INT, [0, ...added])], 21), 1, 1 + picks.length);
      rows = [...chosen].map((pick, at) => [...(rows[pick] ?? Array(done + 1).fill(null)), added[at]]);
      batch = sideBySide(new RowPicker().pick(batch, chosen, picks.length), done + 1, right);
      if (early <= done) batch.column(early);
    }
    const input = rows[0].map((_, ordinal) => newAttribute(`c${ordinal}`, INT, true));
    const [a, b] = [input[0], input.at(-1)];
    const sums = compileProjection([call("+", [a, b])], input, 0).evaluate(batch);
    expect(dataOfBatch(sums, 1)).toEqual(
      rows.map((row) => [row[0] === null || row.at(-1) === null ? null : row[0] + row.at(-1)]),
    );

    const tests = [call("isnotnull", [input[1]]), call(">", [a, literal(2, INT)]), call("<=", [b, a])];
    const passing = new Int32Array(batch.count);
    const count = compilePredicate(
      tests.reduce((all, next) => call("and", [all, next])),
      input,
      0,
    )(batch, passing);
    expect([...passing.subarray(0, count)]).toEqual(
      rows.flatMap((row, at) =>
        row[1] !== null && row[0] > 2 && row.at(-1) !== null && row.at(-1) <= row[0] ? at : [],
      ),
    );
    expect(dataOfBatch(batch, input.length)).toEqual(rows);
  });
  fc.assert(property, { seed: 11, numRuns: 300 });
});

test("pieces keep the rows in order, and pass their size only by their last row", () => {
  const lengths = [0, 10, 3000, 400_000, 2 * PIECE_BYTES];
  const values = batchOf(
    [
      vectorOf(
        STRING,
        lengths.map((length) => "x".repeat(length)),
      ),
    ],
    lengths.length,
  );
  const runs = fc.array(fc.tuple(fc.nat(4), fc.integer({ min: 1, max: 900 })), { minLength: 1, maxLength: 6 });
  const property = fc.property(runs, (given) => {
    const picks = Int32Array.from(given.flatMap(([pick, times]) => Array(times).fill(pick)));
    const seen = [];
    for (const piece of inPieces([new RowPicker().pick(values, picks, picks.length)].values(), [0])) {
      const own = Array.from({ length: piece.count }, (_, row) => piece.column(0).words[2 * row]);
      expect(own.slice(0, -1).reduce((sum, length) => sum + length, 0)).toBeLessThanOrEqual(PIECE_BYTES);
      seen.push(...own);
    }
    expect(seen).toEqual([...picks].map((pick) => lengths[pick]));
  });
  fc.assert(property, { seed: 5, numRuns: 20 });
});
