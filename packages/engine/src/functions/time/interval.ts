import type { Expression } from "../../plan/expressions.js";
import { isDatetime } from "../cast/rules.js";
import type { Site } from "../definition.js";

/** `+` and `-` on dates. Undefined if the operands are not a date and a count of days. */
export function datetimeArithmetic(operator: string, args: readonly Expression[], site: Site): Expression | undefined {
  if (!isDatetime(args[0].type) || (operator !== "+" && operator !== "-")) return undefined;
  return site.call(operator === "+" ? "date_add" : "date_sub", ...args);
}
