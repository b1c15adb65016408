import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {
  "spark.serializer": "org.apache.spark.serializer.KryoSerializer",
};

export default async function job({ flights }: Tables): Promise<object> {
  const cached = flights.rdd.persist("MEMORY_ONLY_SER");
  return {
    late: await cached.filter((flight) => Number(flight.delay_minutes) > 15).count(),
    early: await cached.filter((flight) => Number(flight.delay_minutes) < 0).count(),
  };
}
