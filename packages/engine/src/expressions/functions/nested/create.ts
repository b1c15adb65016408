/** Functions that make arrays and structs from single values. */

import { analysisError, sparkError } from "../../../core/common/errors.js";
import type { Slice } from "../../../core/data/bytes.js";
import { arrayOf, type DataType, isFloating, type StructType, structOf } from "../../../core/data/types.js";
import type { Whole } from "../../../core/data/whole.js";
import type { Call, Expression } from "../../../core/plan/expressions.js";
import { containsKind } from "../cast/rules.js";
import { mismatch, unify } from "../coercion.js";
import { callOf, type Family, type Kernel, type Site, shorthand, type Value } from "../definition.js";
import { type Converter, Elements, Fields, partConverter } from "../parts.js";
import { ANY, ARRAY, COUNT, coerce, firstType, text, typed } from "../signature.js";
import { literalValue } from "../values.js";
import { byElements, emitStruct, listFor } from "./in-place.js";
import { elementOf } from "./lookup.js";

/** An array is one value, and a value has to fit a 2 GiB buffer. */
const MAX_ELEMENTS = 100_000_000;

export function checkedCount(count: Whole, { name }: Call): number {
  if (count <= MAX_ELEMENTS) return Number(count);
  const reason = `\`${name}\` would make an array of ${count} elements. The limit is ${MAX_ELEMENTS}.`;
  throw sparkError("SparkRuntimeException", "COLLECTION_SIZE_LIMIT_EXCEEDED.PARAMETER", reason);
}

function fieldName(value: Expression, position: number): string {
  if (value.kind === "Attribute" || value.kind === "Alias") return value.name;
  const whole = value.kind === "Call" && value.name === "get_field" ? value.args[0].type : undefined;
  const owner = whole?.kind === "array" ? whole.element : whole;
  return owner?.kind === "struct"
    ? owner.fields[literalValue((value as Call).args[1]) as number].name
    : `col${position + 1}`;
}

function resolveNamedStruct(args: readonly Expression[], site: Site): Expression {
  if (args.length % 2 === 1) {
    throw analysisError("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "`named_struct` takes pairs of a name and a value.");
  }
  const fields = Array.from({ length: args.length / 2 }, (_, field) => {
    const name = site.constantValue(args[2 * field]);
    if (typeof name !== "string") {
      throw mismatch("CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING", site, "the names must be constant strings.");
    }
    const { type, nullable } = args[2 * field + 1];
    return { name, type, nullable };
  });
  return callOf("named_struct", args, structOf(fields), false);
}

function zipKernel({ args, type }: Call): Kernel {
  const sources = args.map((array) => new Elements(elementOf(array)));
  const struct = (type as { element: DataType }).element as StructType;
  const [fields, result] = [new Fields(struct), new Elements(struct)];
  return (...arrays: Slice[]) => {
    const count = Math.max(0, ...sources.map((source, field) => source.load(arrays[field])));
    for (result.clear(); result.count < count; result.push(fields.toStruct())) {
      for (const [field, source] of sources.entries())
        fields.set(field, result.count < source.count ? source.get(result.count) : null);
    }
    return result.toArray();
  };
}

function normalizer(type: DataType): Converter {
  if (isFloating(type)) return (x) => (Number.isNaN(x) ? Number.NaN : (x as number) + 0);
  return containsKind(type, "float", "double") ? partConverter(type, type, normalizer) : (value) => value;
}

export const constructors: Family = {
  array: {
    usage: "values...",
    takesNulls: true,
    resolve(given, site) {
      const { args, type } = unify(given, site);
      const containsNull = args.some((argument) => argument.nullable);
      return callOf("array", args, arrayOf(type, containsNull), false);
    },
    ...byElements((call, code, use) => {
      const list = listFor(call, code).reserve(call.args.length);
      for (const element of call.args) list.push(code.evaluate(element));
      use(list);
    }),
  },
  array_repeat: {
    usage: "value, times",
    takesNulls: true,
    resolve(given, site) {
      const [value, times] = coerce(given, [ANY, COUNT], site);
      return callOf("array_repeat", [value, times], arrayOf(value.type, value.nullable), times.nullable);
    },
    kernel(call) {
      const result = new Elements(elementOf(call));
      return (value: Value | null, times: number | null) => {
        if (times === null) return null;
        result.clear().vector.grow(checkedCount(times, call));
        while (result.count < times) result.push(value);
        return result.toArray();
      };
    },
  },
  arrays_zip: {
    usage: "arrays...",
    resolve: typed([ARRAY], (arrays) => {
      const nameOf = (array: Expression, position: number): string =>
        fieldName(array, position).replace(/^col\d+$/, String(position));
      const fields = arrays.map((array, position) => ({
        name: nameOf(array, position),
        type: elementOf(array),
        nullable: true,
      }));
      return arrayOf(structOf(fields), false);
    }),
    kernel: zipKernel,
  },
  struct: shorthand("values...", (values, { call }) => {
    const bare = (value: Expression): Expression => (value.kind === "Alias" ? value.args[0] : value);
    return call(
      "named_struct",
      ...values.flatMap((value, position) => [text(fieldName(value, position)), bare(value)]),
    );
  }),
  named_struct: {
    usage: "namesAndValues...",
    takesNulls: true,
    resolve: resolveNamedStruct,
    emit: emitStruct,
  },
  /** Grouping and join keys are compared as bytes, so the planner gives equal numbers equal bits. */
  normalize_nan_and_zero: {
    usage: "x",
    resolve: typed([ANY], firstType),
    print: ([x], style, name) =>
      style === "plan" ? `knownfloatingpointnormalized(normalizenanandzero(${x}))` : `${name}(${x})`,
    kernel: ({ type }) => normalizer(type),
  },
};
