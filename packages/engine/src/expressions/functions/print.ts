/** Expressions as Spark prints them: in plans, and as the names of columns that have no alias. */
import { typeName } from "../../core/data/types.js";
import type { AggregateCall, Call, Expression, Literal, WindowFrame } from "../../core/plan/expressions.js";
import { isDatetime, isNested } from "./cast/rules.js";
import type { PrintStyle } from "./definition.js";
import { TABLE } from "./table.js";
import { formatDatum, hexOf } from "./text.js";

type Written = Pick<Call, "name" | "args">;

/** A column is named after what the user wrote, before any implicit cast, default argument or expansion. */
const written = new WeakMap<Expression, Written>();

export function writtenAs(expression: Expression, name: string, args: readonly Expression[]): Expression {
  // A copy, since an expansion may return a node that has a name of its own.
  const copy = { ...expression };
  written.set(copy, { name, args });
  return copy;
}

/** The zones in which timestamp literals were written. */
const literalZones = new WeakMap<Expression, string>();

export function writtenInZone(literal: Literal, timeZone: string | undefined): Literal {
  literalZones.set(literal, timeZone ?? "");
  return literal;
}

export function explainText(expression: Expression): string {
  return print(expression, "plan");
}

export function columnName(expression: Expression): string {
  const { name, args } = written.get(expression) ?? {};
  const [child] = args ?? [];
  if ((name === "cast" || name === "try_cast") && (child.kind === "Attribute" || child.kind === "Alias"))
    return child.name;
  return expression.kind === "Alias" ? expression.name : print(expression, "name");
}

function print(expression: Expression, style: PrintStyle): string {
  // The analyzer's placeholders for windows and subqueries bring their own text.
  if ("text" in expression) return expression.text as string;
  const source = style === "name" ? written.get(expression) : undefined;
  if (source) return printCall(expression, source, style);
  const suffix = expression.type.kind === "long" ? "L" : "";
  switch (expression.kind) {
    case "Attribute":
      return style === "plan" ? `${expression.name}#${expression.id}${suffix}` : expression.name;
    case "Alias":
      if (style === "name" && (expression.args[0] as Call).name === "get_field")
        return print(expression.args[0], style);
      return `${print(expression.args[0], style)} AS ${expression.name}${style === "plan" ? `#${expression.id}${suffix}` : ""}`;
    case "Literal":
      return printLiteral(expression, style);
    case "ScalarSubquery":
      if (expression.pruning) return `dynamicpruning#${expression.id}`;
      return style === "plan" ? `scalar-subquery#${expression.id} []` : "scalarsubquery()";
    case "WindowCall":
      return `${print(expression.args[0], style)} ${printFrame(expression.frame)}`;
    default: {
      const { name, args } = expression;
      const definition = TABLE.get(name);
      if (style === "name" && name === "cast") return print(args[0], style);
      const zoned = style === "name" && definition?.kind !== "aggregate" && definition?.zoned;
      return printCall(expression, { name, args: zoned ? args.slice(0, -1) : args }, style);
    }
  }
}

function printLiteral(literal: Literal, style: PrintStyle): string {
  const { value, type } = literal;
  if (value === null) return style === "plan" ? "null" : "NULL";
  if (value instanceof Uint8Array) return style === "plan" ? `0x${hexOf(value)}` : `X'${hexOf(value)}'`;
  const text = formatDatum(value, type, literalZones.get(literal) ?? "UTC", "cast");
  // Java's BigDecimal prints a number below a millionth with an exponent.
  const [, sign, zeros, first, rest] = (type.kind === "decimal" && /^(-?)0\.(0{6,})(\d)(\d*)$/.exec(text)) || [];
  if (zeros) return `${sign}${first}${rest && `.${rest}`}E-${zeros.length + 1}`;
  if (style === "plan") return type.kind === "array" ? text.replaceAll(", ", ",") : text;
  if (type.kind === "calendar_interval") return `INTERVAL '${text}'`;
  return isDatetime(type) ? `${type.kind.toUpperCase()} '${text}'` : text;
}

function printCall(expression: Expression, { name, args }: Written, style: PrintStyle): string {
  const parts: string[] = [];
  for (const argument of args) parts.push(print(argument, style));
  if (name === "cast" || name === "try_cast") {
    if (style === "name" && name === "cast" && isNested(expression.type)) return parts[0];
    const type = typeName(expression.type);
    return style === "plan"
      ? `${name}(${parts[0]} as ${type})`
      : `${name.toUpperCase()}(${parts[0]} AS ${type.toUpperCase()})`;
  }
  if (name === "get_field") return `${parts[0]}.${fieldName(args) ?? parts[1]}`;
  const { distinct, filter } = expression as Partial<AggregateCall>;
  if (distinct) parts[0] = `${style === "plan" ? "distinct" : "DISTINCT"} ${parts[0]}`;
  const text = TABLE.get(name)?.print?.(parts, style, name, args) ?? `${name}(${parts.join(", ")})`;
  return filter ? `${text} FILTER (WHERE ${print(filter, style)})` : text;
}

function fieldName([{ type }, field]: readonly Expression[]): string | undefined {
  const struct = type.kind === "array" ? type.element : type;
  const { value } = field as Literal;
  return struct.kind === "struct" && typeof value === "number" ? struct.fields[value].name : undefined;
}

function printFrame({ unit, from, to }: WindowFrame): string {
  const bound = (offset: WindowFrame["from"], unbounded: string): string => {
    if (offset === null) return `${unbounded}$()`;
    if (offset === 0 || offset === "current") return "currentrow$()";
    return typeof offset === "number" ? String(offset) : explainText(offset);
  };
  const bounds = `${bound(from, "unboundedpreceding")}, ${bound(to, "unboundedfollowing")}`;
  return `specifiedwindowframe(${unit === "rows" ? "RowFrame" : "RangeFrame"}, ${bounds})`;
}
