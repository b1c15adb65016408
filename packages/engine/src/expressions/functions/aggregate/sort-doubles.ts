/** Sorts doubles by their bits, eleven at a time. On thousands of values that is several times faster than `sort()`. */

/** Below this, the tables cost more than they save. */
const LEAST_FOR_RADIX = 1024;
const DIGIT = 2 ** 11 - 1;
const SIGN = 1 << 31;

const places = new Int32Array(DIGIT + 1);
/** Kept for the lengths that come often. */
const spare = new Int32Array(2 * 50_000);

/** In the order of `sort()`: -0 before 0, and NaN last. */
export function sortDoubles(values: Float64Array): Float64Array {
  const { length } = values;
  if (length < LEAST_FOR_RADIX) return values.sort();
  const own = new Int32Array(values.buffer, values.byteOffset, 2 * length);
  const changes = toKeys(values, own);
  let from: Int32Array = own;
  let to: Int32Array = own.length <= spare.length ? spare : new Int32Array(own.length);
  // Only the bits in which some keys differ need a pass.
  for (let [word, left] of changes.entries()) {
    while (left !== 0) {
      const shift = 31 - Math.clz32(left & -left);
      distribute(from, to, own.length, word, shift);
      [from, to] = [to, from];
      left &= ~(DIGIT << shift);
    }
  }
  fromKeys(from, own);
  return values;
}

/** Turns the doubles into keys that compare as unsigned integers. Gives the bits of each word that are not alike in all. */
function toKeys(values: Float64Array, words: Int32Array): [low: number, high: number] {
  let [someLow, someHigh, allLow, allHigh] = [0, 0, -1, -1];
  for (let at = 0; at < words.length; at += 2) {
    if (Number.isNaN(values[at >> 1])) values[at >> 1] = Number.NaN;
    const flip = words[at + 1] >> 31;
    const low = words[at] ^ flip;
    const high = words[at + 1] ^ (flip | SIGN);
    words[at] = low;
    words[at + 1] = high;
    someLow |= low;
    someHigh |= high;
    allLow &= low;
    allHigh &= high;
  }
  return [someLow ^ allLow, someHigh ^ allHigh];
}

function fromKeys(keys: Int32Array, words: Int32Array): void {
  for (let at = 0; at < words.length; at += 2) {
    const flip = ~keys[at + 1] >> 31;
    words[at] = keys[at] ^ flip;
    words[at + 1] = keys[at + 1] ^ (flip | SIGN);
  }
}

/** Orders keys of two words by one digit, and keeps the order of those that share it. */
function distribute(from: Int32Array, to: Int32Array, end: number, word: number, shift: number): void {
  places.fill(0);
  for (let at = word; at < end; at += 2) places[(from[at] >>> shift) & DIGIT] += 2;
  for (let digit = 0, next = 0; digit <= DIGIT; digit++) {
    const words = places[digit];
    places[digit] = next;
    next += words;
  }
  for (let at = 0; at < end; at += 2) {
    const digit = (from[at + word] >>> shift) & DIGIT;
    const place = places[digit];
    places[digit] = place + 2;
    to[place] = from[at];
    to[place + 1] = from[at + 1];
  }
}
