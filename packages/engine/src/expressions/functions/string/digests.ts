/**
 * Digests in hexadecimal. A call into Node costs as much as two blocks of MD5 here, so a value that fits one
 * block is hashed in place. The SHA digests use the processor's own instructions, which only Node can reach.
 */
import { Bytes, copyBytes, Slice } from "../../../core/data/bytes.js";
import { Output, viewOf } from "../values.js";
import { hexEncoder } from "./radix.js";

const BLOCK = 64;
/** A block ends with a marker byte, and the length in eight. */
const MOST_IN_BLOCK = BLOCK - 9;

const block = new Bytes(new ArrayBuffer(BLOCK));
const digest = new Bytes(new ArrayBuffer(16));

const rotateLeft = (word: number, bits: number): number => (word << bits) | (word >>> (32 - bits));

const SINES = Int32Array.from({ length: 64 }, (_, step) => Math.abs(Math.sin(step + 1)) * 2 ** 32);
const MD5_START = Int32Array.of(0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476);

/** RFC 1321. Hashes `block` into `digest`. */
function md5(length: number): void {
  const { words } = block;
  words[14] = 8 * length;
  let a = MD5_START[0];
  let b = MD5_START[1];
  let c = MD5_START[2];
  let d = MD5_START[3];
  for (let at = 0; at < 16; at += 4) {
    a = (b + rotateLeft((a + SINES[at] + words[at] + (d ^ (b & (c ^ d)))) | 0, 7)) | 0;
    d = (a + rotateLeft((d + SINES[at + 1] + words[at + 1] + (c ^ (a & (b ^ c)))) | 0, 12)) | 0;
    c = (d + rotateLeft((c + SINES[at + 2] + words[at + 2] + (b ^ (d & (a ^ b)))) | 0, 17)) | 0;
    b = (c + rotateLeft((b + SINES[at + 3] + words[at + 3] + (a ^ (c & (d ^ a)))) | 0, 22)) | 0;
  }
  for (let at = 16; at < 32; at += 4) {
    a = (b + rotateLeft((a + SINES[at] + words[(5 * at + 1) & 15] + (c ^ (d & (b ^ c)))) | 0, 5)) | 0;
    d = (a + rotateLeft((d + SINES[at + 1] + words[(5 * at + 6) & 15] + (b ^ (c & (a ^ b)))) | 0, 9)) | 0;
    c = (d + rotateLeft((c + SINES[at + 2] + words[(5 * at + 11) & 15] + (a ^ (b & (d ^ a)))) | 0, 14)) | 0;
    b = (c + rotateLeft((b + SINES[at + 3] + words[(5 * at) & 15] + (d ^ (a & (c ^ d)))) | 0, 20)) | 0;
  }
  for (let at = 32; at < 48; at += 4) {
    a = (b + rotateLeft((a + SINES[at] + words[(3 * at + 5) & 15] + (d ^ c ^ b)) | 0, 4)) | 0;
    d = (a + rotateLeft((d + SINES[at + 1] + words[(3 * at + 8) & 15] + (c ^ b ^ a)) | 0, 11)) | 0;
    c = (d + rotateLeft((c + SINES[at + 2] + words[(3 * at + 11) & 15] + (b ^ a ^ d)) | 0, 16)) | 0;
    b = (c + rotateLeft((b + SINES[at + 3] + words[(3 * at + 14) & 15] + (a ^ d ^ c)) | 0, 23)) | 0;
  }
  for (let at = 48; at < 64; at += 4) {
    a = (b + rotateLeft((a + SINES[at] + words[(7 * at) & 15] + (c ^ (b | ~d))) | 0, 6)) | 0;
    d = (a + rotateLeft((d + SINES[at + 1] + words[(7 * at + 7) & 15] + (b ^ (a | ~c))) | 0, 10)) | 0;
    c = (d + rotateLeft((c + SINES[at + 2] + words[(7 * at + 14) & 15] + (a ^ (d | ~b))) | 0, 15)) | 0;
    b = (c + rotateLeft((b + SINES[at + 3] + words[(7 * at + 5) & 15] + (d ^ (c | ~a))) | 0, 21)) | 0;
  }
  digest.words[0] = MD5_START[0] + a;
  digest.words[1] = MD5_START[1] + b;
  digest.words[2] = MD5_START[2] + c;
  digest.words[3] = MD5_START[3] + d;
}

export function digester(): (algorithm: string, input: Slice) => Slice {
  // Node's crypto module takes milliseconds to load, which most tasks need not pay.
  const { hash } = process.getBuiltinModule("node:crypto");
  const [output, bytes] = [new Output(), new Slice().point(digest, 0, digest.length)];
  const toHex = hexEncoder(output, "lower");
  return (algorithm, input) => {
    if (algorithm !== "md5" || input.length > MOST_IN_BLOCK) return output.text(hash(algorithm, viewOf(input)));
    for (let at = 0; at < BLOCK / 4; at++) block.words[at] = 0;
    copyBytes(input.bytes, input.start, block, 0, input.length);
    block.u8[input.length] = 0x80;
    md5(input.length);
    return toHex(bytes);
  };
}
