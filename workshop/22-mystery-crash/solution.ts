import type { DataFrame } from "spillway";
import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {
  "spark.sql.adaptive.enabled": false,
  "spark.sql.shuffle.partitions": 2,
  "spark.sql.autoBroadcastJoinThreshold": -1,
};

/** From the team's library of helpers. */
function enrich(facts: DataFrame, details: DataFrame, key: string): DataFrame {
  return facts.join(details, key, "left");
}

export default function job({ parcels, labels }: Tables): DataFrame {
  return enrich(parcels, labels, "parcel");
}
