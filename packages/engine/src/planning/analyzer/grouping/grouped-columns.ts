import { analysisError } from "../../../core/common/errors.js";
import { BYTE, INT, LONG } from "../../../core/data/types.js";
import { idsOf, keyOf, readsOnly, replaceParts, sameExpression, unaliased } from "../../../core/plan/equivalence.js";
import {
  type Attribute,
  alias,
  argumentsOf,
  type Expression,
  literal,
  mapArguments,
  type NamedExpression,
  someExpression,
  toAttribute,
} from "../../../core/plan/expressions.js";
import { type Aggregate, type LogicalPlan, outputOf } from "../../../core/plan/logical.js";
import { call, cast } from "../../../expressions/functions/index.js";
import { columnName } from "../../../expressions/functions/print.js";
import { type DeferredGrouping, forbid, isAggregate, isGrouping, isWindow, needsOperator } from "../deferred.js";

/** The keys as the user wrote them, by the plan that an aggregate reads, where its own keys are columns made of them. */
export const writtenKeys = new WeakMap<LogicalPlan, readonly Expression[]>();

/** Builds the columns of an aggregate. Above it, only keys and aggregate functions have a value. */
export class GroupedColumns {
  private readonly written: readonly Expression[];
  private readonly windowInputs = new Map<string, Expression>();

  constructor(public aggregate: Aggregate) {
    this.written = writtenKeys.get(aggregate.input) ?? aggregate.keys;
  }

  /** The expression as the aggregate itself computes it. */
  inside(expression: Expression): Expression {
    return replaceParts(expression, (node) => this.groupValue(node));
  }

  /** The expression as an operator above computes it. The aggregate gains the columns that this takes. */
  lift(expression: Expression): Expression {
    return replaceParts(expression, (node) => {
      if (isWindow(node)) return mapArguments(node, (argument) => this.windowInput(argument));
      const value = node.kind === "Literal" ? undefined : this.groupValue(node);
      if (!value) return undefined;
      const { columns } = this.aggregate;
      const known = columns.find((column) => sameExpression(unaliased(column), value));
      if (known) return toAttribute(known);
      return this.add(value.kind === "Attribute" ? value : alias(value, columnName(node)));
    });
  }

  /** As in Spark, what a window computes from is a column of its own, even if it is selected too. Both are shuffled. */
  private windowInput(argument: Expression): Expression {
    const value = this.inside(argument);
    if (
      argument.kind === "Attribute" &&
      value.kind === "Attribute" &&
      readsOnly(value, idsOf(outputOf(this.aggregate.input)))
    )
      return this.keyUnderItsName(value);
    const isComputed = argument.kind !== "Attribute" && value.kind !== "Attribute" && !needsOperator(value);
    const isGrouped = someExpression(argument, (part) => isAggregate(part) || isGrouping(part));
    if (!isComputed || !isGrouped || !readsOnly(value, idsOf(outputOf(this.aggregate.input))))
      return this.lift(argument);
    const column = this.windowInputs.get(keyOf(value)) ?? this.add(alias(value, `_w${this.windowInputs.size}`));
    this.windowInputs.set(keyOf(value), column);
    return column;
  }

  /** A key that is selected only under another name gets a second column. */
  private keyUnderItsName(key: Attribute): Expression {
    const known = this.aggregate.columns.find(
      (column) => column.id === key.id || (column.name === key.name && sameExpression(column, key)),
    );
    return known ? toAttribute(known) : this.add(key);
  }

  private add(column: NamedExpression): Expression {
    this.aggregate = { ...this.aggregate, columns: [...this.aggregate.columns, column] };
    return toAttribute(column);
  }

  private groupValue(node: Expression): Expression | undefined {
    if (node.kind === "Alias") return undefined;
    if (isAggregate(node)) {
      forbid(argumentsOf(node), ["aggregate"], "An aggregate function", "NESTED_AGGREGATE_FUNCTION");
      forbid(argumentsOf(node), ["subquery", "grouping"], "An aggregate function here");
      // A row's file is known only in the scan's own stage, and some aggregates read their arguments after a shuffle.
      if (someExpression(node, (part) => part.kind === "Call" && part.name.startsWith("input_file_"))) {
        const reason = "An aggregate function cannot take input_file_name() or its like.";
        throw analysisError(
          "AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION",
          reason,
          "Use _metadata.file_path, or select the value first.",
        );
      }
      return node;
    }
    if (isGrouping(node)) return this.groupingValue(node);
    return this.aggregate.keys[this.written.findIndex((key) => sameExpression(key, node))];
  }

  /** The last key of a ROLLUP or CUBE has a bit for each written key, which is set where that key is left out. */
  private groupingValue(node: DeferredGrouping): Expression {
    const { written } = this;
    const id = this.aggregate.keys[written.length];
    if (!id)
      throw analysisError("UNSUPPORTED_GROUPING_EXPRESSION", `${node.text} needs ROLLUP, CUBE or GROUPING SETS.`);
    if (
      node.name === "grouping_id" &&
      (node.args.length === 0 || `${node.args.map(keyOf)}` === `${written.map(keyOf)}`)
    )
      return id;
    const position = node.name === "grouping" ? written.findIndex((key) => sameExpression(key, node.args[0])) : -1;
    if (position < 0) throw analysisError("GROUPING_COLUMN_MISMATCH", `${node.text} does not match the grouping keys.`);
    const shifted = call("shiftright", [id, literal(written.length - 1 - position, INT)]);
    return cast(call("&", [shifted, literal(1, LONG)]), BYTE);
  }
}
