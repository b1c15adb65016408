import fc from "fast-check";
import { expect, test } from "vitest";
import { vectorOf } from "#engine/core/data/datum.js";
import { findKeys } from "#engine/core/data/key-lookup.js";
import { KeyTable } from "#engine/core/data/key-table.js";
import { DOUBLE, INT, LONG, STRING } from "#engine/core/data/types.js";

/** Values on both sides of each size at which a key stops fitting its print. */
const nearPowers = fc.tuple(fc.nat(31), fc.integer({ min: -2, max: 1 })).map(([bits, off]) => 2 ** bits + off);
const COLUMNS = [
  {
    type: INT,
    values: fc.oneof(
      fc.integer({ min: -1, max: 1 }),
      nearPowers.map((value) => value | 0),
    ),
  },
  { type: LONG, values: fc.oneof(fc.integer({ min: -1, max: 1 }), nearPowers, fc.constant(2 ** 32)) },
  { type: DOUBLE, values: fc.constantFrom(0, 5e-324, 1, -1.5) },
  { type: STRING, values: fc.string({ unit: fc.constantFrom("\0", "\x01", "é"), maxLength: 4 }) },
  { type: STRING, values: fc.nat(14).map((length) => "\0".repeat(length)) },
];

test("keys get the same id exactly if they are equal", () => {
  const tables = fc.array(fc.constantFrom(...COLUMNS), { minLength: 1, maxLength: 7 }).chain((columns) => {
    const row = fc.tuple(...columns.map(({ values }) => fc.option(values, { freq: 3 })));
    return fc.tuple(fc.constant(columns), fc.array(row, { minLength: 150, maxLength: 300 }));
  });
  const numbersAsAMap = fc.property(tables, ([columns, distinct]) => {
    const rows = [...distinct, ...distinct.toReversed()];
    const vectors = columns.map(({ type }, column) =>
      vectorOf(
        type,
        rows.map((row) => row[column]),
      ),
    );
    const table = new KeyTable(columns.map(({ type }) => type));
    const ids = new Int32Array(rows.length);
    for (let from = 0; from < rows.length; from += 7) table.assign(vectors, from, Math.min(rows.length, from + 7), ids);
    const known = [...new Set(rows.map((row) => JSON.stringify(row)))];
    expect([...ids]).toEqual(rows.map((row) => known.indexOf(JSON.stringify(row))));
  });
  fc.assert(numbersAsAMap, { seed: 11, numRuns: 200 });
});

test("a refused key leaves no trace, and nor do those after it", () => {
  const names = fc.array(
    fc.nat(400).map((n) => (n % 2 ? `${n}` : `a long name, number ${n}`)),
    { minLength: 300, maxLength: 900 },
  );
  const refusals = fc.property(names, fc.nat(250), (rows, most) => {
    const [table, ids, keys] = [new KeyTable([STRING]), new Int32Array(rows.length), [vectorOf(STRING, rows)]];
    const known = [...new Set(rows)];
    const stop = table.assign(keys, 0, rows.length, ids, (_, count) => Math.min(count, most - table.size));
    expect([stop, table.size]).toEqual(
      known.length > most ? [rows.indexOf(known[most]), most] : [rows.length, known.length],
    );
    findKeys(table, keys, rows.length, ids);
    expect([...ids]).toEqual(rows.map((row) => known.slice(0, most).indexOf(row)));
    table.assign(keys, stop, rows.length, ids);
    expect([...ids]).toEqual(rows.map((row) => known.indexOf(row)));
  });
  fc.assert(refusals, { seed: 12, numRuns: 100 });
});

test("a table keeps its keys through every doubling, with room made for it and without", () => {
  for (const enlarges of [false, true]) {
    const keys = [
      vectorOf(
        INT,
        Array.from({ length: 200_000 }, (_, n) => Math.imul(n, 0x9e3779b1)),
      ),
    ];
    const [table, ids] = [new KeyTable([INT]), new Int32Array(200_000)];
    table.assign(keys, 0, 30_000, ids);
    if (enlarges) table.enlarge(10, (length) => new Uint8Array(length).fill(1).buffer);
    table.assign(keys, 30_000, ids.length, ids);
    findKeys(table, keys, ids.length, ids.fill(-1));
    expect(ids.findIndex((id, row) => id !== row)).toBe(-1);
  }
});
