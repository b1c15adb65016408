/**
 * V8 never optimizes a very long function, so a filter of thousands of ORs would run a hundred times too slowly. The
 * large parts of such an expression become functions of their own. Parts of one shape then share their machine code.
 */
import { memoize } from "../../core/common/memoize.js";
import { argumentsOf, type Call, type Expression } from "../../core/plan/expressions.js";
import { isLambda, isVariable } from "../functions/lambda.js";
import type { Identities } from "./identity.js";

/** The nodes of an expression that one function computes itself, and the least that are worth a call. */
const MOST_NODES = 256;
const LEAST_NODES = 32;
/** A function of its own cannot use its caller's values. A part that repeats itself more than this stays inside. */
const MOST_REPEATS = 8;
/** CASE keeps so many of its arguments, and passes the rest to another CASE in its ELSE. */
const LEADING_BRANCHES = 64;

const nodesIn: (expression: Expression) => number = memoize((expression: Expression) =>
  argumentsOf(expression).reduce((nodes, argument) => nodes + nodesIn(argument), 1),
);

/** Whether `part` goes into a function of its own, when the one being written has computed `written` nodes. */
export function isOutlined(part: Call, written: number, identities: Identities): boolean {
  const nodes = nodesIn(part);
  if (nodes < LEAST_NODES || written + nodes <= MOST_NODES) return false;
  // A part that is too large for any one function begins here, while there is room.
  if (nodes > MOST_NODES && written < MOST_NODES / 2) return false;
  const distinct = new Set<number>();
  const pending: Expression[] = [part];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (isLambda(next) || isVariable(next)) return false;
    if (distinct.size < distinct.add(identities.of(next)).size)
      for (const argument of argumentsOf(next)) pending.push(argument);
  }
  return nodes <= MOST_REPEATS * distinct.size;
}

/** A long CASE has no large parts until it is nested. */
export function withNestedBranches(call: Call): Call {
  const { name, args } = call;
  if (name !== "case_when" || args.length < 2 * LEADING_BRANCHES) return call;
  return { ...call, args: [...args.slice(0, LEADING_BRANCHES), { ...call, args: args.slice(LEADING_BRANCHES) }] };
}
