import type { Row } from "spillway";
import { array_max, collect_list, size } from "spillway/functions";
import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {
  "spark.sql.adaptive.enabled": false,
  "spark.sql.shuffle.partitions": 8,
};

export default function job({ requests }: Tables): Promise<Row[]> {
  return requests
    .groupBy("service")
    .agg(collect_list("micros").as("times"))
    .select("service", size("times").as("requests"), array_max("times").as("slowest"))
    .collect();
}
