/** Scratch space for kernels that take nested values apart or put them together. */
import { type Bytes, Slice } from "../../core/data/bytes.js";
import { type ValueComparator, valueComparator } from "../../core/data/compare.js";
import {
  mapKeysStart,
  mapValuesStart,
  readElement,
  readElements,
  readField,
  setArray,
  setMap,
  setStruct,
} from "../../core/data/nested.js";
import { BINARY, type DataType, type MapType, type StructType } from "../../core/data/types.js";
import { Vector } from "../../core/data/vector.js";
import type { Value } from "./definition.js";
import { Values } from "./values.js";

/** The elements of one array: either loaded from one, or pushed after `clear`. */
export class Elements extends Values {
  count = 0;
  private comparator: ValueComparator | undefined;
  private readonly built = new Vector(BINARY);
  private readonly result = new Slice();

  load(array: Slice): number {
    return this.loadAt(array.bytes, array.start);
  }

  loadAt(bytes: Bytes, start: number): number {
    this.count = readElements(bytes, start, this.vector.reset(0), 0);
    return this.count;
  }

  /** Orders two elements that are not null. */
  compare(a: number, b: number): number {
    this.comparator ??= valueComparator(this.vector.type);
    return this.comparator(this.vector, a, this.vector, b);
  }

  /** Reads one element without the others. */
  one(bytes: Bytes, start: number, index: number): Value | null {
    readElement(bytes, start, index, this.vector.grow(1), 0);
    return this.get(0);
  }

  clear(): this {
    this.vector.reset(0);
    this.count = 0;
    return this;
  }

  push(value: Value | null): void {
    this.vector.grow(this.count + 1);
    this.set(this.count++, value);
  }

  /** Pushes a part of `text` without copying it. All the elements must come from that one text. */
  pushPart(text: Slice, from: number, to: number): void {
    const { words } = this.vector.grow(this.count + 1);
    if (this.vector.bytes !== text.bytes) this.vector.bytes = text.bytes;
    words[2 * this.count] = to - from;
    words[2 * this.count++ + 1] = text.start + from;
  }

  toArray(from = 0, to = this.count): Slice {
    setArray(this.built.reset(1), 0, this.vector, from, to);
    return this.built.getSlice(0, this.result);
  }
}

export class Entries {
  readonly keys: Elements;
  readonly values: Elements;
  private readonly built = new Vector(BINARY);
  private readonly result = new Slice();

  constructor(type: MapType) {
    this.keys = new Elements(type.key);
    this.values = new Elements(type.value);
  }

  load({ bytes, start }: Slice): number {
    this.values.loadAt(bytes, mapValuesStart(bytes, start));
    return this.keys.loadAt(bytes, mapKeysStart(start));
  }

  clear(): void {
    this.keys.clear();
    this.values.clear();
  }

  toMap(count = this.keys.count): Slice {
    setMap(this.built.reset(1), 0, this.keys.vector, this.values.vector, 0, count);
    return this.built.getSlice(0, this.result);
  }
}

/** Makes a stretch of `bytes` the vector's first value, without a copy. */
export function lend(vector: Vector, bytes: Bytes, start: number, length: number): void {
  vector.nulls[0] = 0;
  vector.words[0] = length;
  vector.words[1] = start;
  if (vector.bytes !== bytes) vector.bytes = bytes;
}

export class Fields {
  private readonly fields: Values[];
  /** Each holds one field, as its first value. */
  readonly vectors: Vector[];
  private readonly built = new Vector(BINARY);
  private readonly result = new Slice();

  constructor(type: StructType) {
    this.fields = type.fields.map((field) => new Values(field.type));
    this.vectors = this.fields.map((field) => field.vector.reset(1));
  }

  of(struct: Slice, field: number): Value | null {
    readField(struct.bytes, struct.start, this.fields.length, field, this.vectors[field].grow(1), 0);
    return this.get(field);
  }

  get(field: number): Value | null {
    return this.fields[field].get(0);
  }

  load({ bytes, start }: Slice): this {
    const { vectors } = this;
    for (let field = 0; field < vectors.length; field++)
      readField(bytes, start, vectors.length, field, vectors[field], 0);
    return this;
  }

  /** `set` without a copy, for a slice that stays as it is while the fields are used. */
  borrow(field: number, value: Slice | null): void {
    const vector = this.vectors[field];
    if (value === null) vector.setNull(0);
    else lend(vector, value.bytes, value.start, value.length);
  }

  set(field: number, value: Value | null): void {
    this.vectors[field].reset(1);
    this.fields[field].set(0, value);
  }

  toStruct(): Slice {
    setStruct(this.built.reset(1), 0, this.vectors, 0);
    return this.built.getSlice(0, this.result);
  }
}

export type Converter = (value: Value) => Value | null;

/** Converts a nested value part by part. */
export function partConverter(
  from: DataType,
  to: DataType,
  converterOf: (from: DataType, to: DataType) => Converter,
): Converter {
  const part = (source: DataType, target: DataType): ((value: Value | null) => Value | null) => {
    const convert = converterOf(source, target);
    return (value) => (value === null ? null : convert(value));
  };
  if (from.kind === "array" && to.kind === "array") {
    const [source, target] = [new Elements(from.element), new Elements(to.element)];
    const convert = part(from.element, to.element);
    return (array) => {
      source.load(array as Slice);
      target.clear();
      for (let index = 0; index < source.count; index++) target.push(convert(source.get(index)));
      return target.toArray();
    };
  }
  if (from.kind === "map" && to.kind === "map") {
    const [source, target] = [new Entries(from), new Entries(to)];
    const [convertKey, convertValue] = [part(from.key, to.key), part(from.value, to.value)];
    return (map) => {
      const count = source.load(map as Slice);
      target.clear();
      for (let index = 0; index < count; index++) {
        const key = convertKey(source.keys.get(index));
        if (key === null) return null;
        target.keys.push(key);
        target.values.push(convertValue(source.values.get(index)));
      }
      return target.toMap();
    };
  }
  const [sourceType, targetType] = [from as StructType, to as StructType];
  const [source, target] = [new Fields(sourceType), new Fields(targetType)];
  const converters = sourceType.fields.map(({ type }, field) => part(type, targetType.fields[field].type));
  return (struct) => {
    for (let field = 0; field < converters.length; field++) {
      target.set(field, converters[field](source.of(struct as Slice, field)));
    }
    return target.toStruct();
  };
}
