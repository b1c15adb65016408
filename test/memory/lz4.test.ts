import fc from "fast-check";
import { expect, test } from "vitest";
import { compress, compressHere, uncompress } from "#engine/storage/lz4.js";

test("the library reads back what our compressor writes", () => {
  const repeats = fc.array(fc.tuple(fc.uint8Array({ minLength: 1, maxLength: 400, size: "max" }), fc.nat(20_000)));
  const comesBack = fc.property(repeats, fc.nat(20), (parts, tail) => {
    const pieces = parts.map(([pattern, length]) => Buffer.alloc(length, pattern));
    const raw = Buffer.concat([...pieces, Buffer.alloc(1 + tail)]);
    return uncompress(compressHere(raw)).equals(raw);
  });
  fc.assert(comesBack, { seed: 4, numRuns: 300 });
});

test("both compressors give rows about the same size", () => {
  const rows = Buffer.alloc(32768);
  for (let at = 0; at < rows.length; at += 64) rows.write(`${Math.imul(at, 0x9e3779b1)}`.padEnd(40, "x"), at + 16);
  expect(Math.abs(compressHere(rows).length / compress(rows).length - 1)).toBeLessThan(0.1);
});
