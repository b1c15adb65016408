import type { Row } from "spillway";
import { sum } from "spillway/functions";
import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {};

export default function job({ invoices }: Tables): Promise<Row[]> {
  return invoices.groupBy("country").agg(sum("amount").as("total")).collect();
}
