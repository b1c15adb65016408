import { max } from "spillway/functions";
import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {};

export default async function job({ visits, readings }: Tables): Promise<object> {
  visits.cache();
  const newest = await visits.agg(max("id").as("newest")).collect();
  const longest = await visits.agg(max("seconds").as("longest")).collect();

  const sorted = readings.sortWithinPartitions("taken_at");
  return { newest, longest, sorted };
}
