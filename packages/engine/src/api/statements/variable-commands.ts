/** Declares, sets and drops session variables. A statement that fails changes none of them. */
import { analysisError, sparkError } from "../../core/common/errors.js";
import type { Datum } from "../../core/data/datum.js";
import { type DataType, NULL } from "../../core/data/types.js";
import { literal, someExpression } from "../../core/plan/expressions.js";
import { outputOf } from "../../core/plan/logical.js";
import { explicitCast } from "../../expressions/functions/index.js";
import { ALL_RESTRICTED, forbid } from "../../planning/analyzer/deferred.js";
import { quoted } from "../../planning/analyzer/names.js";
import { resolveQuery } from "../../planning/analyzer/queries.js";
import type { Environment, Relation, SessionVariable } from "../../planning/analyzer/relation.js";
import { Resolver } from "../../planning/analyzer/resolver.js";
import { limit } from "../../planning/analyzer/rows.js";
import { select } from "../../planning/analyzer/select.js";
import { isSessionSchema } from "../../planning/analyzer/session-variables.js";
import { oneRow } from "../../planning/analyzer/sources.js";
import type { Syntax } from "../../planning/analyzer/syntax.js";
import type { VariableName, VariableStatement } from "../../planning/sql/variable-statements.js";
import { DataFrame } from "../dataframe.js";
import type { ActionOptions, SessionState } from "../session-state.js";

type Variables = Map<string, SessionVariable>;

export async function runOnVariables(
  session: SessionState,
  statement: VariableStatement,
  around: Environment,
  options?: ActionOptions,
): Promise<void> {
  const { variables } = session;
  if (statement.kind === "DropVariable") {
    if (variables.delete(keyOf(statement.name)) || statement.ifExists) return;
    throw analysisError("VARIABLE_NOT_FOUND", `The variable ${quoted(...statement.name)} cannot be found.`);
  }
  // An assignment sees those before it in the statement.
  const changed: Variables = new Map();
  const environment: Environment = {
    ...around,
    ansi: true,
    variable: (name) => changed.get(name.toLowerCase()) ?? around.variable(name),
  };
  const assign = (variable: Omit<SessionVariable, "value">, value: Datum, type: DataType): void => {
    const converted = environment.evaluate(explicitCast(literal(value, type), variable.type, environment));
    changed.set(variable.name.toLowerCase(), { ...variable, value: converted });
  };
  const assignRow = async (targets: readonly SessionVariable[], relation: Relation): Promise<void> => {
    const row = await onlyRow(new DataFrame(session, limit(relation, 2)), targets.length, options);
    for (const [at, { type }] of outputOf(relation.plan).entries()) assign(targets[at], row?.[at] ?? null, type);
  };

  if (statement.kind === "Declare") {
    const { names, replace, initial = literal(null, NULL) } = statement;
    checkDistinct(names, "DUPLICATE_VARIABLE_NAME_INSIDE_DECLARE");
    const taken = replace ? undefined : names.find((name) => variables.has(keyOf(name)));
    if (taken) {
      const reason = `Cannot create the variable ${quoted(...taken)} because it already exists.`;
      throw analysisError("VARIABLE_ALREADY_EXISTS", reason, "Drop it first, or use DECLARE OR REPLACE.");
    }
    const { value, type } = defaultOf(initial, around);
    for (const name of names)
      assign({ name: name[name.length - 1], type: statement.type ?? type, initial }, value, type);
  } else {
    checkDistinct(statement.names, "DUPLICATE_ASSIGNMENTS");
    const targets = statement.names.map((name) => variables.get(keyOf(name)) ?? unresolved(name));
    if (statement.kind === "AssignRow") await assignRow(targets, resolveQuery(statement.query, around));
    else {
      for (const [at, target] of targets.entries()) {
        const items = [statement.values[at] ?? target.initial];
        await assignRow([target], select(oneRow(), { items }, { ...environment, ansi: around.ansi }));
      }
    }
  }
  for (const [key, variable] of changed) variables.set(key, variable);
}

function keyOf(name: VariableName): string {
  return isSessionSchema(name.slice(0, -1)) ? name[name.length - 1].toLowerCase() : unresolved(name);
}

function unresolved(name: VariableName): never {
  throw analysisError("UNRESOLVED_VARIABLE", `There is no variable ${quoted(...name)} in the schema \`session\`.`);
}

function checkDistinct(names: readonly VariableName[], errorClass: string): void {
  const repeated = names.map(keyOf).find((key, at, keys) => keys.indexOf(key) < at);
  if (repeated) throw analysisError(errorClass, `The statement names the variable ${quoted(repeated)} twice.`);
}

function defaultOf(initial: Syntax, environment: Environment): { value: Datum; type: DataType } {
  const expression = new Resolver(oneRow(), environment).resolve(initial);
  const errorClass = "INVALID_DEFAULT_VALUE.SUBQUERY_EXPRESSION";
  if (someExpression(expression, ({ kind }) => kind === "ScalarSubquery"))
    throw analysisError(errorClass, "A variable's default cannot hold a subquery.", "Assign it with SET VAR.");
  forbid([expression], ALL_RESTRICTED, "A variable's default", "INVALID_DEFAULT_VALUE.NOT_CONSTANT");
  return { value: environment.evaluate(expression), type: expression.type };
}

async function onlyRow(frame: DataFrame, width: number, options?: ActionOptions): Promise<Datum[] | undefined> {
  if (frame.columns.length !== width)
    throw analysisError(
      "ASSIGNMENT_ARITY_MISMATCH",
      `There are ${width} variables, and ${frame.columns.length} values.`,
    );
  const rows = await frame.data("sql", options);
  if (rows.length < 2) return rows[0];
  throw sparkError("SparkException", "ROW_SUBQUERY_TOO_MANY_ROWS", "The query of SET VAR gave more than one row.");
}
