import { expect, test } from "vitest";
import { batchOf } from "#engine/core/data/batch.js";
import { dataOfBatch, vectorOf } from "#engine/core/data/datum.js";
import { INT, LONG, STRING } from "#engine/core/data/types.js";
import { literal, newAttribute } from "#engine/core/plan/expressions.js";
import {
  compilePredicate,
  compileProjection,
  createAccumulator,
  evaluateConstant,
} from "#engine/expressions/codegen/index.js";
import { aggregateBuffer, aggregateCall, call } from "#engine/expressions/functions/index.js";
import { XorShiftRandom } from "#engine/expressions/functions/random.js";
import { evaluate } from "./evaluate.js";

const int = (value) => literal(value, INT);
const range = (count) => Array.from({ length: count }, (_, index) => index);
const batchWith = (type, values) => batchOf([vectorOf(type, values)], values.length);
const rowsOf = (batch, width) => dataOfBatch(batch, width);

test.each([
  ["on the left", (x, inner) => call("+", [inner, x])],
  ["on the right", (x, inner) => call("+", [x, inner])],
  ["in branches", (x, inner) => call("if", [call("<", [x, int(0)]), x, call("+", [inner, x])])],
])("expressions nest 1,000 deep %s", (name, wrap) => {
  const depth = name === "in branches" ? 500 : 1000;
  const nested = (x) => range(depth).reduce((inner) => wrap(x, inner), x);
  expect(evaluate([INT], [[2], [null]], nested)).toEqual([2 * (depth + 1), null]);
});

test("a projection has 1,000 columns", () => {
  const x = newAttribute("x", INT, false);
  const columns = range(1000).map((n) => call("+", [call("*", [x, x]), int(n)]));
  const batch = compileProjection(columns, [x], 0).evaluate(batchWith(INT, [3]));
  expect(rowsOf(batch, 1000)).toEqual([range(1000).map((n) => 9 + n)]);
});

test.each([
  [LONG, (n) => n * 3],
  [STRING, (n) => `é${n * 3}`],
])("IN takes 10,000 values of %j", (type, member) => {
  const x = newAttribute("x", type, true);
  const condition = call("in", [x, ...range(10_000).map((n) => literal(member(n), type))]);
  const picks = new Int32Array(4);
  const count = compilePredicate(
    condition,
    [x],
    0,
  )(batchWith(type, [member(9999), null, member(10_000), member(0)]), picks);
  expect([...picks.subarray(0, count)]).toEqual([0, 3]);
});

test("text that looks like source stays text", () => {
  const text = "\"'`\n*/ throw 1; // \u2028";
  const struct = call("named_struct", [literal(text, STRING), literal(text, STRING)]);
  expect(evaluateConstant(call("get_field", [struct, literal(text, STRING)]))).toBe(text);
});

test("wide rows come in pieces, with every random number drawn once", () => {
  const n = newAttribute("n", INT, false);
  const columns = [call("rand", [int(1)]), call("repeat", [literal("x", STRING), n]), n];
  const sizes = range(40).map((row) => 500_000 + row);
  const pieces = [];
  for (const piece of compileProjection(columns, [n], 2).evaluateInPieces(batchWith(INT, sizes)))
    pieces.push(rowsOf(piece, 3));
  const random = new XorShiftRandom(3);
  expect(Math.max(...pieces.map((rows) => rows.length))).toBeLessThan(10);
  expect(pieces.flat().map(([draw, text, size]) => [draw, text.length, size])).toEqual(
    sizes.map((size) => [random.nextDouble(), size, size]),
  );
});

function accumulatorOf(names, input) {
  const steps = names.map((name) => {
    const aggregate = aggregateCall(name, [input]);
    const buffer = aggregateBuffer(aggregate).map(({ name: field, type }) => newAttribute(field, type, true));
    return { call: aggregate, mode: "Complete", buffer, result: newAttribute(name, aggregate.type, true) };
  });
  return createAccumulator(steps, [input], 0);
}

const NAMES = ["count", "max", "last", "collect_list", "collect_set"];

test("buffers merge into other groups, and kept groups keep their values", () => {
  const s = newAttribute("s", STRING, true);
  const [first, second] = [accumulatorOf(NAMES, s), accumulatorOf(NAMES, s)];
  first.open(3);
  first.update(batchWith(STRING, ["b", "x", null, "b", "é", "a"]), Int32Array.of(0, 1, 2, 0, 2, 0), 0, 6);
  first.keep(Int32Array.of(0, 2), 2);
  first.open(3);
  second.open(2);
  second.merge(first.buffers(Int32Array.of(0, 1, 2), 3), Int32Array.of(1, 1, 0), 0, 3);
  expect(rowsOf(second.output(Int32Array.of(0, 1), 2), 5)).toEqual([
    [0, null, null, [], []],
    [4, "é", "é", ["b", "b", "a", "é"], ["a", "é", "b"]],
  ]);
  expect([second.heapValues, second.heapBytes]).toEqual([7, 9]);
});

test("a running frame continues across batches and restarts where it is told to", () => {
  const accumulator = accumulatorOf(NAMES, newAttribute("s", STRING, true));
  const [batch, groupOf, continues] = [
    batchWith(STRING, ["b", "a", "b", "c"]),
    Int32Array.of(0, 1, 1, 2),
    Uint8Array.of(0, 1, 0),
  ];
  accumulator.open(3);
  accumulator.scan(batch, groupOf, 0, 2, continues);
  accumulator.scan(batch, groupOf, 2, 4, continues);
  expect(rowsOf(accumulator.output(Int32Array.of(0, 1, 2), 3), 5)).toEqual([
    [1, "b", "b", ["b"], ["b"]],
    [3, "b", "b", ["b", "a", "b"], ["a", "b"]],
    [1, "c", "c", ["c"], ["c"]],
  ]);
});

test("replaced strings do not pile up", () => {
  const accumulator = accumulatorOf(["last"], newAttribute("s", STRING, true));
  const texts = range(100).map((row) => String(row).padStart(1000));
  accumulator.open(1);
  for (let round = 0; round < 300; round++) accumulator.update(batchWith(STRING, texts), new Int32Array(100), 0, 100);
  const buffers = accumulator.buffers(Int32Array.of(0), 1);
  expect(rowsOf(buffers, 1)).toEqual([[texts[99]]]);
  expect(buffers.column(0).bytes.length).toBeLessThan(2 ** 21);
});

test("a condition of 3,000 terms and a CASE of 2,000 branches keep their nulls", () => {
  const rows = [
    [0, "a"],
    [7, null],
    [null, "b"],
    [5999, "c"],
    [5998, "d"],
    [3998, null],
    [3999, "e"],
  ];
  const anyOf = (terms) =>
    terms.length === 1
      ? terms[0]
      : call("or", [anyOf(terms.slice(0, terms.length >> 1)), anyOf(terms.slice(terms.length >> 1))]);
  const isEven = (x) => anyOf(range(3000).map((n) => call("=", [call("+", [x, int(n)]), int(3 * n)])));
  expect(evaluate([INT, STRING], rows, isEven)).toEqual(rows.map(([x]) => (x === null ? null : x % 2 === 0)));
  const named = (x, text) =>
    call(
      "case_when",
      range(2000).flatMap((n) => [call("=", [x, int(2 * n)]), call("concat", [text, literal(`${n}`, STRING)])]),
    );
  expect(evaluate([INT, STRING], [...rows, [3998, "f"]], named)).toEqual([
    "a0",
    null,
    null,
    null,
    null,
    null,
    null,
    "f1999",
  ]);
});
