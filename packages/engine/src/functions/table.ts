/** Every function, defined once. The DataFrame API, SQL, constant folding and the reference all read this table. */
import { basicAggregates } from "./aggregate/basic.js";
import { collectors } from "./aggregate/collect.js";
import { casts } from "./cast/cast.js";
import type { Definition, Family, ScalarDefinition } from "./definition.js";
import { arithmetic } from "./scalar/arithmetic.js";
import { comparisons } from "./scalar/comparison.js";
import { conditionals } from "./scalar/conditional.js";
import { roundings } from "./scalar/rounding.js";
import { taskFunctions } from "./scalar/task.js";
import { generators, windowFunctions } from "./window.js";

export const FAMILIES: Readonly<Record<string, Family>> = {
  Arithmetic: arithmetic,
  Comparison: comparisons,
  "Logic and conditions": conditionals,
  Casts: casts,
  Math: roundings,
  "Random numbers and tasks": taskFunctions,
  Aggregates: { ...basicAggregates, ...collectors },
  Windows: windowFunctions,
  Generators: generators,
};

export const TABLE: ReadonlyMap<string, Definition> = new Map(Object.values(FAMILIES).flatMap(Object.entries));

/** The row of a resolved call. */
export function scalarNamed(name: string): ScalarDefinition {
  const definition = TABLE.get(name);
  if (!definition || definition.kind === "aggregate") throw new Error(`${name} is not a scalar function.`);
  return definition;
}
