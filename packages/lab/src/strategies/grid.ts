/** Turns `--vary` flags into every combination of their values. */
import { UsageError } from "../errors.js";
import type { GivenSettings } from "../launch/settings.js";

const MOST_VARIANTS = 256;

export interface GridPoint {
  readonly name: string;
  readonly settings: GivenSettings;
}

function parseAxis(axis: string): [key: string, values: string[]] {
  const [, key, list = ""] = /^\s*([^=\s]+)\s*=(.*)$/s.exec(axis) ?? [];
  // A comma between brackets is part of a master.
  const values = list.split(/,(?![^[]*\])/).map((value) => value.trim());
  if (key && !values.includes("")) return [key, values];
  throw new UsageError(`--vary takes key=a,b,c, such as spark.sql.shuffle.partitions=8,200, but got "${axis}".`);
}

export function gridOf(axes: readonly string[]): GridPoint[] {
  const parsed = axes.map(parseAxis);
  const twice = parsed.find(([key], index) => parsed.findIndex(([other]) => other === key) !== index);
  if (twice) throw new UsageError(`${twice[0]} is varied twice. List all its values in one --vary.`);
  const count = parsed.reduce((product, [, values]) => product * values.length, 1);
  if (count > MOST_VARIANTS) throw new UsageError(`That makes ${count} variants, and the limit is ${MOST_VARIANTS}.`);
  const combinations = parsed.reduce<[string, string][][]>(
    (earlier, [key, values]) =>
      earlier.flatMap((pairs) => values.map((value): typeof pairs => [...pairs, [key, value]])),
    [[]],
  );
  return combinations.map((pairs) => ({
    name: pairs.map(([key, value]) => `${key.replace(/^spark\.(sql\.)?/, "")}=${value}`).join(" ") || "as given",
    settings: Object.fromEntries(pairs),
  }));
}
