import type { DataFrame } from "spillway";
import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {
  "spark.memory.offHeap.enabled": true,
  "spark.memory.offHeap.size": "48m",
};

export default function job({ readings }: Tables): DataFrame {
  return readings.sortWithinPartitions("taken_at");
}
