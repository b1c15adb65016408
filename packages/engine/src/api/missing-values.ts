import { Resolver } from "../analyzer/resolver.js";
import { apply, named, type Syntax } from "../analyzer/syntax.js";
import { analysisError } from "../common/errors.js";
import { type DataType, isNumeric } from "../data/types.js";
import type { Attribute } from "../plan/expressions.js";
import { outputOf } from "../plan/logical.js";
import { shown, toLiteral } from "../values/local-values.js";
import { Column, columnList } from "./column.js";
import type { DataFrame } from "./dataframe.js";

type Filler = string | number | bigint | boolean;
type Names = string | readonly string[];

/** The column, with null in place of NaN. */
function withoutNaN(column: Attribute): Syntax {
  const { type } = column;
  if (type.kind !== "double" && type.kind !== "float") return column;
  return apply("nanvl", column, { kind: "Cast", name: "cast", value: toLiteral(null), type });
}

function suits(value: Filler, type: DataType): boolean {
  return typeof value === "number" || typeof value === "bigint" ? isNumeric(type) : typeof value === type.kind;
}

/** `df.na`. A value is missing if it is null or NaN. */
export class DataFrameNaFunctions {
  constructor(private readonly frame: DataFrame) {}

  /** Drops the rows that miss `"any"` or `"all"` of the columns, or that have fewer than a number of them. */
  drop(columns?: readonly string[]): DataFrame;
  drop(how: "any" | "all" | number, columns?: Names): DataFrame;
  drop(first: "any" | "all" | number | readonly string[] = "any", second?: Names): DataFrame {
    const [how, names] = typeof first === "object" ? ["any", first] : [first, second];
    const present = this.columns(names).map((column) => new Column(withoutNaN(column)).isNotNull());
    const constant = (value: boolean | number): Column => new Column(toLiteral(value));
    if (how === "any") return this.frame.filter(present.reduce((all, next) => all.and(next), constant(true)));
    if (how === "all") return this.frame.filter(present.reduce((some, next) => some.or(next), constant(false)));
    if (typeof how === "number") {
      return this.frame.filter(present.reduce((total, next) => total.plus(next.cast("int")), constant(0)).geq(how));
    }
    throw analysisError(
      "INVALID_PARAMETER_VALUE",
      `na.drop takes "any", "all", a number or an array, not ${shown(how)}.`,
    );
  }

  /** Fills the columns whose type suits the value, or each named column with its own: `{ fare: 0, city: "?" }`. */
  fill(value: Filler | Readonly<Record<string, Filler>>, columns?: Names): DataFrame {
    const fillers = new Map<Attribute, Filler>(
      typeof value === "object" && value !== null
        ? Object.entries(value).map(([name, filler]) => [this.columns(name)[0], filler])
        : this.columns(columns).flatMap((column) => (suits(value, column.type) ? [[column, value]] : [])),
    );
    const filled = outputOf(this.frame.plan).map((column): Syntax => {
      const filler = fillers.get(column);
      if (filler === undefined) return column;
      const typed: Syntax = { kind: "Cast", name: "cast", value: toLiteral(filler), type: column.type };
      return named(apply("coalesce", withoutNaN(column), typed), column.name);
    });
    return this.frame.select(filled.map((syntax) => new Column(syntax)));
  }

  private columns(names?: Names): readonly Attribute[] {
    const { relation, session } = this.frame;
    if (names === undefined) return outputOf(relation.plan);
    return new Resolver(relation, session.environment()).resolveAll(columnList([names])).map((column) => {
      if (column.kind === "Attribute") return column;
      throw analysisError("UNSUPPORTED_FEATURE", "na works on whole columns, not on a struct's fields.");
    });
  }
}
