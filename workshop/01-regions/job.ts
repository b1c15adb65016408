import type { DataFrame } from "spillway";
import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {
  "spark.memory.fraction": 0.6,
};

export default function job({ readings }: Tables): DataFrame {
  return readings.sortWithinPartitions("taken_at");
}
