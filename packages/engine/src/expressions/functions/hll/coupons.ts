/** A value's coupon: what a sketch keeps of its 128-bit MurmurHash3. */

import type { Slice } from "../../../core/data/bytes.js";
import { highWord, lowWord, type Whole } from "../../../core/data/whole.js";

export const ADDRESS_BITS = 26;
export const ADDRESS_MASK = 2 ** ADDRESS_BITS - 1;
const SEED = 9001n;
const BLOCK = 16;
const C1 = 0x87c37b91114253d5n;
const C2 = 0x4cf5ad432745937fn;

/** The two halves of the hash. As in xxhash64.ts, bigints that are cut to 64 bits and stay in arrays are machine words. */
const state = new BigUint64Array(2);
const words = new Uint32Array(state.buffer);
const block = new BigUint64Array(2);
const blockBytes = new Uint8Array(block.buffer);

function scramble(): void {
  const first = BigInt.asUintN(64, block[0] * C1);
  const second = BigInt.asUintN(64, block[1] * C2);
  block[0] = BigInt.asUintN(64, ((first << 31n) | (first >> 33n)) * C2);
  block[1] = BigInt.asUintN(64, ((second << 33n) | (second >> 31n)) * C1);
}

function avalanche(half: number): void {
  const first = BigInt.asUintN(64, (state[half] ^ (state[half] >> 33n)) * 0xff51afd7ed558ccdn);
  const second = BigInt.asUintN(64, (first ^ (first >> 33n)) * 0xc4ceb9fe1a85ec53n);
  state[half] = BigInt.asUintN(64, second ^ (second >> 33n));
}

/** Takes in `block` as the last one, padded with zeros. The first half gives an address, and the second a rank. */
function finish(length: number): number {
  scramble();
  const second = BigInt.asUintN(64, state[1] ^ (block[1] ^ BigInt(length | 0)));
  const first = BigInt.asUintN(64, (state[0] ^ (block[0] ^ BigInt(length | 0))) + second);
  state[0] = first;
  state[1] = BigInt.asUintN(64, first + second);
  avalanche(0);
  avalanche(1);
  state[0] = BigInt.asUintN(64, state[0] + state[1]);
  state[1] = BigInt.asUintN(64, state[1] + state[0]);
  const zeros = words[3] === 0 ? 32 + Math.clz32(words[2]) : Math.clz32(words[3]);
  return ((Math.min(zeros, 62) + 1) << ADDRESS_BITS) | (words[0] & ADDRESS_MASK);
}

export function couponOfLong(value: Whole): number {
  state[0] = state[1] = SEED;
  block[0] = BigInt.asUintN(64, (BigInt(highWord(value) | 0) << 32n) | BigInt.asUintN(32, BigInt(lowWord(value) | 0)));
  block[1] = 0n;
  return finish(8);
}

export function couponOfBytes({ bytes: { u8 }, start, length }: Slice): number {
  state[0] = state[1] = SEED;
  for (let done = 0; ; done += BLOCK) {
    for (let at = 0; at < BLOCK; at++) blockBytes[at] = done + at < length ? u8[start + done + at] : 0;
    if (done + BLOCK > length) return finish(length);
    scramble();
    state[0] = BigInt.asUintN(64, state[0] ^ block[0]);
    state[0] = BigInt.asUintN(64, (((state[0] << 27n) | (state[0] >> 37n)) + state[1]) * 5n + 0x52dce729n);
    state[1] = BigInt.asUintN(64, state[1] ^ block[1]);
    state[1] = BigInt.asUintN(64, (((state[1] << 31n) | (state[1] >> 33n)) + state[0]) * 5n + 0x38495ab5n);
  }
}
