/** What keeps an operator out of Spark's generated code. That shows in plans, and in a hash aggregate's memory. */
import { sum } from "../../core/common/units.js";
import type { Settings } from "../../core/config/settings.js";
import type { DataType } from "../../core/data/types.js";
import { type Expression, someExpression, typesOf } from "../../core/plan/expressions.js";
import { expressionsOf } from "../../core/plan/node-expressions.js";
import type { PhysicalPlan } from "../../core/plan/physical.js";
import { childrenOf } from "../../core/plan/tree.js";
import { specialBufferOf } from "../../expressions/functions/index.js";

function fieldsIn(type: DataType): number {
  if (type.kind === "struct") return sum(type.fields.map((field) => fieldsIn(field.type)));
  if (type.kind === "map") return fieldsIn(type.key) + fieldsIn(type.value);
  return type.kind === "array" ? fieldsIn(type.element) : 1;
}

function isInterpreted(part: Expression): boolean {
  if (part.kind === "AggregateCall") return specialBufferOf(part) !== undefined;
  return part.kind === "Call" && ["lambdafunction", "from_json", "from_csv"].includes(part.name);
}

export function fitsGeneratedCode(node: PhysicalPlan, settings: Settings): boolean {
  const isNarrow = ({ output }: PhysicalPlan): boolean =>
    sum(typesOf(output).map(fieldsIn)) <= settings["spark.sql.codegen.maxFields"];
  return (
    settings["spark.sql.codegen.wholeStage"] &&
    [node, ...childrenOf<PhysicalPlan>(node)].every(isNarrow) &&
    !expressionsOf(node).some((each) => someExpression(each, isInterpreted))
  );
}
