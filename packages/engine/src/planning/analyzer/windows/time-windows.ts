/** `window(time, ...)` can repeat and drop rows, so it becomes a column that operators below the select list make. */
import { analysisError } from "../../../core/common/errors.js";
import { sameExpression, unaliased } from "../../../core/plan/equivalence.js";
import { type Attribute, alias, type Expression, newAttribute } from "../../../core/plan/expressions.js";
import { type LogicalPlan, outputOf } from "../../../core/plan/logical.js";
import { type CallContext, call, checkedSite } from "../../../expressions/functions/index.js";
import { type TimeWindows, timeWindows } from "../../../expressions/functions/time/windows.js";
import { ALL_RESTRICTED, forbid } from "../deferred.js";
import { expressionRecursion } from "../limits.js";
import { extractFields, findColumn } from "../names.js";
import { extended } from "../projections.js";
import type { Environment, Relation } from "../relation.js";
import { Resolver } from "../resolver.js";
import type { Selection } from "../select.js";
import type { ApplySyntax, Syntax } from "../syntax.js";

/** The same node if it holds no window. */
function replaceWindows(syntax: Syntax, replacement: (window: ApplySyntax) => Syntax): Syntax {
  switch (syntax.kind) {
    case "Apply": {
      if (syntax.name.toLowerCase() === "window" && !syntax.udf) return replacement(syntax);
      // Programs generate chains of these that are too long to recurse into.
      if (syntax.name === "and" || syntax.name === "or") return syntax;
      const args = syntax.args.map((argument) =>
        expressionRecursion.within(() => replaceWindows(argument, replacement)),
      );
      return args.every((argument, at) => argument === syntax.args[at]) ? syntax : { ...syntax, args };
    }
    case "Cast":
    case "Extract":
    case "Named": {
      const value = expressionRecursion.within(() => replaceWindows(syntax.value, replacement));
      return value === syntax.value ? syntax : { ...syntax, value };
    }
    default:
      return syntax;
  }
}

function withWindowColumn(
  input: LogicalPlan,
  { time, windows, allContain }: TimeWindows,
  context: CallContext,
): LogicalPlan {
  const hasTime = call("isnotnull", [time]);
  if (windows.length === 1)
    return extended({ kind: "Filter", condition: hasTime, input }, [alias(windows[0], "window")]);
  const [kept, column] = [outputOf(input), newAttribute("window", windows[0].type, true)];
  const projections = windows.map((window) => [...kept, window]);
  const compare = (operator: string, edge: string): Expression =>
    call(operator, [time, extractFields(column, [edge])], context);
  const condition = allContain ? hasTime : call("and", [compare(">=", "start"), compare("<", "end")]);
  return { kind: "Filter", condition, input: { kind: "Expand", projections, output: [...kept, column], input } };
}

/** The input with a column `window`, and the selection in terms of that column. Undefined if it has no window. */
export function extractTimeWindow(
  input: Relation,
  selection: Selection,
  environment: Environment,
): [Relation, Selection] | undefined {
  const resolver = new Resolver(input, environment);
  let made: { readonly from: TimeWindows; readonly plan: LogicalPlan; readonly column: Attribute } | undefined;
  const columnFor = ({ args }: ApplySyntax): Attribute => {
    const resolved = resolver.resolveAll(args).map(unaliased);
    forbid(resolved, ALL_RESTRICTED, "A time window");
    const from = timeWindows(resolved, checkedSite("window", resolved, environment));
    if (!made) {
      const plan = withWindowColumn(input.plan, from, environment);
      made = { from, plan, column: outputOf(plan).at(-1) as Attribute };
    }
    if (sameExpression(made.from.windows[0], from.windows[0])) return made.column;
    const reason = "One select list or grouping cannot have two different time windows.";
    throw analysisError("UNSUPPORTED_FEATURE", reason, "Select one, and then the other from the result.");
  };
  const replaced = (list: readonly Syntax[]): Syntax[] => list.map((syntax) => replaceWindows(syntax, columnFor));
  const grouping = selection.grouping && { ...selection.grouping, keys: replaced(selection.grouping.keys) };
  const items = replaced(selection.items);
  if (!made) return undefined;
  // The name `window` means the new column only if it meant nothing before, and `*` never does.
  const added = { attribute: made.column };
  const isNamed = findColumn(input, ["window"]) === undefined;
  const relation = {
    ...input,
    plan: made.plan,
    columns: [...input.columns, isNamed ? added : { attribute: { ...made.column, name: "" } }],
  };
  const withoutStars = items.flatMap((item) =>
    item.kind === "Star" && item.qualifier.length === 0 ? (resolver.expand(item) as Syntax[]) : item,
  );
  return [relation, { ...selection, grouping, items: withoutStars }];
}
