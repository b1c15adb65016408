import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { BINARY, DOUBLE, INT, STRING, TIMESTAMP } from "#engine/core/data/types.js";
import { literal } from "#engine/core/plan/expressions.js";
import { sortDoubles } from "#engine/expressions/functions/aggregate/sort-doubles.js";
import { call, cast } from "#engine/expressions/functions/index.js";
import { evaluate } from "./evaluate.js";

const sample = (arbitrary, count = 3000) => fc.sample(arbitrary, { seed: 7, numRuns: count });
const each = (type, values, build) =>
  evaluate(
    [type],
    values.map((value) => [value]),
    build,
  );
const buffers = sample(fc.uint8Array({ maxLength: 130, size: "max" }), 500).map((bytes) => Buffer.from(bytes));

test.each([
  ["md5", (bytes) => createHash("md5").update(bytes).digest("hex")],
  ["hex", (bytes) => bytes.toString("hex").toUpperCase()],
  ["base64", (bytes) => bytes.toString("base64").replace(/.{76}(?=.)/g, "$&\r\n")],
])("%s agrees with Node's", (name, reference) => {
  expect(each(BINARY, buffers, (x) => call(name, [x]))).toEqual(buffers.map(reference));
});

test.each(["hex", "base64"])("un%s gives the bytes back", (name) => {
  const decoded = each(BINARY, buffers, (x) => call(`un${name}`, [call(name, [x])]));
  expect(decoded.map((bytes) => Buffer.from(bytes))).toEqual(buffers);
});

test("format_number rounds the binary value, and groups as Intl does", () => {
  const values = sample(fc.integer({ min: -2e9, max: 2e9 })).map((n) => n / 1000);
  const untied = values.filter((value) => !Number.isInteger(value * 8));
  expect(each(DOUBLE, untied, (x) => call("format_number", [x, literal(2, INT)]))).toEqual(
    untied.map((value) => Number(value.toFixed(2)).toLocaleString("en-US", { minimumFractionDigits: 2 })),
  );
});

test("doubles with an exponent print and read as JavaScript's do", () => {
  const values = sample(
    fc.tuple(fc.double({ min: 1, max: 9.9, noNaN: true }), fc.integer({ min: 7, max: 16 }), fc.nat(16)),
  ).map(([digits, exponent, places]) => Number(`${digits.toFixed(places)}e${exponent}`));
  const texts = values.map((value) =>
    value
      .toExponential()
      .replace(/^\d(?=e)/, "$&.0")
      .replace("e+", "E"),
  );
  expect(each(DOUBLE, values, (x) => cast(x, STRING))).toEqual(texts);
  const written = [...texts, ...texts.map((text) => text.replace("E", "e-"))];
  expect(each(STRING, written, (x) => cast(x, DOUBLE))).toEqual(written.map(Number));
});

test("a day that was printed before is printed the same, whatever day shares its slot", () => {
  const days = sample(fc.tuple(fc.nat(300), fc.integer({ min: -2, max: 2 })), 6000).map(
    ([day, lap]) => day + lap * 2 ** 14,
  );
  const millis = days.map((day, at) => day * 86_400_000 + at * 1000);
  const printed = each(
    TIMESTAMP,
    millis.map((time) => time * 1000),
    (x) => call("date_format", [x, literal("yyyy-MM-dd'T'HH:mm:ss", STRING)], { timeZone: "UTC" }),
  );
  expect(printed).toEqual(millis.map((time) => new Date(time).toISOString().slice(0, 19)));
});

test.each([
  ["any doubles", fc.oneof(fc.double(), fc.constantFrom(0, -0, Number.NaN, Infinity, -Infinity))],
  ["small whole numbers", fc.nat(99)],
  ["one value", fc.constant(-1.5)],
])("the radix sort of %s agrees with sort()", (_, arbitrary) => {
  const values = Float64Array.from(sample(arbitrary));
  expect([...sortDoubles(values.slice())]).toEqual([...values.sort()]);
});
