import { analysisError, sparkError } from "../../../core/common/errors.js";
import { Slice } from "../../../core/data/bytes.js";
import { mapKeysStart, mapValuesStart } from "../../../core/data/nested.js";
import {
  type ArrayType,
  arrayOf,
  type DataType,
  type MapType,
  mapOf,
  type StructType,
  structOf,
} from "../../../core/data/types.js";
import type { Call, Expression } from "../../../core/plan/expressions.js";
import { containsKind } from "../cast/rules.js";
import { mismatch, unify } from "../coercion.js";
import {
  callOf,
  type Emitter,
  type Family,
  NEVER,
  type Operand,
  type Site,
  shorthand,
  type Value,
} from "../definition.js";
import { Elements, Entries, Fields } from "../parts.js";
import { ARRAY, coerce, MAP, typed, unexpectedType } from "../signature.js";
import { formatDatum } from "../text.js";
import { ValueSet } from "../value-set.js";
import { equalityOf, literalValue, valueToDatum } from "../values.js";
import { ElementList, resultOf, valueOrNull } from "./in-place.js";
import { elementOf } from "./lookup.js";

const MOST_KEYS_COMPARED = 8;

/** Refuses null and repeated keys, as Spark does. */
export class MapBuilder {
  private readonly type: MapType;
  private readonly entries: Entries;
  /** The keys, once there are too many to compare each with all. */
  private readonly seen: ValueSet;
  private readonly isSame: (a: Value, b: Value) => boolean;
  private readonly lastKeyWins: boolean;

  constructor({ type, lastKeyWins }: Call) {
    this.lastKeyWins = lastKeyWins ?? false;
    this.type = type as MapType;
    this.entries = new Entries(this.type);
    this.seen = new ValueSet(this.type.key);
    this.isSame = equalityOf(this.type.key);
  }

  clear(): void {
    this.entries.clear();
    if (this.seen.members.count > 0) this.seen.clear();
  }

  put(key: Value | null, value: Value | null): void {
    if (key === null) throw sparkError("SparkRuntimeException", "NULL_MAP_KEY", "A map's key cannot be null.");
    const at = this.indexOf(key);
    if (at < 0) {
      // A key of -0.0 is stored as 0.0.
      this.putDistinct(key === 0 ? 0 : key, value);
    } else if (this.lastKeyWins) {
      this.entries.values.vector.nulls[at] = 0;
      this.entries.values.set(at, value);
    } else {
      const text = formatDatum(valueToDatum(key, this.type.key), this.type.key);
      throw sparkError("SparkRuntimeException", "DUPLICATED_MAP_KEY", `The key ${text} is in the map twice.`);
    }
  }

  private indexOf(key: Value): number {
    const { seen } = this;
    const { keys } = this.entries;
    if (keys.count <= MOST_KEYS_COMPARED) {
      for (let at = 0; at < keys.count; at++) if (this.isSame(keys.get(at) as Value, key)) return at;
      return -1;
    }
    for (let at = seen.members.count; at < keys.count; at++) seen.add(keys.get(at) as Value);
    return seen.add(key) ? -1 : seen.indexOf(key);
  }

  /** For a key that is known to be new. */
  putDistinct(key: Value, value: Value | null): void {
    this.entries.keys.push(key);
    this.entries.values.push(value);
  }

  putAll(keys: Elements, values: Elements): void {
    for (let index = 0; index < keys.count; index++) this.put(keys.get(index), values.get(index));
  }

  finish(): Slice {
    return this.entries.toMap();
  }
}

export function mapType(key: DataType, value: DataType, valueContainsNull: boolean, site: Site): MapType {
  if (containsKind(key, "map")) throw mismatch("INVALID_MAP_KEY_TYPE", site, "a map's key cannot hold a map.");
  return mapOf(key, value, valueContainsNull);
}

function resolveMap(given: readonly Expression[], site: Site): Expression {
  if (given.length % 2 === 1)
    throw analysisError("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "`map` takes pairs of a key and a value.");
  const [keys, values] = ["KEY", "VALUE"].map((part, parity) =>
    unify(
      given.filter((_, position) => position % 2 === parity),
      site,
      `CREATE_MAP_${part}_DIFF_TYPES`,
    ),
  );
  const args = keys.args.flatMap((key, entry) => [key, values.args[entry]]);
  const hasNulls = values.args.some((value) => value.nullable);
  return callOf("map", args, mapType(keys.type, values.type, hasNulls, site), false);
}

/** Whether the keys of a call of `map` are constant strings that differ, and so need no check at each row. */
function hasDistinctNames({ args }: Call): boolean {
  const names = args.map(literalValue).filter((key, at) => at % 2 === 0 && typeof key === "string");
  return 2 * new Set(names).size === args.length;
}

function emitUnchecked(call: Call, code: Emitter): Operand {
  const type = call.type as MapType;
  const [entries, count] = [code.scratch(() => new Entries(type)), call.args.length / 2];
  const lists = [
    new ElementList(type.key, code, `${entries}.keys`),
    new ElementList(type.value, code, `${entries}.values`),
  ];
  for (const list of lists) list.reserve(count);
  for (const [at, part] of call.args.entries()) lists[at % 2].push(code.evaluate(part));
  return resultOf(call, code, (give) => give({ value: `${entries}.toMap(${count})`, isNull: NEVER }));
}

export const maps: Family = {
  map: {
    usage: "keysAndValues...",
    takesNulls: true,
    resolve: resolveMap,
    emit(call, code) {
      if (hasDistinctNames(call)) return emitUnchecked(call, code);
      const parts = call.args.map((part) => valueOrNull(code.evaluate(part)));
      const builder = code.scratch(() => new MapBuilder(call));
      code.line(`${builder}.clear();`);
      for (let key = 0; key < parts.length; key += 2) code.line(`${builder}.put(${parts[key]}, ${parts[key + 1]});`);
      return resultOf(call, code, (give) => give({ value: `${builder}.finish()`, isNull: NEVER }));
    },
  },
  map_from_arrays: {
    usage: "keys, values",
    resolve: typed([ARRAY], ([keys, values], site) =>
      mapType(elementOf(keys), elementOf(values), (values.type as ArrayType).containsNull, site),
    ),
    kernel(call) {
      const [builder, { keys, values }] = [new MapBuilder(call), new Entries(call.type as MapType)];
      return (keyArray: Slice, valueArray: Slice) => {
        if (keys.load(keyArray) !== values.load(valueArray)) {
          const reason = `A map cannot be made from ${keys.count} keys and ${values.count} values.`;
          throw sparkError("SparkRuntimeException", "MAP_KEY_VALUE_DIFF_SIZES", reason);
        }
        builder.clear();
        builder.putAll(keys, values);
        return builder.finish();
      };
    },
  },
  map_from_entries: {
    usage: "entries",
    resolve([entries], site) {
      const { type } = entries;
      if (type.kind !== "array" || type.element.kind !== "struct" || type.element.fields.length !== 2) {
        throw unexpectedType(site, 0, "an array of structs with two fields", type);
      }
      const [key, value] = type.element.fields;
      return callOf(
        site.name,
        [entries],
        mapType(key.type, value.type, value.nullable, site),
        entries.nullable || type.containsNull,
      );
    },
    kernel(call) {
      const struct = elementOf(call.args[0]) as StructType;
      const [builder, entries, fields] = [new MapBuilder(call), new Elements(struct), new Fields(struct)];
      return (array: Slice) => {
        const count = entries.load(array);
        if (entries.vector.hasNulls) return null;
        builder.clear();
        for (let index = 0; index < count; index++) {
          const entry = entries.get(index) as Slice;
          builder.put(fields.of(entry, 0), fields.of(entry, 1));
        }
        return builder.finish();
      };
    },
  },
  map_concat: {
    usage: "map, more...",
    resolve(given, site) {
      const { args, type } = unify(given, site);
      return callOf(site.name, coerce(args, [MAP], site), type);
    },
    kernel(call) {
      const [builder, source] = [new MapBuilder(call), new Entries(call.type as MapType)];
      return (...parts: Slice[]) => {
        builder.clear();
        for (const map of parts) if (source.load(map) > 0) builder.putAll(source.keys, source.values);
        return builder.finish();
      };
    },
  },
  map_keys: {
    usage: "map",
    resolve: typed([MAP], ([{ type }]) => arrayOf((type as MapType).key)),
    kernel() {
      const keys = new Slice();
      return ({ bytes, start }: Slice) =>
        keys.point(bytes, mapKeysStart(start), mapValuesStart(bytes, start) - mapKeysStart(start));
    },
  },
  map_values: {
    usage: "map",
    resolve: typed([MAP], ([{ type }]) => arrayOf((type as MapType).value)),
    kernel() {
      const values = new Slice();
      return ({ bytes, start, length }: Slice) =>
        values.point(bytes, mapValuesStart(bytes, start), start + length - mapValuesStart(bytes, start));
    },
  },
  map_entries: shorthand("map", ([map], { call }) => {
    const zipped = call("arrays_zip", call("map_keys", map), call("map_values", map));
    const { key, value, valueContainsNull } = map.type as MapType;
    const entry = structOf([
      { name: "key", type: key, nullable: false },
      { name: "value", type: value, nullable: valueContainsNull },
    ]);
    return { ...zipped, type: arrayOf(entry, false) };
  }),
  map_contains_key: shorthand("map, key", ([map, key], { call }) => call("array_contains", call("map_keys", map), key)),
};
