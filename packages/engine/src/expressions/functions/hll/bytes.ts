/**
 * A sketch as DataSketches stores it. Eight bytes come first: the header's length in words, the version, the family,
 * lgK, the logarithm of the slots, flags, a list's count or the least rank, and the form.
 */
import { leftOut, sparkError } from "../../../core/common/errors.js";
import type { Slice } from "../../../core/data/bytes.js";
import { Coupons, type HllSketch, LEAST_LG_K, LIST_SLOTS, MOST_LG_K, Registers } from "./sketch.js";

const [LIST, SET, REGISTERS] = [0, 1, 2];
const HEADER_WORDS = [2, 3, 10];
const [VERSION, FAMILY] = [1, 7];
const [EMPTY, COMPACT, MERGED] = [4, 8, 16];
const BYTE_REGISTERS = 2;

export function sketchBytes(sketch: HllSketch): Buffer {
  const form = sketch instanceof Registers ? REGISTERS : sketch.isList ? LIST : SET;
  const body = sketch instanceof Registers ? sketch.ranks : new Uint8Array(sketch.slots.buffer);
  const bytes = Buffer.alloc(4 * HEADER_WORDS[form] + body.length);
  bytes.set([HEADER_WORDS[form], VERSION, FAMILY, sketch.lgK, 0, 0, 0, form | (BYTE_REGISTERS << 2)]);
  bytes.set(body, 4 * HEADER_WORDS[form]);
  if (sketch instanceof Registers) {
    sketch.recount();
    bytes.set([sketch.isMerged ? MERGED : 0, sketch.leastRank], 5);
    for (const [at, value] of [sketch.history, ...sketch.sums].entries()) bytes.writeDoubleLE(value, 8 + 8 * at);
    bytes.writeInt32LE(sketch.atLeastRank, 32);
  } else {
    bytes.set([Math.log2(sketch.slots.length), sketch.count === 0 ? EMPTY : 0], 4);
    if (form === LIST) bytes[6] = sketch.count;
    else bytes.writeInt32LE(sketch.count, 8);
  }
  return bytes;
}

export function readSketch({ bytes: { u8 }, start, length }: Slice, caller: string): HllSketch {
  const bytes = u8.subarray(start, start + length);
  const [words, version, family, lgK, lgSlots, flags, , mode] = bytes;
  const form = mode & 3;
  const body = bytes.subarray(4 * words);
  const check = (isValid: boolean): void => {
    if (isValid) return;
    const reason = `Invalid call to \`${caller}\`: it takes only sketches, such as \`hll_sketch_agg\` gives.`;
    throw sparkError("SparkRuntimeException", "HLL_INVALID_INPUT_SKETCH_BUFFER", reason);
  };
  check(words === HEADER_WORDS[form] && length >= 4 * words && version === VERSION && family === FAMILY);
  check(lgK >= LEAST_LG_K && lgK <= MOST_LG_K);
  if (form === REGISTERS) {
    if (mode >>> 2 < BYTE_REGISTERS) throw leftOut("A sketch from another system, with registers of 4 or 6 bits");
    check(body.length >= 2 ** lgK);
    const sketch = new Registers(lgK, new Uint8Array(body.subarray(0, 2 ** lgK)));
    [sketch.history, sketch.sums[0], sketch.sums[1]] = [8, 16, 24].map((at) => bytes.readDoubleLE(at));
    sketch.isMerged = (flags & MERGED) !== 0;
    sketch.leastRank = bytes[6];
    sketch.atLeastRank = bytes.readInt32LE(32);
    return sketch;
  }
  const count = form === LIST ? bytes[6] : bytes.readInt32LE(8);
  const isPacked = form === LIST || (flags & COMPACT) !== 0;
  const stored = isPacked ? count : 2 ** lgSlots;
  check(stored >= 0 && body.length >= 4 * stored);
  const coupons = new Coupons(lgK, new Int32Array(new Uint8Array(body.subarray(0, 4 * stored)).buffer));
  if (isPacked) return coupons.addTo(new Coupons(lgK));
  coupons.count = coupons.slots.reduce((sum, coupon) => sum + Number(coupon !== 0), 0);
  check(coupons.count === count && stored > LIST_SLOTS && 4 * count <= 3 * stored);
  return coupons;
}
