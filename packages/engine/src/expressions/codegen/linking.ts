/** Turns the source of a loop into a function. */

import { LRUCache } from "lru-cache";
import type { Batch } from "../../core/data/batch.js";
import { pickedOf } from "../../core/data/picking.js";
import type { Vector } from "../../core/data/vector.js";
import { fromWords, highWord, lowWord, writeWide } from "../../core/data/whole.js";
import { highWordNear, remainderNear, residueNear } from "../functions/longs.js";

/** Makes one entry of a task's `data`. */
export type Maker = (partition: number) => unknown;

/** A compiled loop. Each task gets a function with scratch space and random generators of its own. */
export type Program<Run> = (partition: number) => Run;

type Compiled = (data: unknown[], batch: Batch, ...rest: unknown[]) => unknown;
const compiled = new LRUCache<string, Compiled>({
  max: 4096,
  maxSize: 2 ** 25,
  sizeCalculation: (_, key) => key.length,
});

/** A longer vector is not in the processor's cache. The short loop that copies from it overlaps more of the misses. */
const MOST_VALUES_READ_IN_PLACE = 2 ** 15;

/** A loop that called `column` itself would be compiled again for each new kind of batch. */
function columnOf(batch: Batch, ordinal: number): Vector {
  return batch.column(ordinal);
}

function isReadInPlace(batch: Batch, ordinal: number): boolean {
  const picked = batch.picked?.(ordinal);
  if (!picked || picked.source.nulls.length <= MOST_VALUES_READ_IN_PLACE) return picked !== undefined;
  batch.column(ordinal);
  return false;
}

/** What generated code can call by name. */
const HELPERS = {
  columnOf,
  pickedOf,
  fromWords,
  lowWord,
  highWord,
  writeWide,
  highWordNear,
  residueNear,
  remainderNear,
};

function compile(parameters: string, body: string, throughPicks: boolean): Compiled {
  const source = `"use strict"; return function rowLoop(data, ${parameters}) {
    const throughPicks = ${throughPicks}; let low = 0;\n${body}\n};`;
  const run = compiled.get(source) ?? new Function(...Object.keys(HELPERS), source)(...Object.values(HELPERS));
  compiled.set(source, run);
  return run;
}

/**
 * `inputs` are the ordinals of the columns that the loop reads from its first parameter. Where a filter, a join or a
 * generator has only picked those, a second copy of the loop follows the picks, and the columns are never made.
 */
export function link<Run>(parameters: string, body: string, makers: readonly Maker[], inputs: number[]): Program<Run> {
  const copies: Compiled[] = [];
  function copyFor(batch?: Batch): Compiled {
    let throughPicks = 0;
    for (const ordinal of inputs) if (batch && isReadInPlace(batch, ordinal)) throughPicks = 1;
    copies[throughPicks] ??= compile(parameters, body, throughPicks === 1);
    return copies[throughPicks];
  }
  return (partition) => {
    const data = makers.map((make) => make(partition));
    if (inputs.length === 0) return copyFor().bind(undefined, data) as Run;
    return ((batch: Batch, ...rest: unknown[]) => copyFor(batch)(data, batch, ...rest)) as Run;
  };
}
