/** PySpark's `df.a` is a name with the id of df's plan. That tells the two sides of a self-join apart. */

import { analysisError } from "../../core/common/errors.js";
import { outputOf } from "../../core/plan/logical.js";
import { javaRegex } from "../../expressions/functions/string/java-regex.js";
import { boundColumn } from "../../planning/analyzer/columns.js";
import { metadataOf } from "../../planning/analyzer/file-metadata.js";
import { unresolvedColumn } from "../../planning/analyzer/names.js";
import { Resolver } from "../../planning/analyzer/resolver.js";
import type { Syntax } from "../../planning/analyzer/syntax.js";
import { parseColumnName } from "../../planning/sql/statements.js";
import type { ColumnMessage } from "../messages.js";
import type { Resolved, Scope } from "./scope.js";

function find(inputs: readonly Resolved[], planId: number): Resolved | undefined {
  const reached = new Set(inputs);
  for (const node of reached) {
    if (node.message.common?.planId === planId) return node;
    for (const input of node.inputs) reached.add(input);
  }
  return undefined;
}

export function columnFrom(
  { name = "*", planId, isMetadata }: ColumnMessage,
  { inputs, around, state }: Scope,
): Syntax {
  const parsed = parseColumnName(name);
  if (planId === undefined) return parsed;
  const environment = state.environment();
  const own = find(inputs, planId);
  if (own && isMetadata && metadataOf(own.frame.relation).length === 0)
    throw unresolvedColumn([name], [], "This DataFrame has no metadata column.");
  if (own) return boundColumn(own.frame.relation, parsed, environment);
  const outer = find(around, planId);
  if (outer && environment.outer) {
    const found = new Resolver(environment.outer[0], environment).resolve(
      boundColumn(outer.frame.relation, parsed, environment),
    );
    if (found.kind === "Attribute") return found;
  }
  const reason = `Cannot resolve dataframe column "${name}": its DataFrame is not among those that this step reads.`;
  throw analysisError("CANNOT_RESOLVE_DATAFRAME_COLUMN", reason, `F.col("${name}") would look it up by name.`);
}

/** `df.colRegex`. Without backticks around it, the text is an ordinary name. */
export function columnsMatching(message: ColumnMessage, scope: Scope): Syntax[] {
  const pattern = /^`(.*)`$/s.exec(message.name ?? "")?.[1];
  if (pattern === undefined || scope.inputs.length === 0) return [columnFrom(message, scope)];
  const matcher = javaRegex(`(?i)^(?:${pattern})$`, "colRegex");
  return outputOf(scope.inputs[0].frame.plan).filter(({ name }) => name.search(matcher) >= 0);
}
