/** xxHash64. V8 turns BigInt arithmetic that is cut to 64 bits into plain machine instructions. */
import type { Bytes } from "../data/bytes.js";
import type { HashAlgorithm } from "./hasher.js";

const PRIME_1 = 0x9e3779b185ebca87n;
const PRIME_2 = 0xc2b2ae3d27d4eb4fn;
const PRIME_3 = 0x165667b19e3779f9n;
const PRIME_4 = 0x85ebca77c2b2ae63n;
const PRIME_5 = 0x27d4eb2f165667c5n;

/** Hashes live in typed arrays, which hold them unboxed. Reading a DataView's BigInt would allocate one. */
const cells = new BigUint64Array(6);
const halves = new Uint32Array(cells.buffer);
const HASH = 0;
const INPUT = 1;
const LANES = 2;

function rotate(cell: number, bits: number): void {
  const [low, high] = [halves[2 * cell], halves[2 * cell + 1]];
  halves[2 * cell] = (low << bits) | (high >>> (32 - bits));
  halves[2 * cell + 1] = (high << bits) | (low >>> (32 - bits));
}

function load(low: number, high: number): void {
  halves[2 * INPUT] = low;
  halves[2 * INPUT + 1] = high;
}

function scramble(cell: number): void {
  cells[cell] = BigInt.asUintN(64, cells[cell] * PRIME_2);
  rotate(cell, 31);
  cells[cell] = BigInt.asUintN(64, cells[cell] * PRIME_1);
}

function mixLong(low: number, high: number): void {
  load(low, high);
  scramble(INPUT);
  cells[HASH] ^= cells[INPUT];
  rotate(HASH, 27);
  cells[HASH] = BigInt.asUintN(64, cells[HASH] * PRIME_1 + PRIME_4);
}

function mixInt(word: number): void {
  load(word, 0);
  cells[HASH] = BigInt.asUintN(64, cells[HASH] ^ (cells[INPUT] * PRIME_1));
  rotate(HASH, 23);
  cells[HASH] = BigInt.asUintN(64, cells[HASH] * PRIME_2 + PRIME_3);
}

function begin(seed: bigint, length: number): void {
  load(length, 0);
  cells[HASH] = BigInt.asUintN(64, seed + PRIME_5 + cells[INPUT]);
}

function finish(): bigint {
  halves[0] ^= halves[1] >>> 1;
  cells[HASH] = BigInt.asUintN(64, cells[HASH] * PRIME_2);
  halves[0] ^= (halves[0] >>> 29) | (halves[1] << 3);
  halves[1] ^= halves[1] >>> 29;
  cells[HASH] = BigInt.asUintN(64, cells[HASH] * PRIME_3);
  halves[0] ^= halves[1];
  return BigInt.asIntN(64, cells[HASH]);
}

/** Input of 32 bytes or more goes through four lanes first. Returns where the rest begins. */
function mixStripes(view: DataView, start: number, length: number, seed: bigint): number {
  cells.set([seed + PRIME_1 + PRIME_2, seed + PRIME_2, seed, seed - PRIME_1], LANES);
  const end = start + length - (length % 32);
  for (let at = start; at < end; at += 8) {
    const lane = LANES + (((at - start) >> 3) & 3);
    load(view.getInt32(at, true), view.getInt32(at + 4, true));
    cells[lane] = BigInt.asUintN(64, cells[lane] + cells[INPUT] * PRIME_2);
    rotate(lane, 31);
    cells[lane] = BigInt.asUintN(64, cells[lane] * PRIME_1);
  }
  cells[HASH] = 0n;
  for (const [lane, bits] of [1, 7, 12, 18].entries()) {
    cells[INPUT] = cells[LANES + lane];
    rotate(INPUT, bits);
    cells[HASH] = BigInt.asUintN(64, cells[HASH] + cells[INPUT]);
  }
  for (let lane = LANES; lane < LANES + 4; lane++) {
    scramble(lane);
    cells[HASH] = BigInt.asUintN(64, (cells[HASH] ^ cells[lane]) * PRIME_1 + PRIME_4);
  }
  cells[HASH] += BigInt(length);
  return end;
}

export const XXHASH64: HashAlgorithm<bigint> = {
  int(value, seed) {
    begin(seed, 4);
    mixInt(value);
    return finish();
  },
  long(low, high, seed) {
    begin(seed, 8);
    mixLong(low, high);
    return finish();
  },
  bytes({ view }: Bytes, start, length, seed) {
    const end = start + length;
    let at = start;
    if (length >= 32) at = mixStripes(view, start, length, seed);
    else begin(seed, length);
    for (; at + 8 <= end; at += 8) mixLong(view.getInt32(at, true), view.getInt32(at + 4, true));
    for (; at + 4 <= end; at += 4) mixInt(view.getInt32(at, true));
    for (; at < end; at++) {
      load(view.getUint8(at), 0);
      cells[HASH] = BigInt.asUintN(64, cells[HASH] ^ (cells[INPUT] * PRIME_5));
      rotate(HASH, 11);
      cells[HASH] = BigInt.asUintN(64, cells[HASH] * PRIME_1);
    }
    return finish();
  },
};
