import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {
  "spark.executor.memoryOverhead": "640m",
};

export default function job({ photos }: Tables): Promise<number> {
  const scores = photos.rdd.mapPartitions(function* (rows) {
    // This stands for a native library, which loads its model once. A typed array's bytes are outside the heap too.
    const library = globalThis as { model?: Uint8Array };
    library.model ??= new Uint8Array(500 * 2 ** 20).fill(3);
    for (const { pixel } of rows) yield library.model[Number(pixel)] * Number(pixel);
  });
  return scores.sum();
}
