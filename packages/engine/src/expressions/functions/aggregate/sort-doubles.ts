/** Sorts doubles by their bits, a byte at a time. On thousands of values that is several times faster than `sort()`. */

/** Below this, the tables cost more than they save. */
const LEAST_FOR_RADIX = 512;
const SIGN = 1 << 31;

const places = new Int32Array(256);
/** Kept for the lengths that come often. */
const spare = new Int32Array(2 * 50_000);

/** In the order of `sort()`: -0 before 0, and NaN last. */
export function sortDoubles(values: Float64Array): Float64Array {
  const { length } = values;
  if (length < LEAST_FOR_RADIX) return values.sort();
  const own = new Int32Array(values.buffer, values.byteOffset, 2 * length);
  // Turned into keys that compare as unsigned integers. Only the bytes in which some keys differ need a pass.
  let [lowChanges, highChanges] = [0, 0];
  for (let at = 0; at < length; at++) {
    if (Number.isNaN(values[at])) values[at] = Number.NaN;
    const flip = own[2 * at + 1] >> 31;
    own[2 * at] ^= flip;
    own[2 * at + 1] ^= flip | SIGN;
    lowChanges |= own[2 * at] ^ own[0];
    highChanges |= own[2 * at + 1] ^ own[1];
  }
  let from: Int32Array = own;
  let to: Int32Array = own.length <= spare.length ? spare : new Int32Array(own.length);
  for (let bit = 0; bit < 64; bit += 8) {
    if ((((bit < 32 ? lowChanges : highChanges) >>> bit) & 255) === 0) continue;
    distribute(from, to, own.length, bit >> 5, bit & 31);
    [from, to] = [to, from];
  }
  for (let at = 0; at < own.length; at += 2) {
    const flip = ~from[at + 1] >> 31;
    own[at] = from[at] ^ flip;
    own[at + 1] = from[at + 1] ^ (flip | SIGN);
  }
  return values;
}

/** Orders keys of two words by one byte, and keeps the order of those that share it. */
function distribute(from: Int32Array, to: Int32Array, end: number, word: number, shift: number): void {
  places.fill(0);
  for (let at = word; at < end; at += 2) places[(from[at] >>> shift) & 255] += 2;
  for (let byte = 0, next = 0; byte < 256; byte++) {
    const words = places[byte];
    places[byte] = next;
    next += words;
  }
  for (let at = 0; at < end; at += 2) {
    const byte = (from[at + word] >>> shift) & 255;
    const place = places[byte];
    places[byte] = place + 2;
    to[place] = from[at];
    to[place + 1] = from[at + 1];
  }
}
