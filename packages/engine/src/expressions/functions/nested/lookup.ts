/** Functions that take one value out of an array, a map or a struct. */

import { analysisError, sparkError } from "../../../core/common/errors.js";
import type { Slice } from "../../../core/data/bytes.js";
import { arrayLength, mapKeysStart, mapValuesStart } from "../../../core/data/nested.js";
import {
  type ArrayType,
  arrayOf,
  BOOLEAN,
  type DataType,
  INT,
  isIntegral,
  LONG,
  type MapType,
  quotedType,
  type StructType,
  sameType,
} from "../../../core/data/types.js";
import type { Call, Expression } from "../../../core/plan/expressions.js";
import { castTo, isNested, partTypes } from "../cast/rules.js";
import { mismatch, widerType } from "../coercion.js";
import {
  callOf,
  type Emitter,
  type Family,
  type Kernel,
  NEVER,
  type Operand,
  type ScalarDefinition,
  type Site,
  shorthand,
  synonym,
  type Value,
} from "../definition.js";
import { Elements, Fields } from "../parts.js";
import { ARRAY, COUNT, coerce, constant, int, requireOrder, typed } from "../signature.js";
import { indexZero } from "../string/search.js";
import { equalityOf, literalValue } from "../values.js";
import { madeFields, resultOf } from "./in-place.js";

export function elementOf({ type }: Expression): DataType {
  return (type as ArrayType).element;
}

/** Whether two types meet with no text read as a number, and with no decimal type other than one of theirs. */
function meetTightly(a: DataType, b: DataType, wider: DataType, widensDecimals: boolean): boolean {
  if (a.kind === "null" || b.kind === "null") return true;
  if (isNested(wider)) {
    const [left, right] = [partTypes(a), partTypes(b)];
    return partTypes(wider).every((part, at) => meetTightly(left[at], right[at], part, widensDecimals));
  }
  if ((a.kind === "string") !== (b.kind === "string")) return false;
  if (widensDecimals || sameType(a, b) || (a.kind !== "decimal" && b.kind !== "decimal")) return true;
  return [a, b].some(isIntegral) && [a, b].some((type) => sameType(type, wider));
}

/** The type in which elements or keys meet another value. The rules are stricter than those of operators. */
export function meetingType(a: DataType, b: DataType, site: Site, subclass = "ARRAY_FUNCTION_DIFF_TYPES"): DataType {
  // Spark follows its older rules here in either mode: an integer meets a float as a float.
  const type = widerType(a, b, false);
  if (type && meetTightly(a, b, type, site.name === "array_contains")) return type;
  throw mismatch(subclass, site, `${quotedType(a)} and ${quotedType(b)} are different types.`, "Cast one of them.");
}

/** Casts an array and a value, so that the value could be one of its elements. */
export function withElement(args: readonly Expression[], site: Site): [Expression, Expression] {
  const [array] = coerce([args[0]], [ARRAY], site);
  const element = meetingType(elementOf(array), args[1].type, site);
  const type = arrayOf(element, (array.type as ArrayType).containsNull);
  return [castTo(array, type, site.timeZone), castTo(args[1], element, site.timeZone)];
}

/** Gives the index of the first of the loaded elements that equals a value, or -1. */
function finderIn(elements: Elements): (sought: Value) => number {
  const isSame = equalityOf(elements.vector.type);
  return (sought) => {
    for (let index = 0; index < elements.count; index++) {
      const element = elements.get(index);
      if (element !== null && isSame(element, sought)) return index;
    }
    return -1;
  };
}

function mapLookup({ key, value }: MapType): Kernel {
  const [keys, values] = [new Elements(key), new Elements(value)];
  const indexOf = finderIn(keys);
  return ({ bytes, start }: Slice, sought: Value) => {
    keys.loadAt(bytes, mapKeysStart(start));
    const index = indexOf(sought);
    return index < 0 ? null : values.one(bytes, mapValuesStart(bytes, start), index);
  };
}

/** Looks in a map by key, or in an array by an index that starts at `first`. */
function lookup(first: 0 | 1, errorClass?: string): ScalarDefinition {
  return {
    usage: "collection, key",
    withoutAnsi: errorClass ? "null" : undefined,
    resolve([collection, key], site) {
      const { type } = collection;
      if (type.kind === "map") {
        const keyType =
          site.name === "get_item" ? type.key : meetingType(type.key, key.type, site, "MAP_FUNCTION_DIFF_TYPES");
        const map = castTo(collection, { ...type, key: keyType }, site.timeZone);
        const sought = isNested(keyType) ? castTo(key, keyType) : coerce([key], [keyType], site)[0];
        return callOf(site.name, [map, sought], type.value, true);
      }
      if (site.name === "get_item" && type.kind !== "array") return site.call("get_field", collection, key);
      const args = coerce([collection, key], [ARRAY, COUNT], site);
      const nullable = !errorClass || key.kind === "Literal" || (args[0].type as ArrayType).containsNull || undefined;
      return callOf(site.name, args, elementOf(args[0]), nullable);
    },
    kernel({ args: [{ type }], type: element, legacy }) {
      if (type.kind === "map") return mapLookup(type);
      const elements = new Elements(element);
      return ({ bytes, start }: Slice, position: number) => {
        const count = arrayLength(bytes, start);
        const index = first === 1 && position < 0 ? count + position : position - first;
        if (index >= 0 && index < count) return elements.one(bytes, start, index);
        if (position === 0 && first === 1) throw indexZero();
        if (!errorClass || legacy) return null;
        const reason = `The index ${position} is out of bounds. The array has ${count} elements.`;
        const hint = `Use ${first === 1 ? "try_element_at" : "get"} to get NULL instead.`;
        throw sparkError("SparkArrayIndexOutOfBoundsException", errorClass, reason, hint);
      };
    },
  };
}

function resolveField(args: readonly Expression[], site: Site): Expression {
  const [owner, key] = args;
  const struct = owner.type.kind === "array" ? owner.type.element : owner.type;
  if (owner.type.kind === "map") return site.call("get_item", owner, key);
  if (struct.kind !== "struct") {
    throw analysisError(
      "INVALID_EXTRACT_BASE_FIELD_TYPE",
      `A value of the type ${quotedType(owner.type)} has no fields.`,
    );
  }
  const wanted = constant(args, 1, site);
  const names = struct.fields.map(({ name }) => name);
  const found = [...names.keys()].filter(
    (at) => at === wanted || names[at].toLowerCase() === String(wanted).toLowerCase(),
  );
  if (found.length === 0)
    throw analysisError("FIELD_NOT_FOUND", `There is no field \`${wanted}\` among ${names.join(", ")}.`);
  const ordinal = typeof wanted === "number" ? wanted : found[0];
  if (typeof wanted !== "number" && found.length > 1) {
    throw analysisError("AMBIGUOUS_REFERENCE_TO_FIELDS", `${found.length} fields are called \`${wanted}\`.`);
  }
  const { type, nullable } = struct.fields[ordinal];
  const operands = [owner, int(ordinal)];
  if (owner.type.kind === "array")
    return callOf("get_field", operands, arrayOf(type, nullable || owner.type.containsNull));
  return callOf("get_field", operands, type, nullable || owner.nullable);
}

function fieldKernel(call: Call): Kernel {
  const [owner, key] = call.args;
  const field = literalValue(key) as number;
  const fields = new Fields((owner.type.kind === "array" ? owner.type.element : owner.type) as StructType);
  if (owner.type.kind !== "array") return (struct: Slice) => fields.of(struct, field);
  const [structs, picked] = [new Elements(elementOf(owner)), new Elements(elementOf(call))];
  return (array: Slice) => {
    picked.clear();
    for (let index = 0, count = structs.load(array); index < count; index++) {
      const struct = structs.get(index);
      picked.push(struct === null ? null : fields.of(struct as Slice, field));
    }
    return picked.toArray();
  };
}

function emitField(call: Call, code: Emitter): Operand | undefined {
  const fields = madeFields(call.args[0], code);
  if (!fields) return undefined;
  return resultOf(call, code, (give) =>
    code.block(`!${fields.isNull}`, () => {
      const { value } = code.variable(call.type);
      code.line(`const ${value}f = ${fields.value}.get(${Number(literalValue(call.args[1]))});`);
      code.block(`${value}f !== null`, () => give({ value: `${value}f`, isNull: NEVER }));
    }),
  );
}

function search(type: DataType, answer: (index: number, sawNull: boolean) => Value | null): ScalarDefinition {
  return {
    usage: "array, value",
    resolve(given, site) {
      if (given.some((argument) => argument.type.kind === "null"))
        throw mismatch("NULL_TYPE", site, "it takes no untyped NULL.");
      const args = withElement(given, site);
      requireOrder(args[1].type, site);
      return callOf(site.name, args, type, (type === BOOLEAN && (args[0].type as ArrayType).containsNull) || undefined);
    },
    kernel({ args }) {
      const elements = new Elements(elementOf(args[0]));
      const indexOf = finderIn(elements);
      return (array: Slice, sought: Value) => {
        elements.load(array);
        return answer(indexOf(sought), elements.vector.hasNulls);
      };
    },
  };
}

function extreme(sign: 1 | -1): ScalarDefinition {
  return {
    usage: "array",
    resolve: typed([ARRAY], ([array], site) => requireOrder(elementOf(array), site), { nullable: true }),
    kernel({ type }) {
      const elements = new Elements(type);
      return (array: Slice) => {
        let best = -1;
        for (let index = 0, count = elements.load(array); index < count; index++) {
          if (elements.vector.nulls[index] === 0 && (best < 0 || sign * elements.compare(index, best) > 0))
            best = index;
        }
        return best < 0 ? null : elements.get(best);
      };
    },
  };
}

function sizeOf(args: readonly Expression[], site: Site): Expression {
  return callOf("size", args[0].type.kind === "map" ? args : coerce(args, [ARRAY], site), INT);
}

export const lookups: Family = {
  get_item: { ...lookup(0, "INVALID_ARRAY_INDEX"), print: ([collection, key]) => `${collection}[${key}]` },
  get: lookup(0),
  element_at: lookup(1, "INVALID_ARRAY_INDEX_IN_ELEMENT_AT"),
  try_element_at: lookup(1),
  get_field: { usage: "struct, name", resolve: resolveField, kernel: fieldKernel, emit: emitField },
  size: {
    usage: "collection",
    // With ANSI mode off, null has the size -1.
    resolve: (args, site) => (site.ansi ? sizeOf(args, site) : site.call("coalesce", sizeOf(args, site), int(-1))),
    kernel({ args }) {
      const offset = args[0].type.kind === "map" ? mapKeysStart(0) : 0;
      return ({ bytes, start }: Slice) => arrayLength(bytes, start + offset);
    },
  },
  cardinality: synonym("size", "collection"),
  array_size: shorthand("array", (args, site) => sizeOf(coerce(args, [ARRAY], site), site)),
  array_contains: search(BOOLEAN, (index, sawNull) => (index < 0 && sawNull ? null : index >= 0)),
  array_position: search(LONG, (index) => index + 1),
  array_min: extreme(-1),
  array_max: extreme(1),
};
