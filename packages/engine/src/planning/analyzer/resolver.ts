/** Turns syntax into a typed expression over one relation's columns. */

import { analysisError } from "../../core/common/errors.js";
import { BOOLEAN, quotedType, sameName } from "../../core/data/types.js";
import { alias, type Expression, literal, type SortOrder } from "../../core/plan/expressions.js";
import { outputOf } from "../../core/plan/logical.js";
import { evaluateConstant } from "../../expressions/codegen/index.js";
import { call, cast, explicitCast } from "../../expressions/functions/index.js";
import { columnName, writtenInZone } from "../../expressions/functions/print.js";
import { resolveCall } from "./calls.js";
import { ambiguousSide, candidatesFor } from "./identity.js";
import { expressionRecursion } from "./limits.js";
import { columnAt, extract, extractFields, findColumn, isFrom, quoted, unresolvedColumn } from "./names.js";
import type { Environment, Relation } from "./relation.js";
import { findVariable } from "./session-variables.js";
import { resolveSubquery } from "./subqueries/subqueries.js";
import type { BoundSyntax, CastSyntax, NameSyntax, StarSyntax, Syntax } from "./syntax.js";
import { resolveWindow } from "./windows/window-calls.js";

interface NamedVariable {
  readonly name: string;
  readonly value: Expression;
}

export interface ResolverOptions {
  /** Whether a name may be one that a projection below has dropped, as in a filter or a sort. */
  readonly looksBelow?: boolean;
  /** What a name means if no column has it: an alias from the select list. */
  readonly aliasNamed?: (name: string) => Expression | undefined;
  /** The variables of the lambdas around the expression, outermost first. They hide columns. */
  readonly variables?: readonly NamedVariable[];
}

export class Resolver {
  constructor(
    readonly relation: Relation,
    readonly environment: Environment,
    private readonly options: ResolverOptions = {},
  ) {}

  resolve(syntax: Syntax): Expression {
    return expressionRecursion.within(() => this.resolveNode(syntax));
  }

  get variables(): readonly NamedVariable[] {
    return this.options.variables ?? [];
  }

  /** The resolver for a lambda's body. */
  withVariables(own: readonly NamedVariable[]): Resolver {
    return new Resolver(this.relation, this.environment, { ...this.options, variables: [...this.variables, ...own] });
  }

  /** Resolves a list in which `*` stands for many columns. */
  resolveAll(list: readonly Syntax[]): Expression[] {
    return list.flatMap((syntax) => (syntax.kind === "Star" ? this.expand(syntax) : this.resolve(syntax)));
  }

  condition(syntax: Syntax, errorClass = "DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN"): Expression {
    const condition = this.resolve(syntax);
    if (condition.type.kind === "boolean" || condition.type.kind === "null") return cast(condition, BOOLEAN);
    const reason = `The condition "${columnName(condition)}" has the type ${quotedType(condition.type)}, not "BOOLEAN".`;
    throw analysisError(errorClass, reason);
  }

  sortOrder(syntax: Syntax): SortOrder {
    const ordered = syntax.kind === "Ordered" ? syntax : { value: syntax, descending: false, nullsFirst: true };
    return { key: this.resolve(ordered.value), descending: ordered.descending, nullsFirst: ordered.nullsFirst };
  }

  /** An aggregate function in HAVING or ORDER BY reads the rows that were grouped. */
  forAggregateArguments(): Resolver {
    let level = this.options.looksBelow ? this.relation : undefined;
    while (level && !level.aggregated) level = level.below;
    return level?.below ? new Resolver(level.below, this.environment) : this;
  }

  expand(star: StarSyntax): Expression[] {
    const { origin } = star;
    if (origin) return outputOf(origin).map((_, ordinal) => this.resolveBound({ kind: "Bound", origin, ordinal }));
    const excluded = new Set(star.except?.map((name) => this.resolve(name)));
    if ([...excluded].some((column) => column.kind !== "Attribute")) {
      throw analysisError("UNSUPPORTED_FEATURE", "* EXCEPT of a struct's field is not supported.");
    }
    return this.columnsOf(star.qualifier).filter((column) => !excluded.has(column));
  }

  private columnsOf(qualifier: readonly string[]): Expression[] {
    const { columns, hidden } = this.relation;
    if (qualifier.length === 0) return columns.map(({ attribute }) => attribute);
    const own = [...hidden, ...columns].filter(
      (column) => !column.isMetadata && qualifier.length === 1 && isFrom(column, qualifier[0]),
    );
    if (own.length > 0) return own.map(({ attribute }) => attribute);
    const [around, ...further] = this.environment.outer ?? [];
    const match = findColumn(this.relation, qualifier);
    if (!match && around) return new Resolver(around, { ...this.environment, outer: further }).columnsOf(qualifier);
    const struct = match && extractFields(match.attribute, match.fields);
    if (struct?.type.kind === "struct") {
      return struct.type.fields.map(({ name }) => alias(extractFields(struct, [name]), name));
    }
    const reason = `Cannot resolve ${quoted(...qualifier)}.*: it is neither a table's alias nor a struct column.`;
    throw analysisError("CANNOT_RESOLVE_STAR_EXPAND", reason);
  }

  private resolveNode(syntax: Syntax): Expression {
    switch (syntax.kind) {
      case "Literal":
      case "Attribute":
        return syntax;
      case "Name":
        return this.resolveName(syntax);
      case "Bound":
        return this.resolveBound(syntax);
      case "Position":
        return columnAt(this.relation.columns, syntax.position, "ORDER").attribute;
      case "Apply":
        return resolveCall(syntax, this);
      case "Cast":
        return syntax.constant
          ? this.typedLiteral(syntax)
          : explicitCast(this.resolve(syntax.value), syntax.type, this.environment, syntax.name === "try_cast");
      case "Extract":
        return extract(this.resolve(syntax.value), this.resolve(syntax.key), this.environment);
      case "Named":
        return this.resolve(syntax.value);
      case "Over":
        return resolveWindow(syntax, this);
      case "Subquery":
        return resolveSubquery(syntax, this);
      case "Star":
        throw analysisError("INVALID_USAGE_OF_STAR_OR_REGEX", "* can only be selected, or passed to a function.");
      case "Ordered":
        throw analysisError("INVALID_SORT_ORDER", "asc() and desc() only belong in a sort or a window's orderBy.");
    }
  }

  private typedLiteral({ value, type }: CastSyntax): Expression {
    const text = this.resolve(value);
    const datum = evaluateConstant(explicitCast(text, type, this.environment, true));
    if (datum !== null) return writtenInZone(literal(datum, type), this.environment.timeZone);
    throw analysisError("INVALID_TYPED_LITERAL", `'${columnName(text)}' is not a valid ${quotedType(type)}.`);
  }

  private *levels(): Generator<Relation> {
    let level: Relation | undefined = this.relation;
    for (; level; level = this.options.looksBelow ? level.below : undefined) yield level;
  }

  private resolveName({ parts }: NameSyntax): Expression {
    const variable = this.variables.findLast(({ name }) => sameName(name, parts[0]));
    if (variable) return extractFields(variable.value, parts.slice(1));
    const own = lookUp(this.levels(), parts);
    if (own) return own;
    const aliased = this.options.aliasNamed?.(parts[0]);
    const found = aliased ? extractFields(aliased, parts.slice(1)) : lookUp(this.environment.outer ?? [], parts);
    if (found) return found;
    const bare = ["current_date", "current_timestamp", "current_user", "session_user", "user"].find((name) =>
      sameName(name, parts.join(".")),
    );
    if (bare) return call(bare, [], this.environment);
    const declared = findVariable(parts, this.environment);
    if (declared) return declared;
    throw unresolvedColumn(parts, this.relation.columns);
  }

  private resolveBound(bound: BoundSyntax): Expression {
    const { name } = outputOf(bound.origin)[bound.ordinal];
    for (const { plan, columns, hidden } of this.levels()) {
      const candidates = candidatesFor(bound, plan, [...columns, ...hidden]);
      if (candidates.length > 1) throw ambiguousSide(name);
      if (candidates.length === 1) return candidates[0];
    }
    const hint = `It belongs to a DataFrame that does not supply it here. col("${name}") would look it up by name.`;
    throw unresolvedColumn([name], this.relation.columns, hint);
  }
}

function lookUp(relations: Iterable<Relation>, parts: readonly string[]): Expression | undefined {
  for (const relation of relations) {
    const match = findColumn(relation, parts);
    if (match) return extractFields(match.attribute, match.fields);
  }
  return undefined;
}
