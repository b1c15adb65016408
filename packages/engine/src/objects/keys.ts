/** Keys are equal by value: two arrays or objects with equal parts are one key. */

import { Decimal } from "../api/decimal.js";
import { shown } from "../api/local-values.js";
import { sparkError } from "../common/errors.js";
import { deeper, isPlainObject, notSerializable } from "./portable.js";

/** Text that two keys share exactly if they are equal. */
function identityOf(key: unknown, depth = 0): string {
  if (typeof key === "string") return `${key.length}"${key}`;
  if (typeof key === "bigint") return `${key}n`;
  if (typeof key === "function" || typeof key === "symbol") throw notSerializable(key);
  if (typeof key !== "object" || key === null) return String(key);
  const inner = deeper(depth);
  if (Array.isArray(key)) {
    let text = "[";
    for (let at = 0; at < key.length; at++) text += `${identityOf(key[at], inner)},`;
    return `${text}]`;
  }
  const unordered = (parts: Iterable<unknown>): string =>
    Array.from(parts, (part) => identityOf(part, inner))
      .sort()
      .join();
  if (isPlainObject(key) || Object.getPrototypeOf(key) === null) return `{${unordered(Object.entries(key))}}`;
  if (key instanceof Map || key instanceof Set) return `${key.constructor.name}(${unordered(key)})`;
  if (key instanceof Date) return `Date(${key.getTime()})`;
  if (key instanceof RegExp) return `RegExp(${identityOf(String(key))})`;
  if (key instanceof Decimal)
    return `Decimal(${String(key)
      .replace(/(\.\d*?)0*$/, "$1")
      .replace(/\.$/, "")})`;
  if (!ArrayBuffer.isView(key)) throw notSerializable(key);
  return `Bytes(${Buffer.from(key.buffer, key.byteOffset, key.byteLength).toString("hex")})`;
}

const bits = new DataView(new ArrayBuffer(8));

/** Java's `hashCode` for a string, an int, a double or a long, so that such keys go to the partitions that Spark picks. */
export function hashOf(key: unknown): number {
  if (typeof key === "number") {
    if ((key | 0) === key) return key | 0;
    bits.setFloat64(0, Number.isNaN(key) ? Number.NaN : key);
  } else if (typeof key === "bigint") {
    bits.setBigInt64(0, key);
  } else {
    if (key === null) return 0;
    const text = typeof key === "string" ? key : identityOf(key);
    let hash = 0;
    for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
    return hash;
  }
  return bits.getInt32(0) ^ bits.getInt32(4);
}

/** Numbers the distinct keys in the order in which they come. */
export class KeyIndex {
  readonly keys: unknown[] = [];
  /** The length of the text that stands for the keys that are objects. */
  identityBytes = 0;
  private readonly primitives = new Map<unknown, number>();
  private readonly objects = new Map<unknown, number>();

  /** A new key gets the next number. */
  numberOf(key: unknown): number {
    const isObject = typeof key === "object" && key !== null;
    const known = isObject ? this.objects : this.primitives;
    const identity = isObject ? identityOf(key) : key;
    const found = known.get(identity);
    if (found !== undefined) return found;
    if (isObject) this.identityBytes += (identity as string).length + 24;
    known.set(identity, this.keys.length);
    return this.keys.push(key) - 1;
  }
}

function isNumeric(key: unknown): key is number | bigint {
  return typeof key === "number" || typeof key === "bigint";
}

/** Null first, NaN last, strings by UTF-16 unit as in Java, and arrays part by part. */
export function compareKeys(a: unknown, b: unknown): number {
  if (a === b) return 0;
  if ((isNumeric(a) && isNumeric(b)) || (typeof a === typeof b && (typeof a === "string" || typeof a === "boolean"))) {
    if (a < (b as typeof a)) return -1;
    return a > (b as typeof a) ? 1 : Number(Number.isNaN(a)) - Number(Number.isNaN(b));
  }
  const [hasA, hasB] = [a !== null && a !== undefined, b !== null && b !== undefined];
  if (!hasA || !hasB) return Number(hasA) - Number(hasB);
  if (a instanceof Date && b instanceof Date) return compareKeys(a.getTime(), b.getTime());
  if (a instanceof Decimal && b instanceof Decimal)
    return compareKeys(a.unscaled * 10n ** BigInt(b.scale), b.unscaled * 10n ** BigInt(a.scale));
  if (Array.isArray(a) && Array.isArray(b)) {
    for (let at = 0; at < a.length && at < b.length; at++) {
      const order = compareKeys(a[at], b[at]);
      if (order !== 0) return order;
    }
    return a.length - b.length;
  }
  throw sparkError(
    "SparkException",
    "KEYS_NOT_ORDERED",
    `The keys ${shown(a)} and ${shown(b)} have no order.`,
    "Sort by numbers, strings, booleans, dates or decimals, all of one kind, or by arrays of them.",
  );
}
