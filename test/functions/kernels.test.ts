import fc from "fast-check";
import { expect, test } from "vitest";
import { arrayOf, DATE, DOUBLE, decimalOf, INT, LONG, STRING, TIMESTAMP } from "#engine/core/data/types.js";
import { whole } from "#engine/core/data/whole.js";
import { literal } from "#engine/core/plan/expressions.js";
import { call, cast, explicitCast } from "#engine/expressions/functions/index.js";
import { XorShiftRandom } from "#engine/expressions/functions/random.js";
import { datePattern } from "#engine/expressions/functions/time/pattern.js";
import { zoneNamed } from "#engine/expressions/functions/time/zone.js";
import { evaluate } from "./evaluate.js";

const sample = (arbitrary, count = 3000) => fc.sample(arbitrary, { seed: 7, numRuns: count });
const applying =
  (name) =>
  (...args) =>
    call(name, args);

/** Values around the points at which the kernels change their method. */
const longs = fc.oneof(
  fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
  fc.bigInt(-(2n ** 53n), 2n ** 53n),
  fc.bigInt(-(2n ** 33n), 2n ** 33n),
  fc
    .tuple(fc.constantFrom(0n, 2n ** 31n, -(2n ** 31n), 2n ** 53n, -(2n ** 53n)), fc.bigInt(-3n, 3n))
    .map(([a, b]) => a + b),
);
const texts = (characters: string) =>
  fc.array(fc.constantFrom(...characters), { maxLength: 9 }).map((parts) => parts.join(""));

test.each([
  ["try_add", (a, b) => a + b],
  ["try_subtract", (a, b) => a - b],
  ["try_multiply", (a, b) => a * b],
  ["div", (a, b) => a / b],
  ["%", (a, b) => a % b],
  ["pmod", (a, b) => (a % b < 0n ? ((a % b) + b) % b : a % b)],
  ["&", (a, b) => a & b],
  ["^", (a, b) => a ^ b],
])("%s on longs agrees with BigInt", (name, reference) => {
  const pairs = sample(fc.tuple(longs, longs)).filter(([a, b]) => b !== 0n && a !== -(2n ** 63n));
  const expected = pairs
    .map(([a, b]) => reference(a, b))
    .map((exact) => (BigInt.asIntN(64, exact) === exact ? whole(exact) : null));
  expect(
    evaluate(
      [LONG, LONG],
      pairs.map((pair) => pair.map(whole)),
      applying(name),
    ),
  ).toEqual(expected);
});

const fits = (exact: bigint) => BigInt.asIntN(64, exact) === exact;
const factors = fc.oneof(longs, fc.bigInt(-(2n ** 31n), 2n ** 31n), fc.bigInt(-9n, 9n));
const divisors = fc.oneof(longs, fc.bigInt(1n, 2n ** 31n), fc.bigInt(1n, 99n), fc.constant(2n ** 31n - 1n));

test.each([
  ["%", (a, b) => a % b],
  ["pmod", (a, b) => (a % b < 0n ? ((a % b) + b) % b : a % b)],
  ["&", (a, b) => a & b],
  ["|", (a, b) => a | b],
  ["^", (a, b) => a ^ b],
])("%s of a product and what follows it agrees with BigInt", (name, reference) => {
  const shapes = [
    [(a, b) => a * b, (product) => product],
    [(a, b, c) => a * b + c, (product, c) => call("+", [product, c])],
    [(a, b, c) => c - a * b, (product, c) => call("-", [c, product])],
    [(a, b) => (a * b < 0n ? -a * b : a * b), (product) => call("abs", [product])],
  ];
  for (const [inner, build] of shapes) {
    const rows = sample(fc.tuple(factors, factors, longs, divisors), 8000).filter(
      ([a, b, c, d]) => d !== 0n && fits(a * b) && fits(inner(a, b, c)) && fits(reference(inner(a, b, c), d)),
    );
    const found = evaluate(
      [LONG, LONG, LONG, LONG],
      [...rows.map((row) => row.map(whole)), [null, 1, 1, 1], [1, 1, 1, null]],
      (a, b, c, d) => call(name, [build(call("*", [a, b]), c), d]),
    );
    expect(found).toEqual([...rows.map(([a, b, c, d]) => whole(reference(inner(a, b, c), d))), null, null]);
  }
});

test("a product that overflows, or a divisor of zero, fails on its way to a remainder too", () => {
  const remainder = (row) => evaluate([LONG, LONG, LONG], [row], (a, b, c) => call("%", [call("*", [a, b]), c]));
  expect(() => remainder([2 ** 32, 2 ** 31, 7])).toThrow("ARITHMETIC_OVERFLOW");
  expect(() => remainder([2, 3, 0])).toThrow("REMAINDER_BY_ZERO");
  expect(remainder([-(2 ** 32), 2 ** 31, 7])).toEqual([-1]);
});

test("a hash is the same whether it is stored, masked or part of another", () => {
  const rows = sample(fc.tuple(longs, texts("abé"))).map(([number, text]) => [whole(number), text]);
  const hashes = evaluate([LONG, STRING], rows, applying("xxhash64"));
  const hash = (...args) => call("xxhash64", args);
  expect(evaluate([LONG, STRING], rows, (a, b) => call("%", [hash(a, b), literal(1000, LONG)]))).toEqual(
    hashes.map((each) => Number(BigInt(each) % 1000n)),
  );
  const withHashes = rows.map(([number], row) => [number, hashes[row]]);
  expect(evaluate([LONG, STRING], rows, (a, b) => hash(a, hash(a, b)))).toEqual(
    evaluate([LONG, LONG], withHashes, hash),
  );
});

function halfUp(numerator: bigint, denominator: bigint) {
  const size = (value: bigint) => (value < 0n ? -value : value);
  const rounded = (2n * size(numerator) + size(denominator)) / (2n * size(denominator));
  return numerator < 0n === denominator < 0n ? rounded : -rounded;
}

test("decimal division is exact to the last place", () => {
  const pairs = sample(fc.tuple(longs, longs)).filter(([, b]) => b !== 0n);
  // decimal(20,2) / decimal(20,4) is decimal(38,16).
  const expected = pairs.map(([a, b]) => whole(halfUp(a * 10n ** 18n, b)));
  const rows = pairs.map((pair) => pair.map(whole));
  expect(evaluate([decimalOf(20, 2), decimalOf(20, 4)], rows, applying("/"))).toEqual(expected);
});

test.each([0, 1, 2, 5])("round(x, %i) rounds the printed digits", (places) => {
  const digits = sample(fc.oneof(fc.bigInt(-99_999n, 99_999n), fc.bigInt(-(10n ** 15n) + 1n, 10n ** 15n - 1n)));
  const rows = digits.map((unscaled) => [Number(`${unscaled}e-${places + 1}`)]);
  const expected = digits.map((unscaled) => Number(`${halfUp(unscaled, 10n)}e-${places}`));
  expect(evaluate([DOUBLE], rows, (x) => call("round", [x, literal(places, INT)]))).toEqual(expected);
});

test("longs print as BigInt prints them, and read back", () => {
  const values = sample(longs).map(whole);
  const rows = values.map((value) => [value]);
  expect(evaluate([LONG], rows, (x) => cast(x, STRING))).toEqual(values.map(String));
  expect(evaluate([LONG], rows, (x) => cast(cast(x, STRING), LONG))).toEqual(values);
});

test("doubles print with the digits that JavaScript gives them", () => {
  const random = new XorShiftRandom(7);
  const spread = Array.from({ length: 60_000 }, (_, n) => {
    const value = 10 ** (10 * random.nextDouble() - 3) * (n % 2 ? 1 : -1);
    return n % 3 === 0 ? Number(value.toPrecision(1 + (n % 17))) : value;
  });
  const edges = [0.001, 0.01, 0.1, 0.125, 0.5, 1, 10, 1024, 1e6, 1e7].flatMap((edge) =>
    [-3, -2, -1, 0, 1, 2, 3].map((steps) => edge * (1 + steps * 2 ** -53)),
  );
  const values = [...spread, ...edges].filter((value) => Math.abs(value) >= 1e-3 && Math.abs(value) < 1e7);
  const rows = values.map((value) => [value]);
  const printed = evaluate([DOUBLE], rows, (x) => cast(x, STRING));
  expect(values.filter((value, n) => printed[n] !== `${value}${Number.isInteger(value) ? ".0" : ""}`)).toEqual([]);
});

test("doubles and decimals survive a trip through text", () => {
  const doubles = sample(
    fc.oneof(
      fc.double(),
      fc.integer().map((cents) => cents / 100),
    ),
  );
  const throughText = (x) => explicitCast(cast(x, STRING), x.type);
  expect(
    evaluate(
      [DOUBLE],
      doubles.map((value) => [value]),
      throughText,
    ),
  ).toEqual(doubles);
  const unscaled = sample(longs).map(whole);
  for (const scale of [1, 9, 16, 38]) {
    expect(
      evaluate(
        [decimalOf(38, scale)],
        unscaled.map((value) => [value]),
        throughText,
      ),
    ).toEqual(unscaled);
  }
});

test("dates agree with Date", () => {
  const days = sample(fc.integer({ min: -719_162, max: 2_932_896 }));
  const printed = days.map((day) => new Date(day * 86_400_000).toISOString().slice(0, 10));
  expect(
    evaluate(
      [DATE],
      days.map((day) => [day]),
      (date) => cast(date, STRING),
    ),
  ).toEqual(printed);
  expect(
    evaluate(
      [STRING],
      printed.map((text) => [text]),
      (text) => cast(text, DATE),
    ),
  ).toEqual(days);
});

test.each(["America/Sao_Paulo", "Australia/Lord_Howe", "Asia/Kathmandu"])(
  "wall clocks in %s agree with Intl",
  (timeZone) => {
    const zone = zoneNamed(timeZone);
    const clock = new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short", timeStyle: "medium" });
    for (const seconds of sample(fc.integer({ min: 0, max: 2e9 }), 400)) {
      const local = zone.localSeconds(seconds * 1e6);
      expect(new Date(local * 1000).toISOString().slice(0, 19).replace("T", " ")).toBe(clock.format(seconds * 1000));
      expect(zone.localSeconds(zone.instant(local))).toBe(local);
    }
  },
);

test("LIKE agrees with a regular expression", () => {
  const rows = sample(fc.tuple(texts("aé😀"), texts("aé😀%%_")), 6000);
  const expected = rows.map(([text, pattern]) =>
    new RegExp(`^${pattern.replaceAll("%", ".*").replaceAll("_", ".")}$`, "u").test(text),
  );
  expect(evaluate([STRING, STRING], rows, applying("like"))).toEqual(expected);
});

test("searches in short and long text agree with String's", () => {
  const padded = fc.tuple(fc.constantFrom(0, 10, 15, 16, 17, 140), texts("abé"), fc.constantFrom(0, 140));
  const haystacks = padded.map(([before, text, after]) => "-".repeat(before) + text + "-".repeat(after));
  const rows = sample(
    fc.tuple(
      haystacks,
      texts("abé").map((text) => text.slice(0, 3) || "a"),
    ),
  );
  const each = (reference) => rows.map(([text, part]) => reference(text, part));
  expect(evaluate([STRING, STRING], rows, applying("instr"))).toEqual(each((text, part) => text.indexOf(part) + 1));
  expect(evaluate([STRING, STRING], rows, applying("split"))).toEqual(each((text, part) => text.split(part)));
  expect(evaluate([STRING, STRING], rows, applying("replace"))).toEqual(
    each((text, part) => text.replaceAll(part, "")),
  );
});

test("upper and lower agree with String's", () => {
  const rows = sample(fc.oneof(fc.string({ unit: "binary-ascii" }), texts("azAZ@[`{é"))).map((text) => [text]);
  expect(evaluate([STRING], rows, applying("upper"))).toEqual(rows.map(([text]) => text.toUpperCase()));
  expect(evaluate([STRING], rows, applying("lower"))).toEqual(rows.map(([text]) => text.toLowerCase()));
});

test("timestamps survive a trip through text", () => {
  const micros = sample(
    fc.oneof(
      fc.bigInt(-(2n ** 58n), 2n ** 58n),
      fc.integer().map((tenths) => BigInt(tenths) * 100_000n),
    ),
  ).map(whole);
  const zone = { timeZone: "+05:45" };
  const throughText = (x) => cast(cast(x, STRING, zone), TIMESTAMP, zone);
  expect(
    evaluate(
      [TIMESTAMP],
      micros.map((value) => [value]),
      throughText,
    ),
  ).toEqual(micros);
});

test.each([
  [-65, "yyy", "-065"],
  [-9192, "yy", "92"],
  [-9192, "yyyyy", "-09192"],
  [-9192, "yyyyyy", "-009192"],
])("the year %i prints through %s as on Spark", (year, pattern, printed) => {
  const micros = whole(BigInt(Date.UTC(year, 5, 1)) * 1000n);
  expect(evaluate([TIMESTAMP, STRING], [[micros, pattern]], applying("date_format"))).toEqual([printed]);
});

test.each(["M/d/yyyy", "yyyyMMddHHmm", "yMd", "yy-D H:m:s.SSSSSSSS", "yyyy年M月"])(
  "%s reads the same from bytes as from a string",
  (pattern) => {
    const [{ scan, parse }, zone] = [datePattern(pattern), zoneNamed("Asia/Kathmandu")];
    const field = fc.oneof(fc.nat(13).map(String), fc.stringMatching(/^0\d$/), fc.stringMatching(/^\d{0,9}$/));
    const pieces = pattern
      .match(/([a-z])\1*|./gi)
      .map((token) =>
        token === "yyyy" ? fc.constantFrom("2024", "1999", "24") : /[a-z]/i.test(token) ? field : fc.constant(token),
      );
    const results = sample(fc.tuple(...pieces).map((parts) => parts.join(""))).map((text) => {
      const bytes = Buffer.from(`1${text}1`);
      return [text, scan(bytes, 1, bytes.length - 2, zone)];
    });
    const scanned = results.filter(([, micros]) => micros !== null);
    expect(scanned.length).toBeGreaterThan(20);
    expect(scanned).toEqual(scanned.map(([text]) => [text, parse(text, zone)]));
  },
);

test("decimals of different scales add exactly", () => {
  const pairs = sample(fc.tuple(longs, longs));
  const rows = pairs.map((pair) => pair.map(whole));
  expect(evaluate([decimalOf(20, 1), decimalOf(20, 4)], rows, applying("-"))).toEqual(
    pairs.map(([a, b]) => whole(1000n * a - b)),
  );
});

test("sort_array sorts short and long arrays", () => {
  const arrays = sample(fc.array(fc.integer(), { maxLength: 60, size: "max" }), 300);
  const sorted = evaluate(
    [arrayOf(INT)],
    arrays.map((array) => [array]),
    applying("sort_array"),
  );
  expect(sorted).toEqual(arrays.map((array) => array.toSorted((a, b) => a - b)));
});

test("rand gives Spark's numbers", () => {
  const random = new XorShiftRandom(42);
  expect([random.nextDouble(), random.nextDouble()]).toEqual([0.619189370225301, 0.5096018842446481]);
});

test("text that would be misread is refused", () => {
  expect(() => evaluate([STRING], [["QUJDR"]], applying("unbase64"))).toThrow("CONVERSION_INVALID_INPUT");
  expect(() => evaluate([TIMESTAMP, STRING], [[0, ""]], applying("to_utc_timestamp"))).toThrow("INVALID_TIMEZONE");
  expect(() => evaluate([DOUBLE, STRING], [[1, "0%"]], applying("format_number"))).toThrow("UNSUPPORTED_FEATURE");
  expect(() => evaluate([arrayOf(INT), DOUBLE], [[[1], 1.5]], applying("element_at"))).toThrow("UNEXPECTED_INPUT_TYPE");
});

test("a value too large to hold is refused at once", () => {
  const rows = [["abc", 2_000_000_000]];
  expect(() => evaluate([STRING, INT], rows, applying("repeat"))).toThrow("VALUE_TOO_LARGE");
  expect(() => evaluate([STRING, INT], rows, applying("array_repeat"))).toThrow("COLLECTION_SIZE_LIMIT_EXCEEDED");
  expect(() => evaluate([LONG, LONG], [[0, 2 ** 50]], applying("sequence"))).toThrow("COLLECTION_SIZE_LIMIT_EXCEEDED");
});
