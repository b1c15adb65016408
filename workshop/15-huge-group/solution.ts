import type { Row } from "spillway";
import { count, max } from "spillway/functions";
import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {
  "spark.sql.adaptive.enabled": false,
  "spark.sql.shuffle.partitions": 8,
};

export default function job({ requests }: Tables): Promise<Row[]> {
  return requests.groupBy("service").agg(count("*").as("requests"), max("micros").as("slowest")).collect();
}
