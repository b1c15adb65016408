/** Resolves `function OVER (window)`, and gives it the frame that Spark would. */

import { analysisError } from "../../../core/common/errors.js";
import {
  type DataType,
  INT,
  isIntegral,
  isInterval,
  isNumeric,
  isTimestamp,
  NULL,
  quotedType,
  sameType,
} from "../../../core/data/types.js";
import { replaceParts, unaliased } from "../../../core/plan/equivalence.js";
import {
  type AggregateCall,
  argumentsOf,
  type Call,
  type Expression,
  type Literal,
  literal,
  type SortOrder,
  TRUE,
  type WindowFrame,
} from "../../../core/plan/expressions.js";
import { call, cast, functionKind } from "../../../expressions/functions/index.js";
import { columnName } from "../../../expressions/functions/print.js";
import { refuseModifiers, resolveAggregate } from "../calls.js";
import { constantOf, wholeOf } from "../constants.js";
import { type DeferredWindow, forbid, uniqueName } from "../deferred.js";
import { checkOrderable } from "../keys.js";
import { quoted } from "../names.js";
import type { Resolver } from "../resolver.js";
import type { ApplySyntax, BoundarySyntax, FrameSyntax, OverSyntax } from "../syntax.js";

const BAD_FRAME = "DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME";

export function resolveWindow({ value, window: given }: OverSyntax, resolver: Resolver): Expression {
  const window = typeof given === "string" ? resolver.environment.windows?.get(given.toLowerCase()) : given;
  if (!window) throw analysisError("MISSING_WINDOW_SPECIFICATION", `No WINDOW clause defines ${quoted(`${given}`)}.`);
  const name = value.kind === "Apply" ? value.name.toLowerCase() : "";
  const kind = functionKind(name);
  if (value.kind !== "Apply" || (kind !== "aggregate" && kind !== "window")) {
    const reason = `"${columnName(resolver.resolve(value))}" is not an aggregate or a window function.`;
    throw analysisError("UNSUPPORTED_EXPR_FOR_WINDOW", reason, "Apply OVER to the function itself.");
  }
  if (value.distinct) {
    const hint = "size(collect_set(x) OVER w) counts distinct values.";
    throw analysisError("DISTINCT_WINDOW_FUNCTION_UNSUPPORTED", "Distinct window functions are not supported.", hint);
  }
  if (value.filter) throw analysisError("UNSUPPORTED_FEATURE", "A window function cannot have a FILTER.");
  const whole = kind === "window" ? resolveWindowFunction(name, value, resolver) : resolveAggregate(value, resolver);
  const partitionBy = resolver.resolveAll(window.partitionBy);
  const order = window.orderBy.map((syntax) => resolver.sortOrder(syntax));
  const keys = [...partitionBy, ...order.map(({ key }) => key)];
  checkOrderable(keys);
  const explicit = window.frame && resolveFrame(window.frame, order, resolver);
  const defer = (fn: AggregateCall | Call): DeferredWindow => {
    const args = [...argumentsOf(fn), ...keys];
    forbid(args, ["window", "generator"], "A window function");
    const frame = frameFor(fn, order, explicit);
    const text = `${columnName(fn)} OVER (${windowText(partitionBy, order, frame, fn.name)})`;
    const { type, nullable } = fn;
    return {
      kind: "Call",
      name: uniqueName(),
      args,
      type,
      nullable,
      fn,
      partitionKeys: partitionBy.length,
      order,
      frame,
      text,
    };
  };
  // The function table may have written an aggregate as a formula over simpler ones.
  if (kind === "window") return defer(whole as Call);
  return replaceParts(whole, (node) => (node.kind === "AggregateCall" ? defer(node) : undefined));
}

/** IGNORE NULLS is the last argument of the functions that take it. */
function resolveWindowFunction(name: string, syntax: ApplySyntax, resolver: Resolver): Expression {
  const args = resolver.resolveAll(syntax.args).map(unaliased);
  const skips = syntax.ignoreNulls && ["lag", "lead", "nth_value"].includes(name);
  refuseModifiers(skips ? { ...syntax, ignoreNulls: false } : syntax);
  const defaults = name === "nth_value" ? [] : [literal(1, INT), literal(null, NULL)].slice(args.length - 1);
  return call(name, skips ? [...args, ...defaults, TRUE] : args, resolver.environment);
}

function frameFor(fn: AggregateCall | Call, order: readonly SortOrder[], explicit?: WindowFrame): WindowFrame {
  const running: WindowFrame = { unit: "range", from: null, to: "current" };
  const partial = order.length > 0 || (explicit && (explicit.from !== null || explicit.to !== null));
  const sorts =
    /^(median|percentile_cont|percentile_disc)\(/.test(columnName(fn)) || (fn.name === "listagg" && fn.args.length > 2);
  if (sorts && partial) {
    const reason = `${fn.name} sorts its values itself, so its window can have no ORDER BY and no frame.`;
    throw analysisError("INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC", reason);
  }
  if (fn.kind === "AggregateCall")
    return explicit ?? (order.length > 0 ? running : { unit: "rows", from: null, to: null });
  if (order.length === 0) {
    const reason = `Window function ${fn.name} requires window to be ordered.`;
    throw analysisError("WINDOW_FUNCTION_FRAME_NOT_ORDERED", reason, "Add ORDER BY to the window.");
  }
  if (fn.name === "nth_value") return explicit ?? running;
  let required: WindowFrame = fn.name === "cume_dist" ? running : { unit: "rows", from: null, to: 0 };
  if (fn.name === "lag" || fn.name === "lead") {
    const distance = Number(wholeOf(fn.args[1], `The offset of ${fn.name}`, "DATATYPE_MISMATCH.NON_FOLDABLE_INPUT"));
    const offset = fn.name === "lag" ? 0 - distance : distance;
    required = { unit: "rows", from: offset, to: offset };
  }
  if (!explicit || frameText(explicit) === frameText(required)) return required;
  const reason = `${fn.name} has its own frame, ${frameText(required)}, and cannot take another.`;
  throw analysisError("WINDOW_FUNCTION_AND_FRAME_MISMATCH", reason);
}

function resolveFrame({ unit, from, to }: FrameSyntax, order: readonly SortOrder[], resolver: Resolver): WindowFrame {
  const rows = (boundary: BoundarySyntax): number | null => {
    if (typeof boundary === "string") return boundary === "current" ? 0 : null;
    const offset = Number(wholeOf(cast(checkedRows(resolver.resolve(boundary.offset)), INT), "A frame", BAD_FRAME));
    return boundary.preceding ? 0 - offset : offset;
  };
  const range = (boundary: BoundarySyntax): Literal | "current" | null => {
    if (typeof boundary === "string") return boundary === "current" ? boundary : null;
    if (order.length !== 1) {
      throw analysisError(`DATATYPE_MISMATCH.RANGE_FRAME_MULTI_ORDER`, "A RANGE with an offset needs one sort key.");
    }
    return rangeOffset(boundary, order[0].key.type, resolver);
  };
  const { timeZone } = resolver.environment;
  const frame: WindowFrame =
    unit === "rows" ? { unit, from: rows(from), to: rows(to) } : { unit, from: range(from), to: range(to), timeZone };
  if (unit === "range" && order.length === 0) {
    if (frame.from === null && frame.to === null) return { unit: "rows", from: null, to: null };
    throw analysisError("DATATYPE_MISMATCH.RANGE_FRAME_WITHOUT_ORDER", "A RANGE frame needs ORDER BY.");
  }
  const [first, last] = [frame.from, frame.to].filter((bound) => typeof bound === "object" && bound !== null);
  if (first && last && !sameType(first.type, last.type)) {
    const reason = `A frame cannot start at a ${quotedType(first.type)} and end at a ${quotedType(last.type)}.`;
    throw analysisError(`${BAD_FRAME}_DIFF_TYPES`, reason);
  }
  if (frame.from !== null && frame.to !== null && positionOf(frame.from) > positionOf(frame.to)) {
    throw analysisError(`${BAD_FRAME}_WRONG_COMPARISON`, `The frame ${frameText(frame)} ends before it starts.`);
  }
  return frame;
}

function checkedRows(offset: Expression): Expression {
  if (isIntegral(offset.type)) return offset;
  throw analysisError(`${BAD_FRAME}_UNACCEPTED_TYPE`, `A ROWS frame counts whole rows, not "${columnName(offset)}".`);
}

/** The type in which an offset is added to the sort key, if it can be. */
function offsetType(offset: DataType, key: DataType): DataType | undefined {
  if (isTimestamp(key)) return isInterval(offset) ? offset : undefined;
  if (isInterval(key)) return offset.kind === key.kind ? key : undefined;
  if (key.kind !== "date") return isNumeric(key) && isNumeric(offset) ? key : undefined;
  if (isInterval(offset)) return offset.kind === "year_month" || offset.to === "day" ? offset : undefined;
  return isNumeric(offset) ? INT : undefined;
}

function rangeOffset(
  { offset, preceding }: Exclude<BoundarySyntax, string>,
  key: DataType,
  resolver: Resolver,
): Literal {
  const given = resolver.resolve(offset);
  const type = offsetType(given.type, key);
  const amount = type && cast(given, type);
  const value = amount && constantOf(preceding ? call("negative", [amount]) : amount, "A frame", BAD_FRAME);
  if (amount && value !== undefined && value !== null) return literal(value, amount.type);
  const reason = `This RANGE offset does not fit a sort key of type ${quotedType(key)}.`;
  const hint = "A number fits a number or a date; an INTERVAL fits a timestamp, or a date if it counts days or months.";
  throw analysisError("DATATYPE_MISMATCH.RANGE_FRAME_INVALID_TYPE", reason, hint);
}

function positionOf(boundary: number | Literal | "current"): number {
  if (boundary === "current") return 0;
  return typeof boundary === "number" ? boundary : Number(boundary.value);
}

function frameText({ unit, from, to }: WindowFrame): string {
  const text = (boundary: WindowFrame["from"], open: string): string => {
    if (boundary === null) return `UNBOUNDED ${open}`;
    if (positionOf(boundary) === 0) return "CURRENT ROW";
    const amount = typeof boundary === "object" ? columnName(boundary) : String(boundary);
    return positionOf(boundary) < 0 ? `${amount.replace("-", "")} PRECEDING` : `${amount} FOLLOWING`;
  };
  return `${unit.toUpperCase()} BETWEEN ${text(from, "PRECEDING")} AND ${text(to, "FOLLOWING")}`;
}

/** Spark names the frame of lag by a negative distance forwards. */
function lagText({ from }: WindowFrame): string {
  return `ROWS BETWEEN ${from} FOLLOWING AND ${from} FOLLOWING`;
}

function windowText(
  partitionBy: readonly Expression[],
  order: readonly SortOrder[],
  frame: WindowFrame,
  fn: string,
): string {
  const sorted = order.map(
    ({ key, descending, nullsFirst }) =>
      `${columnName(key)} ${descending ? "DESC" : "ASC"} NULLS ${nullsFirst ? "FIRST" : "LAST"}`,
  );
  const clause = (keyword: string, items: string[]): string =>
    items.length > 0 ? `${keyword} ${items.join(", ")} ` : "";
  return (
    clause("PARTITION BY", partitionBy.map(columnName)) +
    clause("ORDER BY", sorted) +
    (fn === "lag" ? lagText(frame) : frameText(frame))
  );
}
