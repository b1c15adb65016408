/** Messages as bytes, and back. */
import protobuf from "protobufjs";
import { leftOut, type SparkError, sparkError } from "../core/common/errors.js";
import { fromWords } from "../core/data/whole.js";
import { DECLARATIONS } from "./declarations.js";

export const SERVICE = "/spark.connect.SparkConnectService";

/** How deep the server lets messages nest, by default. */
export const MAX_MESSAGE_DEPTH = 1024;
protobuf.util.recursionLimit = protobuf.Reader.recursionLimit = MAX_MESSAGE_DEPTH;

const { root } = protobuf.parse(DECLARATIONS);

/** A message to send: the fields of one of the declarations, in camel case. A 64-bit number is its digits. */
export type Message = { readonly [field: string]: unknown };

export function encode(name: string, message: Message): Uint8Array {
  return root.lookupType(name).encode(message).finish();
}

/** A field that was not sent is absent, unless it is a list or a map. */
export function decode<Shape>(name: string, bytes: Uint8Array): Shape {
  const type = root.lookupType(name);
  return type.toObject(type.decode(bytes), { longs: Number, arrays: true, objects: true }) as Shape;
}

export function invalidRequest(reason: string, hint?: string): SparkError {
  return sparkError("SparkException", "CONNECT_INVALID_PLAN", reason, hint);
}

/** Our name for an enum's value. */
export function nameIn<Name extends string>(values: Readonly<Record<Name, number>>, value = 0, what = "kind"): Name {
  const name = (Object.keys(values) as Name[]).find((key) => values[key] === value);
  if (name) return name;
  throw invalidRequest(`Spillway has no ${what} with the number ${value}.`);
}

/** The library would skip a field that is not declared, and the answer could then be wrong. */
class StrictReader extends protobuf.BufferReader {
  override skipType(): never {
    throw new Error(`before byte ${this.pos} it has a field that Spark 4.1 lacks`);
  }
}

function plainValue(field: protobuf.Field, value: unknown): unknown {
  if (field.resolvedType) return plainMessage(value as protobuf.Message);
  return field.long ? fromWords((value as protobuf.Long).low, (value as protobuf.Long).high) : value;
}

function plainMessage(message: protobuf.Message): Message {
  const plain: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(message)) {
    const field = message.$type.fields[name];
    if (/^no[A-Z]/.test(name) && value !== false) {
      const spelled = name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`).slice("no_".length);
      throw leftOut(`Spark Connect's ${message.$type.name}.${spelled}`);
    }
    if (field.repeated) plain[name] = value.map((item: unknown) => plainValue(field, item));
    else if (!field.map) plain[name] = plainValue(field, value);
    else plain[name] = Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plainValue(field, item)]));
  }
  return plain;
}

/** `decode` for the server. A 64-bit number is a `Whole`, and a field that we do not implement is an error. */
export function decodeRequest<Shape>(name: string, bytes: Buffer): Shape {
  let message: protobuf.Message;
  try {
    message = root.lookupType(name).decode(new StrictReader(bytes));
  } catch (error) {
    const { message: problem } = error as Error;
    if (!/nesting depth/.test(problem)) throw invalidRequest(`The ${name} cannot be read: ${problem}.`);
    const reason = `The plan is nested more than ${MAX_MESSAGE_DEPTH / 2} levels of operators and calls deep.`;
    throw invalidRequest(reason, "Add many columns with one select() or withColumns(), or use localCheckpoint().");
  }
  return plainMessage(message) as Shape;
}
