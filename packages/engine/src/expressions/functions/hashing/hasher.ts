/** How Spark feeds each type to a hash function. `hash` and `xxhash64` differ only in the three primitives. */

import type { Bytes, Slice } from "../../../core/data/bytes.js";
import { type DataType, layoutOf } from "../../../core/data/types.js";
import { highWord, lowWord, type Whole } from "../../../core/data/whole.js";
import type { Value } from "../definition.js";
import { Elements, Entries, Fields } from "../parts.js";
import { spanOf } from "../time/span.js";
import { Output } from "../values.js";

export interface HashAlgorithm<Hash> {
  int(value: number, seed: Hash): Hash;
  long(low: number, high: number, seed: Hash): Hash;
  bytes(bytes: Bytes, start: number, length: number, seed: Hash): Hash;
}

export type Hasher<Hash> = (value: Value, seed: Hash) => Hash;

const bits = new DataView(new ArrayBuffer(8));

export function hasherOf<Hash>(type: DataType, algorithm: HashAlgorithm<Hash>): Hasher<Hash> {
  const { int, long, bytes } = algorithm;
  const partHasher = (part: DataType): ((value: Value | null, seed: Hash) => Hash) => {
    const hash = hasherOf(part, algorithm);
    return (value, seed) => (value === null ? seed : hash(value, seed));
  };
  const asLong: Hasher<Hash> = (value, seed) => long(lowWord(value as Whole), highWord(value as Whole), seed);
  switch (type.kind) {
    case "null":
    case "boolean":
    case "byte":
    case "short":
    case "int":
    case "date":
    case "year_month":
      return (value, seed) => int(Number(value), seed);
    case "long":
    case "timestamp":
    case "timestamp_ntz":
    case "day_time":
      return asLong;
    case "calendar_interval":
      // Spark's generated code leaves out the days.
      return (value, seed) => {
        const { months, micros } = spanOf(value, type);
        return int(months, asLong(micros, seed));
      };
    case "float":
      return (value, seed) => {
        bits.setFloat32(0, (value as number) + 0);
        return int(Number.isNaN(value) ? 0x7fc00000 : bits.getInt32(0), seed);
      };
    case "double":
      return (value, seed) => {
        bits.setFloat64(0, (value as number) + 0);
        return Number.isNaN(value) ? long(0, 0x7ff80000, seed) : long(bits.getInt32(4), bits.getInt32(0), seed);
      };
    case "decimal": {
      if (layoutOf(type) === "int64") return asLong;
      const output = new Output();
      return (value, seed) => {
        const digits = twosComplement(BigInt(value as Whole), output);
        return bytes(digits.bytes, digits.start, digits.length, seed);
      };
    }
    case "array": {
      const [elements, hash] = [new Elements(type.element), partHasher(type.element)];
      return (value, seed) => {
        const count = elements.load(value as Slice);
        for (let index = 0; index < count; index++) seed = hash(elements.get(index), seed);
        return seed;
      };
    }
    case "map": {
      const [entries, hashKey, hashValue] = [new Entries(type), partHasher(type.key), partHasher(type.value)];
      return (value, seed) => {
        const count = entries.load(value as Slice);
        for (let at = 0; at < count; at++)
          seed = hashValue(entries.values.get(at), hashKey(entries.keys.get(at), seed));
        return seed;
      };
    }
    case "struct": {
      const fields = new Fields(type);
      const hashers = type.fields.map((field) => partHasher(field.type));
      return (value, seed) =>
        hashers.reduce((sofar, hash, field) => hash(fields.of(value as Slice, field), sofar), seed);
    }
    case "string":
    case "binary":
      return (value, seed) => bytes((value as Slice).bytes, (value as Slice).start, (value as Slice).length, seed);
  }
}

/** The fewest big-endian bytes that hold the value and its sign. */
function twosComplement(value: bigint, output: Output): Slice {
  let length = 1;
  while (BigInt.asIntN(8 * length, value) !== value) length++;
  const u8 = output.allocate(length);
  for (let at = 0; at < length; at++) u8[at] = Number(BigInt.asUintN(8, value >> BigInt(8 * (length - 1 - at))));
  return output.finish();
}
