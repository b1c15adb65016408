import { crc32 } from "node:zlib";
import fc from "fast-check";
import library from "lz4-napi";
import { expect, test } from "vitest";
import { ByteSink, Bytes, copyBytes } from "#engine/core/data/bytes.js";
import { checksumOf, encodeFrame } from "#engine/memory/storage/block-format.js";
import { compress, uncompress } from "#engine/memory/storage/lz4.js";

function filled(fill) {
  const sink = new ByteSink();
  fill(sink);
  return sink.bytes.u8.subarray(0, sink.size);
}
const packed = (raw) => filled((sink) => compress(raw, sink));
const unpacked = (bytes, length) => filled((sink) => uncompress(bytes, length, sink));

function behindLength(bytes, length) {
  return Buffer.concat([new Uint8Array(Uint32Array.of(length).buffer), bytes]);
}

const repetitive = (longest) =>
  fc
    .array(fc.tuple(fc.uint8Array({ minLength: 1, maxLength: 400, size: "max" }), fc.nat(longest)))
    .map((parts) => Buffer.concat([...parts.map(([pattern, length]) => Buffer.alloc(length, pattern)), Buffer.of(0)]));

test("another LZ4 reads our blocks, and we read its", () => {
  const bothWays = fc.property(fc.oneof(repetitive(30), repetitive(20_000)), (raw) => {
    expect(library.uncompressSync(behindLength(packed(raw), raw.length)).equals(raw)).toBe(true);
    expect(unpacked(library.compressSync(raw).subarray(4), raw.length).equals(raw)).toBe(true);
  });
  fc.assert(bothWays, { seed: 4, numRuns: 400 });
});

test("input of several blocks comes back", () => {
  const comesBack = fc.property(repetitive(900_000), (raw) => unpacked(packed(raw), raw.length).equals(raw));
  fc.assert(comesBack, { seed: 5, numRuns: 12 });
  const noise = Buffer.from(Int32Array.from({ length: 600_000 }, (_, n) => Math.imul(n * n, 0x9e3779b1) ^ n).buffer);
  expect(unpacked(packed(noise), noise.length).equals(noise)).toBe(true);
});

test("rows come out at about the other LZ4's size", () => {
  const rows = Buffer.alloc(32768);
  for (let at = 0; at < rows.length; at += 64) rows.write(`${Math.imul(at, 0x9e3779b1)}`.padEnd(40, "x"), at + 16);
  expect(Math.abs(packed(rows).length / library.compressSync(rows).length - 1)).toBeLessThan(0.1);
});

test("bytes that read as NaNs or negative zeros survive copying, before and after V8 optimizes it", () => {
  const odd = [0x7ff0000000000001n, 0xfff7fffffff7ffffn, 0xfff6fffffff6ffffn, 0xffffffffffffffffn, 1n << 63n, 0n];
  const source = Bytes.of(
    new Uint8Array(BigUint64Array.from({ length: 64 }, (_, n) => odd[(n * n + (n >> 3)) % 6]).buffer),
  );
  const target = Bytes.allocate(source.length);
  let wrong = 0;
  for (let round = 0; round < 200_000; round++) {
    const length = round % 300;
    copyBytes(source, 0, target, round & 7, length);
    wrong += Math.abs(target.u8.compare(source.u8, 0, length, round & 7, (round & 7) + length));
    if (round % 20 === 0) wrong += Math.abs(unpacked(packed(source.u8), source.length).compare(source.u8));
  }
  expect(wrong).toBe(0);
});

test("a frame's checksum is zlib's CRC-32, before and after a large frame", () => {
  for (const length of [0, 100, 70_000, 100]) {
    const raw = Uint8Array.from({ length }, (_, at) => at * at);
    expect(checksumOf(encodeFrame(raw, false))).toBe(crc32(raw, length));
  }
});
