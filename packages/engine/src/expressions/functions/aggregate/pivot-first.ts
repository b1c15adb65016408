/** The second aggregate of a pivot: it puts each row's value in the field of that row's key. */

import type { Datum } from "../../../core/data/datum.js";
import { getDatum, vectorOf } from "../../../core/data/datum.js";
import { ABSENT, findKeys } from "../../../core/data/key-lookup.js";
import { KeyTable } from "../../../core/data/key-table.js";
import { arrayOf, BOOLEAN, type DataType, isNumeric } from "../../../core/data/types.js";
import { NO_INDEXES, type Vector, withRoom } from "../../../core/data/vector.js";
import { type Expression, literal } from "../../../core/plan/expressions.js";
import { callOf, type Family } from "../definition.js";
import { ANY, coerce, constant, NUMERIC, type TypeClass } from "../signature.js";
import { literalValue } from "../values.js";
import type { SlotKernels } from "./buffers.js";

/** Spark pivots values of other types with one aggregate for each cell. */
export function fitsPivotFirst(type: DataType): boolean {
  return isNumeric(type) || type.kind === "boolean";
}

const CELL: TypeClass = {
  description: "a number or a boolean",
  choose: (type) => (type.kind === "boolean" ? BOOLEAN : NUMERIC.choose(type)),
};

function copyPresent(from: Vector, into: Vector, places: Int32Array, count: number): void {
  for (let row = 0; row < count; row++) if (from.nulls[row] === 0) into.copyValue(places[row], from, row);
}

function cellKernels(keys: Vector, count: number): SlotKernels {
  const table = new KeyTable([keys.type]);
  /** A key that is listed twice has one field, and shows it twice. */
  const fieldOf = new Int32Array(count);
  table.assign([keys], 0, count, fieldOf);
  let found = NO_INDEXES;
  return {
    update(inputs, fields, places) {
      const values = inputs.column(0);
      found = withRoom(found, inputs.count);
      findKeys(table, [inputs.column(1)], inputs.count, found);
      for (let row = 0; row < inputs.count; row++)
        if (found[row] !== ABSENT && values.nulls[row] === 0) fields[found[row]].copyValue(places[row], values, row);
    },
    merge(buffers, fields, places) {
      for (const [at, field] of fields.entries()) copyPresent(buffers.column(at), field, places, buffers.count);
    },
    result: (fields, place) => Array.from(fieldOf, (field) => getDatum(fields[field], place)),
  };
}

const keysIn = (keys: Expression): readonly Datum[] => (literalValue(keys) ?? []) as Datum[];

export const pivots: Family = {
  pivotfirst: {
    kind: "aggregate",
    usage: "key, value, keys",
    about: "An array with a `value` for each of the constant `keys`. A pivot's plan has it.",
    sqlOnly: true,
    resolve(given, site) {
      const { type } = given[0];
      const [key, value, keys] = coerce(given, [ANY, CELL, arrayOf(type)], site);
      return callOf(
        site.name,
        [key, value, literal(constant([key, value, keys], 2, site), keys.type)],
        arrayOf(value.type),
        false,
      );
    },
    print: ([key, value, keys]) => `pivotfirst(${key}, ${value}, ${keys.slice(1, -1).replaceAll(",", ", ")}, 0, 0)`,
    buffer: ({ args: [key, value, keys] }) => ({
      kind: "slots",
      fields: keysIn(keys).map((each) => ({ name: String(each), type: value.type, initial: null })),
      inputs: [value, key],
      kernels: () => cellKernels(vectorOf(key.type, keysIn(keys)), keysIn(keys).length),
    }),
  },
};
