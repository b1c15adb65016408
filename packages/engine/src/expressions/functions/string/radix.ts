/** Bytes as hexadecimal or Base64 digits, and back. */
import { CR, LF } from "../../../core/common/ascii.js";
import type { Slice } from "../../../core/data/bytes.js";
import type { Output } from "../values.js";

const HEX = "0123456789ABCDEF";
const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const PAD = "=".charCodeAt(0);
/** MIME's lines of 76 characters. */
const LINE_BYTES = 57;

/** Every pair of an alphabet's digits, as the two bytes that spell it. */
function pairsOf(alphabet: string): Uint16Array {
  const { length } = alphabet;
  const pairs = new Uint16Array(length * length);
  for (let at = 0; at < pairs.length; at++)
    pairs[at] = alphabet.charCodeAt(at / length) | (alphabet.charCodeAt(at % length) << 8);
  return pairs;
}

/** What each byte is worth as a digit, or -1. */
function valuesOf(...alphabets: string[]): Int8Array {
  const values = new Int8Array(256).fill(-1);
  for (const alphabet of alphabets) for (let at = 0; at < alphabet.length; at++) values[alphabet.charCodeAt(at)] = at;
  return values;
}

export const HEX_VALUES = valuesOf(HEX, HEX.toLowerCase());
const BASE64_VALUES = valuesOf(BASE64);

export function hexEncoder(output: Output, letters: "upper" | "lower"): (bytes: Slice) => Slice {
  const pairs = pairsOf(letters === "upper" ? HEX : HEX.toLowerCase());
  return ({ bytes: { u8 }, start, length }) => {
    output.allocate(2 * length);
    const { view } = output.bytes;
    for (let at = 0; at < length; at++) view.setUint16(2 * at, pairs[u8[start + at]], true);
    return output.finish();
  };
}

/** An odd digit at the front is a byte of its own. Null if there is anything but digits. */
export function decodeHex({ bytes: { u8 }, start, length }: Slice, output: Output): Slice | null {
  const into = output.allocate((length + 1) >> 1);
  let all = 0;
  for (let at = start - (length & 1), to = 0; at < start + length; at += 2) {
    const byte = (at < start ? 0 : HEX_VALUES[u8[at]] << 4) | HEX_VALUES[u8[at + 1]];
    into[to++] = byte;
    all |= byte;
  }
  return all < 0 ? null : output.finish();
}

let base64Pairs: Uint16Array | undefined;

export function encodeBase64({ bytes: { u8 }, start, length }: Slice, output: Output): Slice {
  base64Pairs ??= pairsOf(BASE64);
  const pairs = base64Pairs;
  const into = output.allocate(4 * Math.ceil(length / 3) + 2 * Math.floor(length / LINE_BYTES));
  const { view } = output.bytes;
  const end = start + length;
  let to = 0;
  for (let at = start, lineEnd = start + LINE_BYTES; at < end; at += 3, to += 4) {
    if (at === lineEnd) {
      into[to++] = CR;
      into[to++] = LF;
      lineEnd += LINE_BYTES;
    }
    const bits = (u8[at] << 16) | (at + 1 < end ? u8[at + 1] << 8 : 0) | (at + 2 < end ? u8[at + 2] : 0);
    view.setInt32(to, pairs[bits >> 12] | (pairs[bits & 0xfff] << 16), true);
  }
  for (let missing = (3 - (length % 3)) % 3; missing > 0; missing--) into[to - missing] = PAD;
  return output.finish(to);
}

/** Skips whatever is no digit. Null if the last digit does not make a byte. */
export function decodeBase64({ bytes: { u8 }, start, length }: Slice, output: Output): Slice | null {
  const into = output.allocate(length);
  let [to, bits, count] = [0, 0, 0];
  for (let at = start; at < start + length; at++) {
    const digit = BASE64_VALUES[u8[at]];
    if (digit < 0) continue;
    bits = (bits << 6) | digit;
    count += 6;
    if (count < 8) continue;
    count -= 8;
    into[to++] = bits >> count;
  }
  return count === 6 ? null : output.finish(to);
}
