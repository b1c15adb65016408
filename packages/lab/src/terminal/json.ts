import { Decimal } from "spillway";

/** Collected values as JSON. A long or decimal keeps every digit, and NaN and the infinities become strings, as in Spark. */
export function toJson(value: unknown): string {
  if (typeof value === "bigint" || value instanceof Decimal) return value.toString();
  if (typeof value === "number" && !Number.isFinite(value)) return `"${value}"`;
  if (value === null || typeof value !== "object" || value instanceof Date) return JSON.stringify(value ?? null);
  if (value instanceof Uint8Array) return `"${Buffer.from(value).toString("base64")}"`;
  if (Array.isArray(value)) return `[${value.map(toJson).join(",")}]`;
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  return `{${entries.map(([key, item]) => `${JSON.stringify(String(key))}:${toJson(item)}`).join(",")}}`;
}
