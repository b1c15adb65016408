import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {
  "spark.executor.memoryOverhead": "640m",
};

export default function job({ photos }: Tables): Promise<number> {
  const scores = photos.rdd.mapPartitions(function* (rows) {
    // This stands for a native library that loads a model. A typed array's bytes are outside the heap too.
    const model = new Uint8Array(500 * 2 ** 20).fill(3);
    for (const { pixel } of rows) yield model[Number(pixel)] * Number(pixel);
  });
  return scores.sum();
}
