import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {};

export default function job({ plays }: Tables): Promise<[number, number][]> {
  const pairs = plays.rdd.map((row): [number, number] => [Number(row.song), Number(row.seconds)]);
  return pairs.reduceByKey((a, b) => a + b, 4).collect();
}
