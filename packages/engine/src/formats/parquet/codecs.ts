import { brotliDecompressSync, gunzipSync, gzipSync } from "node:zlib";
import { decompress as unzstd } from "fzstd";
import { snappyUncompress } from "hyparquet/src/snappy.js";
import { snappyCompress } from "hyparquet-writer/src/snappy.js";

export type WrittenCodec = "SNAPPY" | "GZIP" | "UNCOMPRESSED";

export function compress(codec: WrittenCodec, page: Uint8Array): Uint8Array {
  if (codec === "SNAPPY") return snappyCompress(page);
  return codec === "GZIP" ? gzipSync(page) : page;
}

export const READABLE_CODECS = ["SNAPPY", "GZIP", "ZSTD", "BROTLI", "UNCOMPRESSED"];

const DECOMPRESSORS: Record<string, (input: Buffer, length: number) => Uint8Array> = {
  UNCOMPRESSED: (input) => input,
  GZIP: (input, length) => gunzipSync(input, { maxOutputLength: length, chunkSize: Math.max(length, 64) }),
  BROTLI: (input, length) => brotliDecompressSync(input, { maxOutputLength: length }),
  ZSTD: (input) => unzstd(input),
};

export function decompress(codec: string, input: Buffer, output: Buffer): void {
  if (output.length === 0) return;
  if (codec === "SNAPPY") {
    snappyUncompress(input, output);
    return;
  }
  const plain = DECOMPRESSORS[codec](input, output.length);
  if (plain.length !== output.length) throw new Error("a page has the wrong length");
  output.set(plain);
}
