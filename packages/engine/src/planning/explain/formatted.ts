/** `explain("formatted")`: an outline of numbered operators, then the details of each. */

import type { Expression } from "../../core/plan/expressions.js";
import type { PhysicalPlan } from "../../core/plan/physical.js";
import { explainText } from "../../expressions/functions/print.js";
import { isBroadcastJoin } from "../planner/requirements.js";
import { argumentsOfNode, buildSideText, functionsText, nodeName } from "./physical-text.js";
import { drawView, type PlanView } from "./plan-view.js";
import { scanMetadata } from "./scan-text.js";
import { expressionsText, joinTypeText } from "./text.js";

function field(name: string, expressions: readonly Expression[], text = expressionsText(expressions)): string {
  return `${name}${expressions.length > 0 ? ` [${expressions.length}]` : ""}: ${text}`;
}

function fieldsOf(node: PhysicalPlan, nullAware: boolean): string[] {
  const output = field("Output", node.output);
  if ("joinType" in node) {
    return [
      ...(node.leftKeys.length > 0 ? [field("Left keys", node.leftKeys), field("Right keys", node.rightKeys)] : []),
      `Join type: ${joinTypeText(node)}`,
      `Join condition: ${node.condition ? explainText(node.condition) : "None"}`,
    ];
  }
  if (node.kind === "FileScan") {
    const entries = Object.entries(scanMetadata(node)).filter(
      ([name, value]) => value !== "[]" && !/^(Format|Data)/.test(name),
    );
    return [output, ...entries.map(([name, value]) => `${name}: ${value}`)];
  }
  if (node.kind === "Union") return node.inputs.map((input) => field("Input", input.output));
  const isOpaque = !("input" in node) || "stage" in node || node.kind === "AdaptiveSparkPlan";
  const columns = isOpaque ? output : field("Input", node.input.output);
  if ("steps" in node) {
    const functions = field(
      "Functions",
      node.steps.map((step) => step.call),
      functionsText(node.steps),
    );
    const given = node.steps.flatMap((step) => (step.mode.startsWith("Partial") ? step.buffer : [step.result]));
    return [
      columns,
      field("Keys", node.keys),
      functions,
      field("Aggregate Attributes", given),
      field("Results", node.columns),
    ];
  }
  if (node.kind === "Project") return [field("Output", node.columns), columns];
  const details = argumentsOfNode(node, nullAware);
  return details ? [columns, `${node.kind === "Filter" ? "Condition " : "Arguments"}: ${details}`] : [columns];
}

function labelField({ name, details, children }: PlanView & { node?: undefined }): string {
  return name === "ColumnarToRow" ? field("Input", children[0].node?.output ?? []) : `Arguments: ${details}`;
}

function titleOf({ node, ...view }: PlanView): string {
  if (!node) return "name" in view ? view.name : "";
  const isBroadcast = "joinType" in node && isBroadcastJoin(node);
  const type = "joinType" in node ? ` ${joinTypeText(node)}` : "";
  const build = isBroadcast || node.kind === "ShuffledHashJoin" ? ` ${buildSideText(node)}` : "";
  return nodeName(node) + type + build;
}

export function formattedText(root: PlanView): string {
  const numbers = new Map<PhysicalPlan | PlanView, number>();
  const sections: string[] = [];
  const outline = drawView(root, (view) => {
    let number = numbers.get(view.node ?? view);
    if (number === undefined) {
      number = numbers.size + 1;
      numbers.set(view.node ?? view, number);
      const fields = view.node ? fieldsOf(view.node, view.nullAware) : [labelField(view)];
      const loop = view.wholeStage ? ` [codegen id : ${view.wholeStage}]` : "";
      sections.push(`(${number}) ${view.node ? nodeName(view.node) : view.name}${loop}\n${fields.join("\n")}\n`);
    }
    return `${view.wholeStage ? "* " : ""}${titleOf(view)} (${number})`;
  });
  return `== Physical Plan ==\n${outline}\n\n${sections.join("\n")}\n`;
}
