/** Every function, defined once. The DataFrame API, SQL, constant folding and the reference all read this table. */

import { bloomFilters } from "./aggregate/bloom-filter.js";
import { frequentItems } from "./aggregate/frequent-items.js";
import { aggregates } from "./aggregate/index.js";
import { pivots } from "./aggregate/pivot-first.js";
import { casts } from "./cast/cast.js";
import type { Definition, Family, ScalarDefinition } from "./definition.js";
import { generators } from "./generators.js";
import { hllSketches } from "./hll/index.js";
import { lambdaParts } from "./lambda.js";
import { constructors } from "./nested/create.js";
import { higherOrderFunctions } from "./nested/higher-order.js";
import { insertions } from "./nested/insert.js";
import { lookups } from "./nested/lookup.js";
import { maps } from "./nested/maps.js";
import { reshapings } from "./nested/reshape.js";
import { sequences } from "./nested/sequence.js";
import { arraySets } from "./nested/sets.js";
import { fieldUpdates } from "./nested/update-fields.js";
import { csvFields, csvRecords } from "./records/csv.js";
import { jsonDocuments } from "./records/json.js";
import { jsonField, jsonPaths } from "./records/json-paths.js";
import { urls } from "./records/urls.js";
import { arithmetic } from "./scalar/arithmetic.js";
import { bits } from "./scalar/bits.js";
import { comparisons } from "./scalar/comparison.js";
import { conditionals } from "./scalar/conditional.js";
import { hashes } from "./scalar/hashes.js";
import { math } from "./scalar/math.js";
import { optimizerFunctions } from "./scalar/optimizer.js";
import { roundings } from "./scalar/rounding.js";
import { sessionFunctions } from "./scalar/session.js";
import { taskFunctions } from "./scalar/task.js";
import { userFunctions } from "./scalar/user.js";
import { stringBuilders } from "./string/build.js";
import { charsets } from "./string/charsets.js";
import { codes } from "./string/codes.js";
import { encodings } from "./string/encode.js";
import { stringJoins } from "./string/join.js";
import { likes } from "./string/like.js";
import { numberFormats } from "./string/number-formats.js";
import { regexps } from "./string/regexp.js";
import { stringSearches } from "./string/search.js";
import { times } from "./time/index.js";
import { windowFunctions } from "./window.js";

/** By their headings in the reference. */
export const FAMILIES: Readonly<Record<string, Family>> = {
  Arithmetic: arithmetic,
  Comparison: comparisons,
  "Logic and conditions": conditionals,
  Casts: casts,
  Math: { ...roundings, ...math },
  Bits: bits,
  Strings: {
    ...stringSearches,
    ...stringBuilders,
    ...stringJoins,
    ...encodings,
    ...charsets,
    ...codes,
    ...numberFormats,
  },
  Patterns: { ...likes, ...regexps },
  "Dates and times": times,
  "Arrays and structs": { ...constructors, ...sequences, ...lookups, ...reshapings, ...insertions, ...arraySets },
  Maps: maps,
  Lambdas: higherOrderFunctions,
  "JSON, CSV and URLs": { ...jsonDocuments, ...jsonPaths, ...csvRecords, ...urls },
  Hashes: hashes,
  "Random numbers and tasks": taskFunctions,
  "The session": sessionFunctions,
  Aggregates: aggregates,
  "Sketches of distinct values": hllSketches,
  Windows: windowFunctions,
  Generators: generators,
};

const INTERNAL = Object.entries({
  json_field: jsonField,
  csv_fields: csvFields,
  ...lambdaParts,
  ...fieldUpdates,
  ...pivots,
  ...frequentItems,
  ...bloomFilters,
  ...optimizerFunctions,
});

export const TABLE: ReadonlyMap<string, Definition> = new Map([
  ...[...Object.values(FAMILIES), userFunctions].flatMap(Object.entries),
  ...INTERNAL.map(([name, definition]): [string, Definition] => [name, { ...definition, internal: true }]),
]);

/** The row of a resolved call. */
export function scalarNamed(name: string): ScalarDefinition {
  const definition = TABLE.get(name);
  if (!definition || definition.kind === "aggregate") throw new Error(`${name} is not a scalar function.`);
  return definition;
}
