import type { Row } from "spillway";
import type { JobSettings, Tables } from "spillway/lab";

export const settings: JobSettings = {};

export default async function job({ invoices }: Tables): Promise<Row[]> {
  const totals = new Map<string, number>();
  for (const { country, amount } of await invoices.collect<{ country: string; amount: number }>()) {
    totals.set(country, (totals.get(country) ?? 0) + amount);
  }
  return [...totals].map(([country, total]) => ({ country, total }));
}
