import type { DataFrame } from "spillway";
import { broadcast } from "spillway/functions";
import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {
  "spark.sql.adaptive.enabled": false,
  "spark.sql.shuffle.partitions": 8,
};

export default function job({ claims, scans }: Tables): DataFrame {
  return claims.join(broadcast(scans), "scan");
}
