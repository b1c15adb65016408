import { brotliDecompressSync, gunzipSync, gzipSync } from "node:zlib";
import { decompress as unzstd } from "fzstd";
import { compressSync, uncompressSync } from "snappy";

/** Without this, Node frees the results only when the task next returns to the event loop. */
const COPIED = { copyOutputData: true };

export type WrittenCodec = "SNAPPY" | "GZIP" | "UNCOMPRESSED";

export function compress(codec: WrittenCodec, page: Uint8Array): Uint8Array {
  if (codec === "SNAPPY") return compressSync(page, COPIED);
  return codec === "GZIP" ? gzipSync(page) : page;
}

const DECOMPRESSORS: Record<string, (input: Buffer, length: number) => Uint8Array> = {
  UNCOMPRESSED: (input) => input,
  SNAPPY: (input) => uncompressSync(input, COPIED) as Buffer,
  GZIP: (input, length) => gunzipSync(input, { maxOutputLength: length, chunkSize: Math.max(length, 64) }),
  BROTLI: (input, length) => brotliDecompressSync(input, { maxOutputLength: length }),
  ZSTD: (input) => unzstd(input),
};

export const READABLE_CODECS = Object.keys(DECOMPRESSORS);

export function decompress(codec: string, input: Buffer, output: Buffer): void {
  if (output.length === 0) return;
  const plain = DECOMPRESSORS[codec](input, output.length);
  if (plain.length !== output.length) throw new Error("a page has the wrong length");
  output.set(plain);
}
