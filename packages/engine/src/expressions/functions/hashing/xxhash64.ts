/**
 * xxHash64. V8 turns BigInt arithmetic into plain machine instructions if it is cut to 64 bits, shifts by constants
 * and starts and ends in a typed array. A BigInt that is passed, returned or read from a DataView is allocated.
 */
import type { Bytes } from "../../../core/data/bytes.js";
import { layoutOf } from "../../../core/data/types.js";
import type { Vector } from "../../../core/data/vector.js";
import type { Value } from "../definition.js";
import { Values } from "../values.js";
import { type HashAlgorithm, hasherOf } from "./hasher.js";

const cells = BigUint64Array.of(
  0x9e3779b185ebca87n,
  0xc2b2ae3d27d4eb4fn,
  0x165667b19e3779f9n,
  0x85ebca77c2b2ae63n,
  0x27d4eb2f165667c5n,
  ...Array(6).fill(0n),
);
const halves = new Int32Array(cells.buffer);
const cellView = new DataView(cells.buffer);
// Even a constant is cheaper to load from a cell.
const PRIME_1 = 0;
const PRIME_2 = 1;
const PRIME_3 = 2;
const PRIME_4 = 3;
const PRIME_5 = 4;
const HASH = 5;
const INPUT = 6;
const LANES = 7;
const STRIPE_BYTES = 32;

/** One store of all eight bytes: a load that follows two stores of four has to wait for them. */
function loadInput(view: DataView, at: number): void {
  cellView.setFloat64(8 * INPUT, view.getFloat64(at, true), true);
}

function mixIntoLane(lane: number, view: DataView, at: number): void {
  loadInput(view, at);
  const sum = BigInt.asUintN(64, cells[lane] + cells[INPUT] * cells[PRIME_2]);
  cells[lane] = BigInt.asUintN(64, ((sum << 31n) | (sum >> 33n)) * cells[PRIME_1]);
}

function mixInput(): void {
  const scaled = BigInt.asUintN(64, cells[INPUT] * cells[PRIME_2]);
  const hash = BigInt.asUintN(64, cells[HASH] ^ (((scaled << 31n) | (scaled >> 33n)) * cells[PRIME_1]));
  cells[HASH] = BigInt.asUintN(64, ((hash << 27n) | (hash >> 37n)) * cells[PRIME_1] + cells[PRIME_4]);
}

function mixInt(word: number): void {
  const hash = BigInt.asUintN(64, cells[HASH] ^ (BigInt.asUintN(32, BigInt(word | 0)) * cells[PRIME_1]));
  cells[HASH] = BigInt.asUintN(64, ((hash << 23n) | (hash >> 41n)) * cells[PRIME_2] + cells[PRIME_3]);
}

function mixByte(byte: number): void {
  const hash = BigInt.asUintN(64, cells[HASH] ^ (BigInt(byte | 0) * cells[PRIME_5]));
  cells[HASH] = BigInt.asUintN(64, ((hash << 11n) | (hash >> 53n)) * cells[PRIME_1]);
}

/** Input of 32 bytes or more goes through four lanes first, which start from the seed in the hash's cell. */
function mixStripes(view: DataView, start: number, end: number): void {
  cells[LANES] = BigInt.asUintN(64, cells[HASH] + cells[PRIME_1] + cells[PRIME_2]);
  cells[LANES + 1] = BigInt.asUintN(64, cells[HASH] + cells[PRIME_2]);
  cells[LANES + 2] = cells[HASH];
  cells[LANES + 3] = BigInt.asUintN(64, cells[HASH] - cells[PRIME_1]);
  for (let at = start; at < end; at += STRIPE_BYTES) {
    mixIntoLane(LANES, view, at);
    mixIntoLane(LANES + 1, view, at + 8);
    mixIntoLane(LANES + 2, view, at + 16);
    mixIntoLane(LANES + 3, view, at + 24);
  }
  mergeLanes();
}

function mergeLanes(): void {
  const a = cells[LANES];
  const b = cells[LANES + 1];
  const c = cells[LANES + 2];
  const d = cells[LANES + 3];
  cells[HASH] = BigInt.asUintN(
    64,
    ((a << 1n) | (a >> 63n)) + ((b << 7n) | (b >> 57n)) + ((c << 12n) | (c >> 52n)) + ((d << 18n) | (d >> 46n)),
  );
  mergeLane(LANES);
  mergeLane(LANES + 1);
  mergeLane(LANES + 2);
  mergeLane(LANES + 3);
}

function mergeLane(lane: number): void {
  const scaled = BigInt.asUintN(64, cells[lane] * cells[PRIME_2]);
  const hash = BigInt.asUintN(64, cells[HASH] ^ (((scaled << 31n) | (scaled >> 33n)) * cells[PRIME_1]));
  cells[HASH] = BigInt.asUintN(64, hash * cells[PRIME_1] + cells[PRIME_4]);
}

function addLength(length: number): void {
  if (length < STRIPE_BYTES) cells[HASH] = BigInt.asUintN(64, cells[HASH] + cells[PRIME_5] + BigInt(length | 0));
  else cells[HASH] = BigInt.asUintN(64, cells[HASH] + BigInt(length | 0));
}

function finish(): void {
  const first = BigInt.asUintN(64, (cells[HASH] ^ (cells[HASH] >> 33n)) * cells[PRIME_2]);
  const second = BigInt.asUintN(64, (first ^ (first >> 29n)) * cells[PRIME_3]);
  cells[HASH] = BigInt.asUintN(64, second ^ (second >> 32n));
}

// These three take their seed from the hash's cell, and leave the hash there.

function hashInt(value: number): void {
  addLength(4);
  mixInt(value);
  finish();
}

function hashLong(low: number, high: number): void {
  addLength(8);
  cells[INPUT] = BigInt.asUintN(64, (BigInt(high | 0) << 32n) | BigInt.asUintN(32, BigInt(low | 0)));
  mixInput();
  finish();
}

function hashBytes({ view }: Bytes, start: number, length: number): void {
  const end = start + length;
  let at = end - (length & (STRIPE_BYTES - 1));
  if (at > start) mixStripes(view, start, at);
  addLength(length);
  for (; at + 8 <= end; at += 8) {
    loadInput(view, at);
    mixInput();
  }
  if (at + 4 <= end) mixInt(view.getInt32(at, true));
  for (at = end - (length & 3); at < end; at++) mixByte(view.getUint8(at));
  finish();
}

export const XXHASH64: HashAlgorithm<void> = { int: hashInt, long: hashLong, bytes: hashBytes };

export function seedXxhash(seed: number): void {
  cells[HASH] = BigInt.asUintN(64, BigInt(seed | 0));
}

/** The low and the high word of the hash so far. */
export const xxhashWords = halves.subarray(2 * HASH);

/** Puts the low and the high word of each value's hash in `into`. */
export function xxhashColumn(column: Vector, count: number, seed: number, into: Int32Array): void {
  const { type, words, doubles, nulls, bytes } = column;
  const layout = layoutOf(type);
  const [isText, isDouble] = [type.kind === "string" || type.kind === "binary", type.kind === "double"];
  const [values, hashAny] = [new Values(type, column), hasherOf(type, XXHASH64)];
  for (let row = 0; row < count; row++) {
    if (nulls[row] === 1) continue;
    seedXxhash(seed);
    // Zeros and NaNs have several forms, which hash as one.
    if (layout === "int64" || (isDouble && Math.abs(doubles[row]) > 0)) hashLong(words[2 * row], words[2 * row + 1]);
    else if (layout === "int32") hashInt(words[2 * row]);
    else if (isText) hashBytes(bytes, words[2 * row + 1], words[2 * row]);
    else hashAny(values.get(row) as Value);
    into[2 * row] = halves[2 * HASH];
    into[2 * row + 1] = halves[2 * HASH + 1];
  }
}
