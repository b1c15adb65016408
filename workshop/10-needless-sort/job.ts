import type { Row } from "spillway";
import { avg, desc, round } from "spillway/functions";
import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {
  "spark.sql.adaptive.enabled": false,
  "spark.sql.shuffle.partitions": 8,
};

export default function job({ trips }: Tables): Promise<Row[]> {
  return trips
    .orderBy(desc("fare"))
    .groupBy("city")
    .agg(round(avg("fare"), 2).as("average"))
    .collect();
}
