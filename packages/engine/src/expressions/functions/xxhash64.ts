/**
 * xxHash64. V8 turns BigInt arithmetic into plain machine instructions if it is cut to 64 bits, shifts by constants
 * and starts and ends in a typed array. A BigInt that is passed, returned or read from a DataView is allocated.
 */
import type { Bytes } from "../../core/data/bytes.js";
import { layoutOf } from "../../core/data/types.js";
import type { Vector } from "../../core/data/vector.js";
import { fromWords, highWord, lowWord, type Whole } from "../../core/data/whole.js";
import type { Value } from "./definition.js";
import { type HashAlgorithm, hasherOf } from "./hasher.js";
import { Values } from "./values.js";

const PRIME_1 = 0x9e3779b185ebca87n;
const PRIME_2 = 0xc2b2ae3d27d4eb4fn;
const PRIME_3 = 0x165667b19e3779f9n;
const PRIME_4 = 0x85ebca77c2b2ae63n;
const PRIME_5 = 0x27d4eb2f165667c5n;

const cells = new BigUint64Array(6);
const halves = new Int32Array(cells.buffer);
const cellView = new DataView(cells.buffer);
const HASH = 0;
const INPUT = 1;
const LANES = 2;
const STRIPE_BYTES = 32;

function load(cell: number, low: number, high: number): void {
  halves[2 * cell] = low;
  halves[2 * cell + 1] = high;
}

/** One store of all eight bytes: a load that follows two stores of four has to wait for them. */
function loadInput(view: DataView, at: number): void {
  cellView.setFloat64(8 * INPUT, view.getFloat64(at, true), true);
}

function mixIntoLane(lane: number, view: DataView, at: number): void {
  loadInput(view, at);
  const sum = BigInt.asUintN(64, cells[lane] + cells[INPUT] * PRIME_2);
  cells[lane] = BigInt.asUintN(64, ((sum << 31n) | (sum >> 33n)) * PRIME_1);
}

function mixIntoHash(cell: number): void {
  const scaled = BigInt.asUintN(64, cells[cell] * PRIME_2);
  cells[HASH] = BigInt.asUintN(64, cells[HASH] ^ (((scaled << 31n) | (scaled >> 33n)) * PRIME_1));
}

function mixInput(): void {
  mixIntoHash(INPUT);
  const hash = cells[HASH];
  cells[HASH] = BigInt.asUintN(64, ((hash << 27n) | (hash >> 37n)) * PRIME_1 + PRIME_4);
}

function mixInt(word: number): void {
  const hash = BigInt.asUintN(64, cells[HASH] ^ (BigInt.asUintN(32, BigInt(word | 0)) * PRIME_1));
  cells[HASH] = BigInt.asUintN(64, ((hash << 23n) | (hash >> 41n)) * PRIME_2 + PRIME_3);
}

function mixByte(byte: number): void {
  const hash = BigInt.asUintN(64, cells[HASH] ^ (BigInt(byte | 0) * PRIME_5));
  cells[HASH] = BigInt.asUintN(64, ((hash << 11n) | (hash >> 53n)) * PRIME_1);
}

/** Input of 32 bytes or more goes through four lanes first, which start from the seed in the hash's cell. */
function mixStripes(view: DataView, start: number, end: number): void {
  cells[LANES] = BigInt.asUintN(64, cells[HASH] + PRIME_1 + PRIME_2);
  cells[LANES + 1] = BigInt.asUintN(64, cells[HASH] + PRIME_2);
  cells[LANES + 2] = cells[HASH];
  cells[LANES + 3] = BigInt.asUintN(64, cells[HASH] - PRIME_1);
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
  /* unroll */ for (let lane = LANES; lane < LANES + 4; lane++) {
    mixIntoHash(lane);
    cells[HASH] = BigInt.asUintN(64, cells[HASH] * PRIME_1 + PRIME_4);
  }
}

function begin(seed: Whole): void {
  if (typeof seed === "bigint") cells[HASH] = seed;
  else load(HASH, lowWord(seed), highWord(seed));
}

function addLength(length: number): void {
  if (length < STRIPE_BYTES) cells[HASH] = BigInt.asUintN(64, cells[HASH] + PRIME_5);
  cells[HASH] = BigInt.asUintN(64, cells[HASH] + BigInt(length | 0));
}

function finish(): void {
  const first = BigInt.asUintN(64, (cells[HASH] ^ (cells[HASH] >> 33n)) * PRIME_2);
  const second = BigInt.asUintN(64, (first ^ (first >> 29n)) * PRIME_3);
  cells[HASH] = BigInt.asUintN(64, second ^ (second >> 32n));
}

// These three leave the hash in its cell.

function hashInt(value: number, seed: Whole): void {
  begin(seed);
  addLength(4);
  mixInt(value);
  finish();
}

function hashLong(low: number, high: number, seed: Whole): void {
  begin(seed);
  addLength(8);
  load(INPUT, low, high);
  mixInput();
  finish();
}

function hashBytes({ view }: Bytes, start: number, length: number, seed: Whole): void {
  const end = start + length;
  let at = end - (length % STRIPE_BYTES);
  begin(seed);
  if (at > start) mixStripes(view, start, at);
  addLength(length);
  for (; at + 8 <= end; at += 8) {
    loadInput(view, at);
    mixInput();
  }
  for (; at + 4 <= end; at += 4) mixInt(view.getInt32(at, true));
  for (; at < end; at++) mixByte(view.getUint8(at));
  finish();
}

function latest(): Whole {
  return fromWords(halves[2 * HASH], halves[2 * HASH + 1]);
}

export const XXHASH64: HashAlgorithm<Whole> = {
  int(value, seed) {
    hashInt(value, seed);
    return latest();
  },
  long(low, high, seed) {
    hashLong(low, high, seed);
    return latest();
  },
  bytes(bytes, start, length, seed) {
    hashBytes(bytes, start, length, seed);
    return latest();
  },
};

/** Puts the low and the high word of each value's hash in `into`. For the common types it makes no BigInt. */
export function xxhashColumn(column: Vector, count: number, seed: number, into: Int32Array): void {
  const { type, words, doubles, nulls, bytes } = column;
  const layout = layoutOf(type);
  const [isText, isDouble] = [type.kind === "string" || type.kind === "binary", type.kind === "double"];
  const [values, hashAny] = [new Values(type, column), hasherOf(type, XXHASH64)];
  for (let row = 0; row < count; row++) {
    if (nulls[row] === 1) continue;
    // Zeros and NaNs have several forms, which hash as one.
    if (layout === "int64" || (isDouble && Math.abs(doubles[row]) > 0))
      hashLong(words[2 * row], words[2 * row + 1], seed);
    else if (layout === "int32") hashInt(words[2 * row], seed);
    else if (isText) hashBytes(bytes, words[2 * row + 1], words[2 * row], seed);
    else begin(hashAny(values.get(row) as Value, seed));
    into[2 * row] = halves[2 * HASH];
    into[2 * row + 1] = halves[2 * HASH + 1];
  }
}
