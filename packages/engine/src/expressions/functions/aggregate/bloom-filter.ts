/** The Bloom filters that the optimizer adds to joins. They set Spark's bits, and so let the same rows through. */

import type { Slice } from "../../../core/data/bytes.js";
import { setDatum } from "../../../core/data/datum.js";
import { highWord, lowWord, type Whole } from "../../../core/data/whole.js";
import type { Family } from "../definition.js";
import { MURMUR3 } from "../hashing/murmur3.js";
import { residueNear } from "../longs.js";
import { unnamed } from "../scalar/optimizer.js";
import { literalValue, viewOf } from "../values.js";
import type { Sketch } from "./buffers.js";

/** A filter is its number of hash functions, in a word, and then its bits. */
const HEADER_BYTES = 4;
const STRIDE = 2 ** 31 - 1;

/** Visits an item's bits, until `visit` says no. */
function everyBit(item: Whole, hashes: number, bits: number, visit: (byte: number, mask: number) => boolean): boolean {
  const first = MURMUR3.long(lowWord(item), highWord(item), 0);
  const step = MURMUR3.long(lowWord(item), highWord(item), first);
  for (let turn = 1; turn <= hashes; turn++) {
    const rough = first * STRIDE + turn * step;
    const low = (Math.imul(first, STRIDE) + Math.imul(turn, step)) | 0;
    const bit = residueNear(Math.abs(rough), low ^ (0 - Number(rough < 0)), bits);
    if (!visit(HEADER_BYTES + (bit >> 3), 1 << (bit & 7))) return false;
  }
  return true;
}

function emptyFilter(items: number, wantedBits: number): Sketch {
  const words = Math.ceil(wantedBits / 64);
  const hashes = Math.max(1, Math.round((wantedBits / items) * Math.LN2));
  const bytes = Buffer.alloc(HEADER_BYTES + 8 * words);
  bytes.writeInt32LE(hashes);
  const set = (byte: number, mask: number): boolean => {
    bytes[byte] |= mask;
    return true;
  };
  return {
    size: words,
    add: (item) => void everyBit(item as Whole, hashes, 64 * words, set),
    merge(other) {
      const theirs = viewOf(other);
      for (let at = HEADER_BYTES; at < bytes.length; at++) bytes[at] |= theirs[at];
    },
    serialize: (into, row) => setDatum(into, row, bytes),
    result: () => bytes,
  };
}

export const bloomFilters: Family = {
  bloom_filter_agg: {
    kind: "aggregate",
    usage: "hash, items, bits",
    resolve: unnamed.resolve,
    print: (args, _, name) => `${name}(${args.join(", ")}, 0, 0)`,
    buffer({ args: [value, ...sizes] }) {
      const [items, bits] = sizes.map((size) => literalValue(size) as number);
      return { kind: "sketch", value, create: () => emptyFilter(items, bits) };
    },
  },
  might_contain: {
    ...unnamed,
    kernel() {
      let filter: Slice;
      const isSet = (byte: number, mask: number): boolean => (filter.bytes.u8[filter.start + byte] & mask) !== 0;
      return (given: Slice, item: Whole) => {
        filter = given;
        return everyBit(item, given.bytes.view.getInt32(given.start, true), 8 * (given.length - HEADER_BYTES), isSet);
      };
    },
  },
};
