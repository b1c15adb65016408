/** Functions that apply a lambda to the elements of arrays, or to the entries of maps. */

import { sparkError } from "../../../core/common/errors.js";
import type { Slice } from "../../../core/data/bytes.js";
import { allNullable } from "../../../core/data/nullable.js";
import {
  type ArrayType,
  arrayOf,
  BOOLEAN,
  type DataType,
  INT,
  type MapType,
  mapOf,
  quotedType,
  sameType,
} from "../../../core/data/types.js";
import type { Call, Expression } from "../../../core/plan/expressions.js";
import { castTo, isNested, partTypes } from "../cast/rules.js";
import { mismatch, widerType } from "../coercion.js";
import { callOf, type Emitter, type Kernel, NEVER, type Operand, type Site, type Value } from "../definition.js";
import { type HigherOrder, isLambda, type Lambda, lambdaOf, type VariableType, variableOf } from "../lambda.js";
import { Elements, Entries } from "../parts.js";
import { ARRAY, typed, unexpectedType } from "../signature.js";
import { ValueSet } from "../value-set.js";
import { formOf, Output } from "../values.js";
import { byElements, type ElementList, listFor, resultOf, withElements } from "./in-place.js";
import { elementOf } from "./lookup.js";
import { MapBuilder, mapType } from "./maps.js";
import { naturalSortKernel, ordered, sorterOf } from "./reshape.js";

const INDEX: VariableType = { type: INT, nullable: false };

function element(args: readonly Expression[], position: number, site: Site): VariableType {
  const { type } = args[position];
  if (type.kind !== "array") throw unexpectedType(site, position, '"ARRAY"', type);
  return { type: type.element, nullable: type.containsNull };
}

function entry(args: readonly Expression[], position: number, site: Site): [VariableType, VariableType] {
  const { type } = args[position];
  if (type.kind !== "map") throw unexpectedType(site, position, '"MAP"', type);
  return [
    { type: type.key, nullable: false },
    { type: type.value, nullable: type.valueContainsNull },
  ];
}

const orNull = ({ type }: VariableType): VariableType => ({ type, nullable: true });
const bodyOf = (lambda: Expression): Expression => (lambda as Call).args[0];

/** The arguments, where the lambda that comes last has to give a boolean. */
function withTest(args: readonly Expression[], site: Site): Expression[] {
  const [body, ...variables] = (args[1] as Call).args;
  if (body.type.kind !== "boolean" && body.type.kind !== "null") throw unexpectedType(site, 1, '"BOOLEAN"', body.type);
  return [args[0], lambdaOf(castTo(body, BOOLEAN), variables)];
}

/** Any other expression in a lambda's place is taken for the body of one that ignores its variables. */
function higherOrder(definition: HigherOrder): HigherOrder {
  const { firstLambda, variables, indexed, resolve } = definition;
  return {
    ...definition,
    resolve(given, site) {
      const args = given.map((argument, position) => {
        if (position < firstLambda || isLambda(argument)) return argument;
        const unused = variables(given.slice(0, position), site).slice(0, indexed ? -1 : undefined);
        return lambdaOf(
          argument,
          unused.map((type, at) => variableOf(`col${at}`, -1 - at, type)),
        );
      });
      return resolve(args, site);
    },
  };
}

/** `exists` stops at the first true and `forall` at the first false. Without one, a null leaves the answer unknown. */
function quantifier(decisive: boolean, about: string): HigherOrder {
  return higherOrder({
    usage: "array, test",
    about,
    firstLambda: 1,
    variables: (args, site) => [element(args, 0, site)],
    resolve: (args, site) =>
      callOf(site.name, withTest(args, site), BOOLEAN, args[0].nullable || bodyOf(args[1]).nullable),
    emit: (call, code) =>
      resultOf(call, code, (give) =>
        withElements(call.args[0], code, (list) =>
          code.block("true", (leave) => {
            give({ value: String(!decisive), isNull: NEVER });
            list.loop((x) => {
              const { value, isNull } = code.apply(call.args[1], [x]);
              code.block(`${isNull} || ${value} === ${decisive}`, () => {
                give({ value: `!${isNull} && ${value}`, isNull });
                code.line(`if (!${isNull}) ${leave}`);
              });
            });
          }),
        ),
      ),
  });
}

/** A merge may put nulls where the start has none. */
const totalLike = ({ type }: Expression): VariableType => ({ type: allNullable(type), nullable: true });

/** Whether two types differ at most in the names of fields. */
function sameStructure(a: DataType, b: DataType): boolean {
  if (!isNested(a)) return sameType(a, b);
  const [left, right] = [partTypes(a), partTypes(b)];
  return a.kind === b.kind && left.length === right.length && left.every((part, at) => sameStructure(part, right[at]));
}

const aggregate = higherOrder({
  usage: "array, start, merge, finish?",
  about:
    "Folds the elements into `start` with `(total, x) -> ...`, which must keep its type, and then applies `finish`.",
  firstLambda: 2,
  takesNulls: true,
  variables(args, site) {
    const [total, x] = [totalLike(args[1]), element(args, 0, site)];
    return args.length === 2 ? [total, x] : [total];
  },
  resolve([array, start, merge, given], site) {
    if (!sameStructure(merge.type, start.type)) throw unexpectedType(site, 2, quotedType(start.type), merge.type);
    const total = variableOf("id", -1, totalLike(start));
    const finish = given ?? lambdaOf(total, [total]);
    return callOf(site.name, [array, start, merge, finish], finish.type, array.nullable || bodyOf(finish).nullable);
  },
  print: (parts, _, name) =>
    `${name}(${parts.join(", ")}${parts.length === 3 ? ", lambdafunction(namedlambdavariable(), namedlambdavariable())" : ""})`,
  emit(call, code) {
    const [array, start, merge, finish] = call.args;
    return resultOf(call, code, (give) =>
      withElements(array, code, (list) => {
        const total = code.variable(start.type);
        code.assign(total, code.evaluate(start));
        list.loop((x, index) => {
          code.assign(total, code.apply(merge, [total, x]));
          if (formOf(start.type) !== "slice") return;
          // A merge writes its result where it wrote the last one, which is the total that it is reading.
          const copy = `${code.scratch(() => [new Output(), new Output()])}[${index.value} & 1]`;
          code.line(`if (!${total.isNull}) ${total.value} = ${copy}.clear().append(${total.value}).finish();`);
        });
        give(code.apply(finish, [total]));
      }),
    );
  },
});

function sortKernel(call: Call): Kernel {
  if (call.args.length === 1) return naturalSortKernel(call, true);
  const source = new Elements(elementOf(call));
  // Each side needs a slice of its own to point at its element.
  const others = new Elements(elementOf(call), source.vector);
  let comparator: Lambda<number>;
  const sort = sorterOf(source, (a, b) => {
    const answer = comparator(source.get(a), others.get(b));
    if (answer !== null) return answer;
    const hint = "Return a negative number, 0 or a positive number for every pair, those with nulls included.";
    throw sparkError("SparkException", "COMPARATOR_RETURNS_NULL", "The comparator of `array_sort` gave null.", hint);
  });
  return (array: Slice, compare: Lambda<number>) => {
    comparator = compare;
    return sort(array);
  };
}

/** Spark sorts with this lambda when it is given none, and names the column after it. */
const NATURAL_ORDER =
  "lambdafunction((IF(((x IS NULL) AND (x IS NULL)), 0, (IF((x IS NULL), 1, (IF((x IS NULL), -1, (IF((x < x), -1, (IF((x > x), 1, 0)))))))))), x, x)".replaceAll(
    "x",
    "namedlambdavariable()",
  );

/** Gives an array the elements that `put` makes of each element of the argument, and of the lambda's answer for it. */
function elementByElement(
  put: (result: ElementList, x: Operand, answer: Operand, code: Emitter) => void,
): ReturnType<typeof byElements> {
  return byElements((call, code, use) =>
    withElements(call.args[0], code, (source) => {
      const result = listFor(call, code).reserve(source.count);
      source.loop((x, index) => put(result, x, code.apply(call.args[1], [x, index]), code));
      use(result);
    }),
  );
}

/** Gives a map the entries that `put` makes of each entry of the argument. */
function entryByEntry(put: (result: MapBuilder, key: Value, value: Value | null, change: Lambda) => void) {
  return (call: Call): Kernel => {
    const [source, result] = [new Entries(call.args[0].type as MapType), new MapBuilder(call)];
    return (map: Slice, change: Lambda) => {
      result.clear();
      for (let index = 0, count = source.load(map); index < count; index++)
        put(result, source.keys.get(index) as Value, source.values.get(index), change);
      return result.finish();
    };
  };
}

const OF_ENTRIES = { firstLambda: 1, variables: (args: readonly Expression[], site: Site) => entry(args, 0, site) };

function commonKey(maps: readonly Expression[], site: Site): VariableType {
  const [[left], [right]] = [entry(maps, 0, site), entry(maps, 1, site)];
  const mixesText = site.ansi && (left.type.kind === "string") !== (right.type.kind === "string");
  const type =
    mixesText && left.type.kind !== "null" && right.type.kind !== "null"
      ? undefined
      : widerType(left.type, right.type, site.ansi);
  if (type) return { type, nullable: false };
  const reason = `the maps' keys must have one type, but they are ${quotedType(left.type)} and ${quotedType(right.type)}.`;
  throw mismatch("MAP_ZIP_WITH_DIFF_TYPES", site, reason);
}

function mapZipKernel(call: Call): Kernel {
  const [left, right] = call.args.slice(0, 2).map(({ type }) => new Entries(type as MapType));
  const [result, rightKeys] = [new MapBuilder(call), new ValueSet((call.type as MapType).key)];
  /** Where each of `rightKeys` first stands in its map, or -1 once the left map has used it. */
  const places: number[] = [];
  return (a: Slice, b: Slice, merge: Lambda) => {
    result.clear();
    rightKeys.clear();
    for (let index = 0, count = right.load(b); index < count; index++)
      if (rightKeys.add(right.keys.get(index) as Value)) places[rightKeys.members.count - 1] = index;
    for (let index = 0, count = left.load(a); index < count; index++) {
      const key = left.keys.get(index) as Value;
      const match = rightKeys.indexOf(key);
      if (match >= 0 && places[match] < 0) continue;
      result.putDistinct(key, merge(key, left.values.get(index), match < 0 ? null : right.values.get(places[match])));
      if (match >= 0) places[match] = -1;
    }
    for (let member = 0; member < rightKeys.members.count; member++) {
      if (places[member] < 0) continue;
      const key = right.keys.get(places[member]) as Value;
      result.putDistinct(key, merge(key, null, right.values.get(places[member])));
    }
    return result.finish();
  };
}

export const higherOrderFunctions: Readonly<Record<string, HigherOrder>> = {
  transform: higherOrder({
    usage: "array, change",
    about: "What `x -> ...` or `(x, index) -> ...` makes of each element.",
    firstLambda: 1,
    indexed: true,
    variables: (args, site) => [element(args, 0, site), INDEX],
    resolve: (args, site) => callOf(site.name, args, arrayOf(args[1].type, bodyOf(args[1]).nullable)),
    ...elementByElement((result, _, changed) => result.push(changed)),
  }),
  filter: higherOrder({
    usage: "array, test",
    about: "The elements for which `x -> ...` or `(x, index) -> ...` is true.",
    firstLambda: 1,
    indexed: true,
    variables: (args, site) => [element(args, 0, site), INDEX],
    resolve: (args, site) => callOf(site.name, withTest(args, site), args[0].type),
    ...elementByElement((result, x, { value, isNull }, code) =>
      code.block(`!${isNull} && ${value}`, () => result.push(x)),
    ),
  }),
  exists: quantifier(true, "Whether the test is true for some element. NULL if only a NULL answer could decide."),
  forall: quantifier(false, "Whether the test is true for every element. NULL if only a NULL answer could decide."),
  aggregate,
  reduce: aggregate,
  zip_with: higherOrder({
    usage: "left, right, merge",
    about: "What `(x, y) -> ...` makes of the elements at each position. The shorter array is padded with NULLs.",
    firstLambda: 2,
    variables: (args, site) => [orNull(element(args, 0, site)), orNull(element(args, 1, site))],
    resolve: (args, site) => callOf(site.name, args, arrayOf(args[2].type, bodyOf(args[2]).nullable)),
    kernel(call) {
      const [left, right, result] = [call.args[0], call.args[1], call].map((array) => new Elements(elementOf(array)));
      return (a: Slice, b: Slice, merge: Lambda) => {
        const count = Math.max(left.load(a), right.load(b));
        result.vector.reset(count);
        for (let at = 0; at < count; at++)
          result.set(at, merge(at < left.count ? left.get(at) : null, at < right.count ? right.get(at) : null));
        return result.toArray(0, count);
      };
    },
  }),
  array_sort: higherOrder({
    usage: "array, comparator?",
    about: "Sorts, with NULLs last. A comparator `(a, b) -> ...` gives a negative `int` to put `a` first.",
    firstLambda: 1,
    variables: (args, site) => [element(args, 0, site), element(args, 0, site)],
    resolve(args, site) {
      if (args.length === 1) return typed([ARRAY], ordered)(args, site);
      if (args[1].type.kind === "int") return callOf(site.name, args, args[0].type as ArrayType);
      throw mismatch(
        "UNEXPECTED_RETURN_TYPE",
        site,
        `the comparator must give "INT", not ${quotedType(args[1].type)}.`,
      );
    },
    print: ([array, comparator], style) =>
      `array_sort(${[array, comparator ?? (style === "name" ? NATURAL_ORDER : [])].flat().join(", ")})`,
    kernel: sortKernel,
  }),
  map_filter: higherOrder({
    ...OF_ENTRIES,
    usage: "map, test",
    about: "The entries for which `(key, value) -> ...` is true.",
    resolve: (args, site) => callOf(site.name, withTest(args, site), args[0].type),
    kernel: entryByEntry((result, key, value, test) => {
      if (test(key, value) === true) result.putDistinct(key, value);
    }),
  }),
  transform_keys: higherOrder({
    ...OF_ENTRIES,
    usage: "map, change",
    about: "The map with the keys that `(key, value) -> ...` gives. A NULL or repeated key fails.",
    resolve(args, site) {
      const { value, valueContainsNull } = args[0].type as MapType;
      return callOf(site.name, args, mapType(args[1].type, value, valueContainsNull, site));
    },
    kernel: entryByEntry((result, key, value, change) => result.put(change(key, value), value)),
  }),
  transform_values: higherOrder({
    ...OF_ENTRIES,
    usage: "map, change",
    about: "The map with the values that `(key, value) -> ...` gives.",
    resolve: (args, site) =>
      callOf(site.name, args, mapOf((args[0].type as MapType).key, args[1].type, bodyOf(args[1]).nullable)),
    kernel: entryByEntry((result, key, value, change) => result.putDistinct(key, change(key, value))),
  }),
  map_zip_with: higherOrder({
    usage: "left, right, merge",
    about: "For each key of either map, what `(key, x, y) -> ...` makes of its two values. A missing one is NULL.",
    firstLambda: 2,
    variables: (args, site) => [
      commonKey(args, site),
      orNull(entry(args, 0, site)[1]),
      orNull(entry(args, 1, site)[1]),
    ],
    resolve(args, site) {
      const { type: key } = commonKey(args, site);
      const maps = args.slice(0, 2).map((map) => castTo(map, { ...(map.type as MapType), key }, site.timeZone));
      return callOf(site.name, [...maps, args[2]], mapOf(key, args[2].type, bodyOf(args[2]).nullable));
    },
    kernel: mapZipKernel,
  }),
};
