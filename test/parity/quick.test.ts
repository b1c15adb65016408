// A few of the cases that `npm run parity` checks, at their real sizes.
import { expect, test } from "vitest";
import { chooseCases, readRecording } from "../../dist/parity/case.js";
import { differences } from "../../dist/parity/compare.js";
import { runCase, SPILLWAY } from "../../dist/parity/engines.js";

const QUICK = ["sort-small-off-heap", "cache-evicted-by-sort", "aqe-coalesce", "collect-too-big"];

test.each(chooseCases("cases", QUICK).filter(({ name }) => QUICK.includes(name)))("$name matches Spark", (each) => {
  expect(differences(runCase(SPILLWAY, each), readRecording(each.file))).toEqual([]);
});

test("the checker notices another outcome, other rows, and a spill that Spark does not have", () => {
  const [spark] = readRecording(chooseCases("cases", ["cache-fits"])[0].file);
  const against = (changes) => differences({ ...spark, ...changes }, [spark]).map((line) => line.split(":")[0]);
  expect(against({})).toEqual([]);
  expect(against({ outcome: "heap", figures: undefined })).toEqual(["outcome"]);
  expect(against({ rows: [[1000001, spark.rows[0][1]]] })).toEqual(["rows"]);
  expect(against({ figures: { ...spark.figures, spilledDiskBytes: 1 } })).toEqual(["spilledDiskBytes"]);
});
