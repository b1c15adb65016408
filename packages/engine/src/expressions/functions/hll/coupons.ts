/** A value's coupon: what a sketch keeps of its 128-bit MurmurHash3. */
import type { Slice } from "../../../core/data/bytes.js";

export const ADDRESS_BITS = 26;
export const ADDRESS_MASK = 2 ** ADDRESS_BITS - 1;
const SEED = 9001n;
const BLOCK = 16;
const C1 = 0x87c37b91114253d5n;
const C2 = 0x4cf5ad432745937fn;

/** The two halves of the hash. Bigints that go straight into such an array are compiled to machine words. */
const state = new BigUint64Array(2);
const words = new Uint32Array(state.buffer);
const block = new BigUint64Array(2);
const blockBytes = new Uint8Array(block.buffer);

const times = (a: bigint, b: bigint): bigint => BigInt.asUintN(64, a * b);

function scramble(): void {
  const first = times(block[0], C1);
  const second = times(block[1], C2);
  block[0] = times((first << 31n) | (first >> 33n), C2);
  block[1] = times((second << 33n) | (second >> 31n), C1);
}

function avalanche(half: number): void {
  state[half] = times(state[half] ^ (state[half] >> 33n), 0xff51afd7ed558ccdn);
  state[half] = times(state[half] ^ (state[half] >> 33n), 0xc4ceb9fe1a85ec53n);
  state[half] ^= state[half] >> 33n;
}

/** Takes in `block` as the last one, padded with zeros. The first half gives an address, and the second a rank. */
function finish(length: number): number {
  scramble();
  state[0] ^= block[0] ^ BigInt(length);
  state[1] ^= block[1] ^ BigInt(length);
  state[0] += state[1];
  state[1] += state[0];
  avalanche(0);
  avalanche(1);
  state[0] += state[1];
  state[1] += state[0];
  const zeros = words[3] === 0 ? 32 + Math.clz32(words[2]) : Math.clz32(words[3]);
  return ((Math.min(zeros, 62) + 1) << ADDRESS_BITS) | (words[0] & ADDRESS_MASK);
}

export function couponOfLong(value: number | bigint): number {
  state[0] = state[1] = SEED;
  block[0] = BigInt(value);
  block[1] = 0n;
  return finish(8);
}

export function couponOfBytes({ bytes: { u8 }, start, length }: Slice): number {
  state[0] = state[1] = SEED;
  for (let done = 0; ; done += BLOCK) {
    for (let at = 0; at < BLOCK; at++) blockBytes[at] = done + at < length ? u8[start + done + at] : 0;
    if (done + BLOCK > length) return finish(length);
    scramble();
    state[0] ^= block[0];
    state[0] = (((state[0] << 27n) | (state[0] >> 37n)) + state[1]) * 5n + 0x52dce729n;
    state[1] ^= block[1];
    state[1] = (((state[1] << 31n) | (state[1] >> 33n)) + state[0]) * 5n + 0x38495ab5n;
  }
}
