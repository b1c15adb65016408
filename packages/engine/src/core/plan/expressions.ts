/** Resolved expressions: immutable plain data in which every name is bound and every type is known. */
import type { Datum } from "../data/datum.js";
import { BOOLEAN, type DataType } from "../data/types.js";
import type { LogicalPlan } from "./logical.js";

interface Typed {
  readonly type: DataType;
  readonly nullable: boolean;
}

/** A column of some plan's output. Only `id` identifies it: names repeat and change. */
export interface Attribute extends Typed {
  readonly kind: "Attribute";
  readonly id: number;
  readonly name: string;
}

export interface Literal extends Typed {
  readonly kind: "Literal";
  readonly value: Datum;
}

/** A row of the function table applied to arguments of the types it takes. Operators and casts are functions too. */
export interface Call extends Typed {
  readonly kind: "Call";
  readonly name: string;
  readonly args: readonly Expression[];
  /** Set if it was written with ANSI mode off, and is a function that the mode changes. */
  readonly legacy?: true;
  /** Set if it makes a map, and was written while a repeated key replaces the earlier one. */
  readonly lastKeyWins?: true;
}

/** Makes a new column, which plans above refer to by `id`. */
export interface Alias extends Typed {
  readonly kind: "Alias";
  readonly id: number;
  readonly name: string;
  readonly args: readonly [Expression];
}

export interface AggregateCall extends Typed {
  readonly kind: "AggregateCall";
  readonly name: string;
  readonly args: readonly Expression[];
  readonly distinct: boolean;
  readonly legacy?: true;
  /** Only rows for which this is true are aggregated. */
  readonly filter?: Expression;
}

/** Frame bounds are offsets from the current row (negative is PRECEDING), or null for UNBOUNDED. */
export type WindowFrame =
  | { readonly unit: "rows"; readonly from: number | null; readonly to: number | null }
  /** A range bound is a literal that is added to the sort key, or subtracted if it descends. */
  | {
      readonly unit: "range";
      readonly from: Literal | "current" | null;
      readonly to: Literal | "current" | null;
      /** Where an interval's days and months are counted. Unset: in the machine's zone. */
      readonly timeZone?: string;
    };

/** An aggregate, ranking or offset function over a frame. Its Window node has the partitioning and order. */
export interface WindowCall extends Typed {
  readonly kind: "WindowCall";
  readonly args: readonly [AggregateCall | Call];
  readonly frame: WindowFrame;
}

/** An uncorrelated subquery of one value. It runs first, and its result takes its place. */
export interface ScalarSubquery extends Typed {
  readonly kind: "ScalarSubquery";
  readonly id: number;
  readonly plan: LogicalPlan;
  /** Set for a recursive table. `plan` then gives the first rows, and the value is the array of all rows. */
  readonly loop?: Loop;
  /** Set if `plan` is one side of a join. The value is then the array of that side's keys, to prune the other by. */
  readonly pruning?: Pruning;
}

export interface Pruning {
  /** All the side's join keys, and which of them is wanted. */
  readonly keys: readonly Expression[];
  readonly index: number;
  /** `broadcast` takes the keys from the join's own broadcast, `query` computes them again, and `either` does what it can. */
  readonly from: "broadcast" | "query" | "either";
}

export interface Loop {
  readonly step: LogicalPlan;
  /** The local relations that have this as their `loopId` stand for the round before. */
  readonly id: number;
  readonly levels?: number;
  /** How many rows are enough. */
  readonly rows?: number;
}

export type Expression = Attribute | Literal | Call | Alias | AggregateCall | WindowCall | ScalarSubquery;
export type NamedExpression = Attribute | Alias;

export interface SortOrder {
  readonly key: Expression;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

let lastId = -1;

export function newExpressionId(): number {
  return ++lastId;
}

export function newAttribute(name: string, type: DataType, nullable: boolean): Attribute {
  return { kind: "Attribute", id: newExpressionId(), name, type, nullable };
}

export function alias(child: Expression, name: string, id = newExpressionId()): Alias {
  return { kind: "Alias", id, name, args: [child], type: child.type, nullable: child.nullable };
}

export function literal(value: Datum, type: DataType): Literal {
  return { kind: "Literal", value, type, nullable: value === null };
}

export const TRUE = literal(true, BOOLEAN);
export const FALSE = literal(false, BOOLEAN);

export function ascending(key: Expression): SortOrder {
  return { key, descending: false, nullsFirst: true };
}

export function toAttribute(named: NamedExpression): Attribute {
  const { id, name, type, nullable } = named;
  return named.kind === "Attribute" ? named : { kind: "Attribute", id, name, type, nullable };
}

export function typesOf(expressions: readonly Expression[]): DataType[] {
  return expressions.map((expression) => expression.type);
}

export function argumentsOf(expression: Expression): readonly Expression[] {
  if (expression.kind === "AggregateCall" && expression.filter) return [...expression.args, expression.filter];
  return "args" in expression ? expression.args : [];
}

/** Returns the same node if `change` leaves every argument as it is. */
export function mapArguments(expression: Expression, change: (argument: Expression) => Expression): Expression {
  const before = argumentsOf(expression);
  const after = before.map((argument) => change(argument));
  if (after.every((argument, index) => argument === before[index])) return expression;
  if (expression.kind === "AggregateCall" && expression.filter) {
    return { ...expression, args: after.slice(0, -1), filter: after.at(-1) };
  }
  return { ...expression, args: after } as Expression;
}

/** Rewrites the arguments first, then the node. */
export function transformExpression(expression: Expression, rewrite: (node: Expression) => Expression): Expression {
  return rewrite(mapArguments(expression, (argument) => transformExpression(argument, rewrite)));
}

export function someExpression(expression: Expression, test: (node: Expression) => boolean): boolean {
  return test(expression) || argumentsOf(expression).some((argument) => someExpression(argument, test));
}

export function hasSubquery(expression: Expression): boolean {
  return someExpression(expression, (part) => part.kind === "ScalarSubquery");
}

/** The columns that these expressions read, by id. */
export function referencesOf(
  expressions: readonly Expression[],
  into = new Map<number, Attribute>(),
): Map<number, Attribute> {
  for (const expression of expressions) {
    if (expression.kind === "Attribute") into.set(expression.id, expression);
    else referencesOf(argumentsOf(expression), into);
  }
  return into;
}
