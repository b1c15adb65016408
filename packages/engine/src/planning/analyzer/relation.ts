import type { Datum } from "../../core/data/datum.js";
import type { DataType } from "../../core/data/types.js";
import type { Attribute, Expression } from "../../core/plan/expressions.js";
import { type LogicalPlan, outputOf } from "../../core/plan/logical.js";
import type { Udf } from "../../expressions/functions/scalar/user.js";
import { checkExtent } from "./limits.js";
import type { FileQuery, Query, Syntax, WindowSyntax } from "./syntax.js";

/** A column with the alias of the table that it came from. */
export interface ScopeColumn {
  readonly attribute: Attribute;
  readonly qualifier?: string;
  /** Set for `_metadata`, which needs no qualifier though it is hidden, and is no part of `t.*`. */
  readonly isMetadata?: boolean;
}

/** A resolved plan, with what the analyzer must know to resolve names above it. */
export interface Relation {
  readonly plan: LogicalPlan;
  /** One for each output of `plan`. */
  readonly columns: readonly ScopeColumn[];
  /** Not in the output, but a name still finds them: each side's own key of a USING join, and `_metadata`. */
  readonly hidden: readonly ScopeColumn[];
  /** What a projection or aggregate read. A filter or sort above it may still use those columns. */
  readonly below?: Relation;
  /** Whether this relation aggregates `below`. */
  readonly aggregated?: boolean;
}

/** What DECLARE creates. */
export interface SessionVariable {
  readonly name: string;
  readonly type: DataType;
  readonly value: Datum;
  /** Computed again for `SET VAR name = DEFAULT`. */
  readonly initial: Syntax;
}

/** What a name can refer to, apart from the columns of the operator's input. */
export interface Environment {
  readonly timeZone: string | undefined;
  readonly ansi: boolean;
  readonly lastKeyWins: boolean;
  readonly database: string;
  readonly parseType: (text: string) => DataType;
  readonly evaluate: (constant: Expression) => Datum;
  /** The registered UDFs, by their names in lower case. */
  readonly udfs?: ReadonlyMap<string, Udf>;
  /** Throws if the session cannot run JavaScript functions. */
  checkUserFunction?(): void;
  table(name: string): Relation;
  variable(name: string): SessionVariable | undefined;
  file(query: FileQuery): Relation;
  query(query: Query, environment: Environment): Relation;
  /** In a subquery, the relations of the queries around it, innermost first. */
  readonly outer?: readonly Relation[];
  readonly windows?: ReadonlyMap<string, WindowSyntax>;
}

/** Columns that `plan` passes through from `input` keep their qualifiers. */
export function relationOf(plan: LogicalPlan, input?: Relation): Relation {
  checkExtent(plan);
  const qualified = input?.columns.filter((column) => column.qualifier !== undefined) ?? [];
  const qualifiers = new Map(qualified.map((column) => [column.attribute.id, column.qualifier]));
  const columns = outputOf(plan).map((attribute) => ({ attribute, qualifier: qualifiers.get(attribute.id) }));
  return { plan, columns, hidden: [] };
}

/** The same columns and names over a plan that only drops or moves rows. */
export function withPlan(relation: Relation, plan: LogicalPlan): Relation {
  checkExtent(plan);
  const output = outputOf(relation.plan);
  const widened = outputOf(plan).length > output.length;
  return { ...relation, plan: widened ? { kind: "Project", columns: output, input: plan } : plan };
}
