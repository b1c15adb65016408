/** What a row of the function table holds: a typing rule, and a way to compute the function. */

import type { Slice } from "../../core/data/bytes.js";
import type { Datum } from "../../core/data/datum.js";
import type { DataType } from "../../core/data/types.js";
import type { Whole } from "../../core/data/whole.js";
import type { AggregateCall, Call, Expression, SortOrder } from "../../core/plan/expressions.js";
import type { SpecialBuffer } from "./aggregate/buffers.js";
import type { ElementsEmitter } from "./nested/in-place.js";

/** A value while it is computed on. Longs, timestamps and decimals are `Whole`; a `Slice` lasts until the next row. */
export type Value = boolean | Whole | Slice;

/** Computes one row's value from arguments of the types that the typing rule chose. */
export type Kernel = (...values: never[]) => Value | null;

export type CallBuilder = (name: string, ...args: Expression[]) => Expression;

/** Where a function is being called. */
export interface Site {
  readonly name: string;
  readonly timeZone: string;
  /** `spark.sql.ansi.enabled`, for the typing rules that differ by it. Kernels read `legacy` from their call. */
  readonly ansi: boolean;
  readonly call: CallBuilder;
  /** An expansion may repeat only an argument that is. */
  isDeterministic(expression: Expression): boolean;
  /** Reads a type or a list of fields, in SQL or as JSON. */
  parseType(text: string): DataType;
  readonly database: string;
  /** Undefined for an expression that can differ from row to row. */
  constantValue(expression: Expression): Datum | undefined;
}

/** Checks and casts the arguments, and returns the call or an expression that means the same. */
export type TypingRule = (args: readonly Expression[], site: Site) => Expression;

/** A value in generated code: the source of the value and of its null flag. */
export interface Operand {
  readonly value: string;
  readonly isNull: string;
}

/** A long in generated code, as the source of its two 32-bit words. */
export interface Halves {
  readonly low: string;
  readonly high: string;
}
/** The null flag of an operand that cannot be null. */
export const NEVER = "false";

/** The code generator, as the functions that choose which arguments to evaluate see it. */
export interface Emitter {
  evaluate(expression: Expression): Operand;
  /** Declares a variable that starts as null. */
  variable(type: DataType): Operand;
  assign(target: Operand, source: Operand): void;
  line(source: string): void;
  /** A block that runs if `condition` holds. `body` is given the statement that leaves it. */
  block(condition: string, body: (leave: string) => void): void;
  /** The name by which generated code can call this call's kernel. */
  kernel(call: Call): string;
  /** The name of an object that each task makes for itself. */
  scratch(make: () => object): string;
  /** Writes a lambda's body in place, with these values for its variables. */
  apply(lambda: Expression, values: readonly Operand[]): Operand;
  definitionOf(call: Call): ScalarDefinition;
}

/** Plans and automatic column names spell some functions differently. */
export type PrintStyle = "plan" | "name";

interface Row {
  /** The parameters, as the reference lists them: `x?` is optional, and `x...` stands for any number. */
  readonly usage: string;
  /** What the function gives: its line in the reference, and the comment on its wrapper in `spillway/functions`. */
  readonly about?: string;
  /** The parameters for which the wrapper takes a string as a constant. For the others it is a column's name. */
  readonly constants?: readonly string[];
  /** Only SQL and the analyzer spell this name, so it has no wrapper. */
  readonly sqlOnly?: boolean;
  /** Set if arguments can be given as `name => value`: the defaults of the parameters after the first. */
  readonly named?: readonly Expression[];
  /** Only the engine writes it, for an operation that users spell in another way. The reference leaves it out. */
  readonly internal?: boolean;
  readonly resolve: TypingRule;
  /**
   * What the function gives with ANSI mode off, where it would otherwise fail: null, or another value. Its calls are
   * then marked `legacy`, and for "null" also nullable. Unset: the mode does not change it.
   */
  readonly withoutAnsi?: "null" | "value";
  readonly print?: (args: readonly string[], style: PrintStyle, name: string, given: readonly Expression[]) => string;
}

export interface ScalarDefinition extends Row {
  readonly kind?: "window" | "generator";
  /** Makes the kernel for one call in one task, so that it can own scratch space. */
  readonly kernel?: (call: Call, partition: number) => Kernel;
  /** A source expression to use in place of a kernel call, for the types that have one. */
  readonly inline?: (call: Call, args: readonly string[], kernel: () => string) => string | undefined;
  /** Writes all of the call's code, including that of its arguments. Undefined leaves the call to the kernel. */
  readonly emit?: (call: Call, code: Emitter) => Operand | undefined;
  /** For a function that gives an array: writes the code of its elements, for a caller that wants them one by one. */
  readonly elements?: ElementsEmitter;
  /** For a function that gives any long, and never null: writes its code, for a caller that takes the long in halves. */
  readonly halves?: (call: Call, code: Emitter) => Halves;
  /** For a function that gives a struct: the name of one with the same arguments, whose kernel gives its `Fields`. */
  readonly fieldsBy?: string;
  /** Unless this is set, a null argument makes the result null and the kernel never sees it. */
  readonly takesNulls?: boolean;
  readonly nondeterministic?: boolean;
  /** The typing rule appends the session's time zone to the arguments. */
  readonly zoned?: boolean;
}

/** New values for a group's buffer, all computed from the old ones. Nothing changes unless `when` is true. */
export interface Transition {
  readonly when?: Expression;
  readonly set: readonly Expression[];
}

/** An aggregate function as expressions over its buffer. */
export interface Fold {
  readonly buffer: readonly { readonly name: string; readonly type: DataType; readonly initial: Datum }[];
  update(buffer: readonly Expression[]): Transition;
  merge(buffer: readonly Expression[], other: readonly Expression[]): Transition;
  result(buffer: readonly Expression[]): Expression;
}

export interface AggregateDefinition extends Row {
  readonly kind: "aggregate";
  /** The buffer of a function that has no `fold`. */
  readonly buffer?: (aggregate: AggregateCall, call: CallBuilder) => SpecialBuffer;
  /** The arguments that `resolve` gets for a call with `WITHIN GROUP`. Unset: the function takes no such clause. */
  readonly withinGroup?: (
    args: readonly Expression[],
    order: readonly SortOrder[],
    site: Site,
    distinct: boolean,
  ) => Expression[];
  readonly fold?: (args: readonly Expression[], type: DataType, call: CallBuilder, legacy?: true) => Fold;
  readonly orderInsensitive?: boolean;
}

export type Definition = ScalarDefinition | AggregateDefinition;
export type Family = Readonly<Record<string, Definition>>;

export function callOf(
  name: string,
  args: readonly Expression[],
  type: DataType,
  nullable = args.some((argument) => argument.nullable),
): Call {
  return { kind: "Call", name, args, type, nullable };
}

/** A function that is written in terms of others. */
export function shorthand(usage: string, resolve: TypingRule): ScalarDefinition {
  return { usage, resolve };
}

/** A second name for a function. */
export function synonym(name: string, usage: string): ScalarDefinition {
  return shorthand(usage, (args, { call }) => call(name, ...args));
}

export function infix(symbol?: string): Row["print"] {
  return ([left, right], _, name) => `(${left} ${symbol ?? name} ${right})`;
}

/** What a kernel does with bad input: a `try_` function or a `legacy` call gives null, and any other throws. */
export function failure<Inputs extends unknown[]>(
  { name, legacy }: Call,
  error: (...inputs: Inputs) => Error,
): (...inputs: Inputs) => null {
  if (legacy || name.startsWith("try_")) return () => null;
  return (...inputs) => {
    throw error(...inputs);
  };
}
