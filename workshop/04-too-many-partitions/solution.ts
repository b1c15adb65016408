import type { Row } from "spillway";
import { sum } from "spillway/functions";
import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {
  "spark.sql.adaptive.enabled": false,
  "spark.sql.shuffle.partitions": 4,
};

export default function job({ sales }: Tables): Promise<Row[]> {
  return sales.groupBy("shop").agg(sum("amount").as("takings")).collect();
}
