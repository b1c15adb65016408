/**
 * A lambda such as `x -> x + 1` is a call of `lambdafunction` on its body and its variables, so every walk and rewrite
 * of expressions reaches into it. The code generator writes its body into a loop over elements, or turns it into a
 * JavaScript function, which a kernel receives as an argument. Answers to Spark's LambdaFunction and NamedLambdaVariable.
 */
import { type DataType, INT } from "../../core/data/types.js";
import { argumentsOf, type Call, type Expression, literal, newExpressionId } from "../../core/plan/expressions.js";
import { mismatch } from "./coercion.js";
import { callOf, type Definition, type Family, type ScalarDefinition, type Site, type Value } from "./definition.js";

/** A lambda as a kernel sees it. A slice that it gives lasts until it is called again. */
export type Lambda<Result = Value> = (...values: (Value | null)[]) => Result | null;

export interface VariableType {
  readonly type: DataType;
  readonly nullable: boolean;
}

/** A function that takes lambdas, which come after its other arguments. */
export interface HigherOrder extends ScalarDefinition {
  readonly firstLambda: number;
  /** What the lambda that follows the arguments `before` is given. The body cannot be typed without this. */
  variables(before: readonly Expression[], site: Site): VariableType[];
  /** Whether the lambda may leave out its last variable, the element's index. */
  readonly indexed?: boolean;
}

/** Its one argument counts the variables around it, so `x -> x + 1` and `y -> y + 1` are the same expression. */
export interface Variable extends Call {
  /** Its name and number in a plan. */
  readonly label: string;
}

export function variableOf(name: string, depth: number, { type, nullable }: VariableType): Variable {
  const call = callOf("namedlambdavariable", [literal(depth, INT)], type, nullable);
  return { ...call, label: `${name}#${newExpressionId()}` };
}

export function lambdaOf(body: Expression, variables: readonly Expression[]): Call {
  return callOf("lambdafunction", [body, ...variables], body.type, false);
}

export function isVariable(expression: Expression): expression is Variable {
  return expression.kind === "Call" && expression.name === "namedlambdavariable";
}

export function isLambda(expression: Expression): expression is Call & { name: "lambdafunction" } {
  return expression.kind === "Call" && expression.name === "lambdafunction";
}

export function depthOf({ args: [depth] }: Call): number {
  return depth.kind === "Literal" ? Number(depth.value) : Number.NaN;
}

/** Whether the expression reads a variable of a lambda that lies outside it. */
export function readsVariables(expression: Expression, bound: readonly number[] = []): boolean {
  if (isVariable(expression)) return !bound.includes(depthOf(expression));
  const inner = isLambda(expression) ? [...bound, ...(expression.args.slice(1) as Call[]).map(depthOf)] : bound;
  return argumentsOf(expression).some((argument) => readsVariables(argument, inner));
}

function misplaced(_: readonly Expression[], site: Site): never {
  throw mismatch("UNEXPECTED_INPUT_TYPE", site, "write a lambda such as x -> x + 1, in a function that takes one.");
}

/** What a lambda is given, and how many of those variables it must name. */
export interface Offer {
  readonly types: readonly VariableType[];
  readonly least: number;
}

export function offeredVariables(definition: Definition, before: readonly Expression[], site: Site): Offer | undefined {
  const { firstLambda = Infinity, variables, indexed } = definition as HigherOrder;
  if (before.length < firstLambda) return undefined;
  const types = variables(before, site);
  return { types, least: types.length - (indexed ? 1 : 0) };
}

export const lambdaParts: Family = {
  lambdafunction: {
    usage: "body, variables...",
    sqlOnly: true,
    about: "What a lambda and its variables resolve to. Plans and automatic column names show them.",
    takesNulls: true,
    resolve: misplaced,
    print: (parts, style) => `lambdafunction(${parts.join(", ")}${style === "plan" ? ", false" : ""})`,
  },
  namedlambdavariable: {
    usage: "depth",
    sqlOnly: true,
    about: "What a lambda and its variables resolve to. Plans and automatic column names show them.",
    takesNulls: true,
    resolve: misplaced,
    print: () => "namedlambdavariable()",
  },
};
