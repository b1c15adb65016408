/** Sketches of distinct values that can be stored, and merged later. */

import { sparkError } from "../../../core/common/errors.js";
import { Slice } from "../../../core/data/bytes.js";
import { type Datum, setDatum } from "../../../core/data/datum.js";
import { BINARY, BOOLEAN, type DataType, INT, LONG, STRING } from "../../../core/data/types.js";
import type { Vector } from "../../../core/data/vector.js";
import { type Whole, whole } from "../../../core/data/whole.js";
import { literal } from "../../../core/plan/expressions.js";
import type { Sketch } from "../aggregate/buffers.js";
import { callOf, type Family, type Value } from "../definition.js";
import { coerce, constant, int, oneOf, type TypeClass, typed } from "../signature.js";
import { literalValue } from "../values.js";
import { readSketch, sketchBytes } from "./bytes.js";
import { couponOfBytes, couponOfLong } from "./coupons.js";
import { adoptingUnion, Coupons, type HllSketch, LEAST_LG_K, MOST_LG_K, union } from "./sketch.js";

const DEFAULT_LG_K = 12;
const FALSE = literal(false, BOOLEAN);

/** These functions cast no argument but a null. */
function exactly(...types: DataType[]): TypeClass {
  const choose = ({ kind }: DataType): DataType | undefined =>
    types.find((type) => kind === type.kind || kind === "null");
  return { ...oneOf(...types), choose };
}

function checkSameLgK(first: HllSketch, second: HllSketch, caller: string): void {
  if (first.lgK === second.lgK) return;
  const reason = `The sketches have different \`lgConfigK\` values: ${first.lgK} and ${second.lgK}.`;
  throw sparkError(
    "SparkRuntimeException",
    "HLL_UNION_DIFFERENT_LG_K",
    reason,
    `Pass true to \`${caller}\` to allow it.`,
  );
}

/** Reckoned in the 8-byte values of other sketches. */
function sizeOf(sketch: HllSketch): number {
  return (sketch instanceof Coupons ? sketch.slots : sketch.ranks).byteLength / 8;
}

class SketchOfValues implements Sketch {
  constructor(private sketch: HllSketch) {}

  get size(): number {
    return sizeOf(this.sketch);
  }

  add(value: Value): void {
    if (typeof value !== "object") this.sketch = this.sketch.add(couponOfLong(value as Whole));
    else if (value.length > 0) this.sketch = this.sketch.add(couponOfBytes(value));
  }

  merge(serialized: Slice): void {
    this.sketch = adoptingUnion(this.sketch, readSketch(serialized, "hll_sketch_agg"));
    if (!(this.sketch instanceof Coupons)) this.sketch.recount();
  }

  serialize(into: Vector, row: number): void {
    setDatum(into, row, this.result());
  }

  result(): Datum {
    return sketchBytes(this.sketch);
  }
}

class UnionOfSketches implements Sketch {
  /** The first input decides the precision. */
  private sketch: HllSketch | undefined;

  constructor(private readonly allowsDifferentLgK: boolean) {}

  get size(): number {
    return this.sketch ? sizeOf(this.sketch) : 0;
  }

  add(value: Value): void {
    this.take(value as Slice, union);
  }

  merge(serialized: Slice): void {
    if (serialized.length > 0) this.take(serialized, adoptingUnion);
  }

  serialize(into: Vector, row: number): void {
    setDatum(into, row, this.sketch ? this.result() : new Uint8Array());
  }

  result(): Datum {
    return sketchBytes(this.sketch ?? new Coupons(DEFAULT_LG_K));
  }

  private take(serialized: Slice, unite: typeof union): void {
    const source = readSketch(serialized, "hll_union_agg");
    this.sketch ??= new Coupons(source.lgK);
    if (!this.allowsDifferentLgK) checkSameLgK(this.sketch, source, "hll_union_agg");
    this.sketch = unite(this.sketch, source);
  }
}

export const hllSketches: Family = {
  hll_sketch_agg: {
    kind: "aggregate",
    usage: "x, lgConfigK?",
    about:
      "A sketch of the distinct values of an int, a long, a string or a binary, in Spark's bytes. It grows to 2^`lgConfigK` bytes (default 12; from 4 to 21).",
    resolve([x, given = int(DEFAULT_LG_K)], site) {
      const [value, precision] = coerce([x, given], [exactly(INT, LONG, STRING, BINARY), exactly(INT)], site);
      const lgK = site.constantValue(precision);
      if (lgK === undefined)
        throw sparkError("SparkRuntimeException", "HLL_K_MUST_BE_CONSTANT", "`lgConfigK` must be a constant.");
      if (!(Number(lgK) >= LEAST_LG_K && Number(lgK) <= MOST_LG_K)) {
        const reason = `\`lgConfigK\` must be from ${LEAST_LG_K} to ${MOST_LG_K}, and is ${lgK}.`;
        throw sparkError("SparkRuntimeException", "HLL_INVALID_LG_K", reason);
      }
      return callOf(site.name, [value, literal(lgK, INT)], BINARY, false);
    },
    print: ([x, lgK = DEFAULT_LG_K], style, name) => `${name}(${x}, ${lgK}${style === "plan" ? ", 0, 0" : ""})`,
    buffer: ({ args: [value, lgK] }) => ({
      kind: "sketch",
      value,
      create: () => new SketchOfValues(new Coupons(Number(literalValue(lgK)))),
    }),
  },
  hll_union_agg: {
    kind: "aggregate",
    usage: "sketch, allowDifferentLgConfigK?",
    about: "One sketch of all that the group's sketches have seen.",
    resolve([sketch, allow = FALSE], site) {
      const args = coerce([sketch, allow], [exactly(BINARY), exactly(BOOLEAN)], site);
      return callOf(site.name, [args[0], literal(constant(args, 1, site), BOOLEAN)], BINARY, false);
    },
    print: ([sketch, allow = false], style, name) => `${name}(${sketch}, ${allow}${style === "plan" ? ", 0, 0" : ""})`,
    buffer: ({ args: [value, allow] }) => ({
      kind: "sketch",
      value,
      create: () => new UnionOfSketches(literalValue(allow) === true),
    }),
  },
  hll_union: {
    usage: "first, second, allowDifferentLgConfigK?",
    about: "One sketch of all that the two have seen.",
    resolve: typed([exactly(BINARY), exactly(BINARY), exactly(BOOLEAN)], BINARY, { defaults: [FALSE] }),
    print: ([first, second, allow = false], _, name) => `${name}(${first}, ${second}, ${allow})`,
    kernel: () => (left: Slice, right: Slice, allowsDifferentLgK: boolean) => {
      const [first, second] = [readSketch(left, "hll_union"), readSketch(right, "hll_union")];
      if (!allowsDifferentLgK) checkSameLgK(first, second, "hll_union");
      const empty: HllSketch = new Coupons(Math.min(first.lgK, second.lgK));
      return Slice.of(sketchBytes([first, second].reduce(adoptingUnion, empty)));
    },
  },
  hll_sketch_estimate: {
    usage: "sketch",
    about: "The number of distinct values that a sketch has seen, by its estimate.",
    resolve: typed([exactly(BINARY)], LONG),
    kernel: () => (sketch: Slice) => whole(BigInt(Math.round(readSketch(sketch, "hll_sketch_estimate").estimate))),
  },
};
