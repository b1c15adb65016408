/** The leaves of a plan, and aliases. */

import { analysisError } from "../../core/common/errors.js";
import type { Datum } from "../../core/data/datum.js";
import { type Field, LONG, NULL, quotedType } from "../../core/data/types.js";
import type { Whole } from "../../core/data/whole.js";
import { type Attribute, alias, type Expression, newAttribute } from "../../core/plan/expressions.js";
import type { FileSource } from "../../core/plan/files.js";
import { outputOf } from "../../core/plan/logical.js";
import { cast, widerType } from "../../expressions/functions/index.js";
import { checkPartitionCount, constantOf } from "./constants.js";
import { metadataColumn, metadataOf } from "./file-metadata.js";
import { recordCopy } from "./identity.js";
import { type Environment, type Relation, relationOf } from "./relation.js";

function attributesOf(fields: readonly Field[]): Attribute[] {
  return fields.map(({ name, type, nullable }) => newAttribute(name, type, nullable));
}

export function oneRow(): Relation {
  return relationOf({ kind: "OneRowRelation", output: [] });
}

export function localRows(fields: readonly Field[], rows: readonly (readonly Datum[])[]): Relation {
  return relationOf({ kind: "LocalRelation", output: attributesOf(fields), rows });
}

export function fileRows(source: FileSource): Relation {
  const metadata = metadataColumn(source);
  const relation = relationOf({ kind: "FileRelation", output: attributesOf(source.schema), source, metadata });
  return metadata ? { ...relation, hidden: [{ attribute: metadata, isMetadata: true }] } : relation;
}

/** Takes `end`, or `start, end`, then optionally a step and a number of partitions. */
export function range(args: readonly Whole[]): Relation {
  if (args.length < 1 || args.length > 4) {
    throw analysisError("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "range takes (end) or (start, end, step, partitions).");
  }
  const [start, end, step = 1, count] = args.length === 1 ? [0, args[0]] : args;
  if (step === 0) throw analysisError("INVALID_PARAMETER_VALUE.STEP", "The step of a range cannot be 0.");
  const slices = count === undefined ? undefined : checkPartitionCount(count);
  return relationOf({ kind: "Range", start, end, step, slices, output: [newAttribute("id", LONG, false)] });
}

export function values(
  rows: readonly (readonly Expression[])[],
  names: readonly string[],
  environment: Environment,
): Relation {
  const odd = rows.findIndex((row) => row.length !== names.length);
  if (odd >= 0) {
    const reason = `Row ${odd + 1} of VALUES has ${rows[odd].length} columns, and the first has ${names.length}.`;
    throw analysisError("INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH", reason);
  }
  const fields = names.map((name, index): Field => {
    const type = rows.reduce<Field["type"]>((held, { [index]: cell }) => {
      const wider = widerType(held, cell.type);
      if (wider) return wider;
      const reason = `Column ${index + 1} of VALUES mixes ${quotedType(held)} and ${quotedType(cell.type)}.`;
      throw analysisError("INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE", reason);
    }, NULL);
    return { name, type, nullable: rows.some((row) => row[index].nullable) };
  });
  const errorClass = "INVALID_INLINE_TABLE.CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE";
  const data = rows.map((row) =>
    row.map((cell, index) => constantOf(cast(cell, fields[index].type, environment), "VALUES", errorClass)),
  );
  return localRows(fields, data);
}

/** Gives every column one qualifier. What lies below can no longer be named. */
export function aliased(input: Relation, qualifier?: string): Relation {
  // A node of its own lets a self-join tell `a.col("x")` from `b.col("x")`.
  const plan = recordCopy(input.plan, { ...input.plan });
  const hidden = metadataOf(input).map((column) => ({ ...column, qualifier }));
  return { plan, columns: outputOf(plan).map((attribute) => ({ attribute, qualifier })), hidden };
}

/** What a view or a subquery shows of its query: the output, and nothing hidden. */
export function enclosed(input: Relation): Relation {
  return { ...input, hidden: [] };
}

export function renamed(input: Relation, names: readonly string[]): Relation {
  const { plan } = input;
  const output = outputOf(plan);
  if (names.length !== output.length) {
    const reason = `There are ${output.length} columns, and ${names.length} names were given for them.`;
    throw analysisError("ASSIGNMENT_ARITY_MISMATCH", reason);
  }
  return relationOf({ kind: "Project", columns: output.map((column, at) => alias(column, names[at])), input: plan });
}
