/** Moves single values between vectors, plain data and kernels. */
import { ByteSink, type Bytes, compareBytes, equalBytes, Slice } from "../../core/data/bytes.js";
import { compareDoubles, sliceComparator } from "../../core/data/compare.js";
import { type Datum, getDatum, vectorOf } from "../../core/data/datum.js";
import { type DataType, layoutOf } from "../../core/data/types.js";
import { Vector } from "../../core/data/vector.js";
import type { Whole } from "../../core/data/whole.js";
import type { Expression } from "../../core/plan/expressions.js";
import type { Value } from "./definition.js";

/** How a value of some type is held while it is computed on. */
export type Form = "boolean" | "int" | "double" | "whole" | "slice";

const FORMS = { int32: "int", int64: "whole", float64: "double", slice: "slice" } as const;

export function formOf(type: DataType): Form {
  if (type.kind === "boolean") return "boolean";
  return type.kind === "decimal" ? "whole" : FORMS[layoutOf(type)];
}

/** A vector that is read and written in kernel values. A slice that it gives lasts until the next one. */
export class Values {
  readonly vector: Vector;
  private readonly form: Form;
  private readonly slice = new Slice();

  constructor(type: DataType, vector = new Vector(type)) {
    this.vector = vector;
    this.form = formOf(type);
  }

  get(index: number): Value | null {
    const { vector, form } = this;
    if (vector.nulls[index] === 1) return null;
    if (form === "slice") return vector.getSlice(index, this.slice);
    if (form === "whole") return vector.getWhole(index);
    if (form === "double") return vector.doubles[index];
    return form === "int" ? vector.words[2 * index] : vector.words[2 * index] !== 0;
  }

  /** The vector must have room, and must have been reset since it last held a null at `index`. */
  set(index: number, value: Value | null): void {
    const { vector, form } = this;
    if (value === null) vector.setNull(index);
    else if (typeof value === "object") vector.setSlice(index, value.bytes, value.start, value.length);
    else if (form === "whole") vector.setWhole(index, value as Whole);
    else if (form === "double") vector.doubles[index] = value as number;
    else vector.words[2 * index] = Number(value);
  }
}

const SLACK_BYTES = 16;

/** The slices that hold literals, and so never change. */
const literals = new WeakSet<Slice>();

/** Text with room after it, so that appending it takes one wide copy and no loop. */
export function constantSlice(text: string): Slice {
  const slice = Slice.of(text + "\0".repeat(SLACK_BYTES));
  slice.length -= SLACK_BYTES;
  return slice;
}

export function datumToValue(datum: Datum, type: DataType): Value | null {
  if (datum === null || formOf(type) !== "slice") return datum as Value | null;
  const slice = typeof datum === "string" ? constantSlice(datum) : vectorOf(type, [datum]).getSlice(0, new Slice());
  literals.add(slice);
  return slice;
}

export function valueToDatum(value: Value | null, type: DataType): Datum {
  if (value === null || typeof value !== "object") return value;
  if (type.kind === "string") return value.toString();
  const values = new Values(type);
  values.vector.reset(1);
  values.set(0, value);
  return getDatum(values.vector, 0);
}

/** The value of an argument that is a literal. */
export function literalValue(expression: Expression | undefined): Datum | undefined {
  return expression?.kind === "Literal" ? expression.value : undefined;
}

function compareText(a: Slice, b: Slice): number {
  return compareBytes(a.bytes, a.start, a.length, b.bytes, b.start, b.length);
}

export function sameBytes(a: Slice, b: Slice): boolean {
  return a.length === b.length && equalBytes(a.bytes, a.start, b.bytes, b.start, a.length);
}

export type Comparator = (a: Value, b: Value) => number;

export function comparatorOf(type: DataType): Comparator {
  const form = formOf(type);
  if (form === "double") return compareDoubles as Comparator;
  if (form !== "slice") return (a, b) => (a === b ? 0 : a < b ? -1 : 1);
  const compare = sliceComparator(type);
  if (compare === compareBytes) return compareText as Comparator;
  return ((a: Slice, b: Slice) => compare(a.bytes, a.start, a.length, b.bytes, b.start, b.length)) as Comparator;
}

export function equalityOf(type: DataType): (a: Value, b: Value) => boolean {
  if (type.kind === "string" || type.kind === "binary") return sameBytes as (a: Value, b: Value) => boolean;
  const compare = comparatorOf(type);
  return (a, b) => compare(a, b) === 0;
}

/** A kernel's scratch space for the string or binary value that it gives. */
export class Output {
  readonly sink = new ByteSink();
  private readonly slice = new Slice();

  get bytes(): Bytes {
    return this.sink.bytes;
  }

  /** Starts a value of at most `length` bytes, to be written from offset 0 and ended by `finish`. */
  allocate(length: number): Buffer {
    this.sink.size = 0;
    this.sink.reserve(length);
    return this.sink.bytes.u8;
  }

  /** Starts a value that is appended to. */
  clear(): this {
    this.sink.size = 0;
    return this;
  }

  append(slice: Slice): this {
    this.sink.append(slice.bytes, slice.start, slice.length);
    return this;
  }

  appendBytes(bytes: Bytes, start: number, length: number): this {
    this.sink.append(bytes, start, length);
    return this;
  }

  /** Appends `length` bytes of `pattern` over and over. */
  appendRepeated(pattern: Slice, length: number): this {
    if (length === 0) return this;
    const at = this.sink.reserve(length);
    const { u8 } = this.sink.bytes;
    const from = pattern.bytes.u8;
    if (length > 32) {
      if (pattern.length === 1) Uint8Array.prototype.fill.call(u8, from[pattern.start], at, at + length);
      else u8.fill(pattern.bytes.subarray(pattern.start, pattern.length), at, at + length);
    } else {
      for (let done = 0; done < length; done++) u8[at + done] = from[pattern.start + (done % pattern.length)];
    }
    return this;
  }

  finish(length = this.sink.size, start = 0): Slice {
    return this.slice.point(this.sink.bytes, start, length);
  }

  text(text: string): Slice {
    const u8 = this.allocate(3 * text.length);
    // For short ASCII text a loop beats the call into Node.
    if (text.length > 32) return this.finish(u8.write(text));
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code > 127) return this.finish(u8.write(text));
      u8[at] = code;
    }
    return this.finish(text.length);
  }

  binary(bytes: Uint8Array): Slice {
    this.allocate(bytes.length).set(bytes);
    return this.finish();
  }
}

/** Remembers what was made from an argument, such as a pattern, for as long as the argument stays the same. */
export function whileUnchanged<Made>(make: (text: string) => Made): (argument: Slice) => Made {
  const copy = new Output();
  let last: Slice | undefined;
  let made: Made;
  return (argument) => {
    if (last !== argument && (last === undefined || !sameBytes(last, argument))) {
      made = make(argument.toString());
      last = literals.has(argument) ? argument : copy.clear().append(argument).finish();
    }
    return made;
  };
}

export function viewOf({ bytes, start, length }: Slice): Uint8Array {
  return bytes.subarray(start, length);
}

/** Makes kernels that write their result to an `Output` of their own. */
export function withOutput<Made>(make: (output: Output) => Made): () => Made {
  return () => make(new Output());
}
