import { expect, test } from "vitest";
import { Bytes, copyBytes } from "#engine/core/data/bytes.js";

test("a copy of any length and alignment changes its own bytes and no others", () => {
  // Many of these bytes spell NaNs, whose bits must survive.
  const source = Bytes.of(
    Uint8Array.from({ length: 360 }, (_, at) => (at % 3 === 0 ? at : at % 2 === 0 ? 0xf1 : 0xff)),
  );
  for (const offset of [0, 4]) {
    for (let at = 0; at < 9; at++) {
      for (let length = 0; length <= 340; length++) {
        const target = new Bytes(new ArrayBuffer(offset + at + length + (length % 2) * 9), offset);
        const expected = Buffer.alloc(target.buffer.byteLength);
        source.u8.copy(expected, offset + at, length % 7, (length % 7) + length);
        copyBytes(source, length % 7, target, at, length);
        expect(expected.equals(Buffer.from(target.buffer))).toBe(true);
      }
    }
  }
});
