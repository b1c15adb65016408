/** Says, for each partition that stands out in a stage about to start, whether it was split, and if not, why. */
import { formatBytes, formatCount, MiB } from "../../core/common/units.js";
import type { Decision, LargePartition, SkewRefusal } from "../../core/events/adaptive-events.js";
import type { JoinExec, PhysicalPlan } from "../../core/plan/physical.js";
import { childrenOf } from "../../core/plan/tree.js";
import { SIDES, type Side } from "../optimizer/join-keys.js";
import { isStage } from "../planner/fragment.js";
import { isShuffledJoin, requirementsOf } from "../planner/requirements.js";
import { type SkewTest, skewTestOf } from "./partition-math.js";
import { concerning, type FinishedShuffle, type ReadContext } from "./shuffle-reads.js";
import { directShuffle, maySplit, skewSlices } from "./skew-join.js";

interface Obstacle {
  readonly refusal: SkewRefusal;
  readonly reason: string;
  readonly hint?: string;
}

/** In a small query most partitions are empty, so the few others are all far above the median. That is not worth a word. */
const SMALLEST_NOTABLE = MiB;
const MOST_LISTED = 20;
const PREFIX = "spark.sql.adaptive";

export const ONE_SLICE = {
  refusal: "one-slice",
  reason: "it can only be cut between map tasks, and no such cut gives slices near the target size",
  hint: `Give the stage before it more tasks, or lower ${PREFIX}.advisoryPartitionSizeInBytes.`,
} as const satisfies Obstacle;

export function largestFirst(
  sizes: readonly number[],
  standsOut: (size: number) => boolean,
  tasksOf: (partition: number) => number,
): LargePartition[] {
  return sizes
    .flatMap((size, partition) => (standsOut(size) ? [{ partition, size }] : []))
    .sort((a, b) => b.size - a.size)
    .slice(0, MOST_LISTED)
    .map((large) => ({ ...large, tasks: tasksOf(large.partition) }));
}

/** A shuffle, and the operators above it in its reading stage, nearest first. */
interface Reading {
  readonly shuffle: FinishedShuffle;
  readonly above: readonly PhysicalPlan[];
  /** The nearest of them that needs the shuffle's partitioning. */
  readonly reader?: PhysicalPlan;
  readonly side?: Side;
}

function needsPartitioning(node: PhysicalPlan): boolean {
  const kinds = requirementsOf(node).map(({ distribution }) => distribution.kind);
  return isShuffledJoin(node) || kinds.includes("clustered") || kinds.includes("ordered");
}

function readingsIn(node: PhysicalPlan, context: ReadContext, path: PhysicalPlan[], into: Reading[]): Reading[] {
  const shuffle = context.shuffleAt(node);
  if (shuffle) {
    const above = path.toReversed();
    const at = above.findIndex(needsPartitioning);
    const reader = above[at] as PhysicalPlan | undefined;
    const side =
      reader && isShuffledJoin(reader) ? SIDES.find((name) => reader[name] === (above[at - 1] ?? node)) : undefined;
    into.push({ shuffle, above, reader, side });
  } else if (!isStage(node)) {
    path.push(node);
    for (const child of childrenOf<PhysicalPlan>(node)) readingsIn(child, context, path, into);
    path.pop();
  }
  return into;
}

function nounFor(node: PhysicalPlan): string {
  if (isShuffledJoin(node)) return "join";
  if (node.kind.endsWith("Aggregate")) return "aggregate";
  if (node.kind.includes("Window")) return "window";
  return node.kind === "Sort" ? "sort" : "grouped function";
}

function notAJoin(reader: PhysicalPlan | undefined): Obstacle {
  const noun = reader ? nounFor(reader) : "repartition";
  const hints: Record<string, string> = {
    aggregate: "Aggregate in two steps over a salted key.",
    window: "Partition the window by more columns, or use an aggregate and a join in its place.",
    "grouped function": "It gets each whole group at once, so add a column to the key to make the groups smaller.",
    sort: "Equal keys are never separated, so add a finer column to the sort order.",
    repartition: "The REBALANCE hint shuffles by the same columns and may be split.",
  };
  return {
    refusal: "not-a-join",
    reason: `${noun === "aggregate" ? "an" : "a"} ${noun} is never split`,
    hint: hints[noun],
  };
}

function joinObstacle(
  join: JoinExec,
  side: Side,
  { shuffle, above }: Reading,
  largest: LargePartition,
  test: SkewTest,
  context: ReadContext,
): Obstacle {
  if (!context.settings[`${PREFIX}.skewJoin.enabled`]) {
    return { refusal: "disabled", reason: `${PREFIX}.skewJoin.enabled is false`, hint: "Set it to true." };
  }
  if (!maySplit(join.joinType, side)) {
    const reason = `the ${side} side of a ${join.joinType} join cannot be, as no slice could tell which rows of the other side have no match`;
    return { refusal: "join-type", reason, hint: "Join the hot keys separately, or filter them out first." };
  }
  if (!SIDES.every((name) => directShuffle(join, name, context))) {
    const reason =
      "both sides must come straight from the join's own shuffles, and a repartition, cache or other operator stands between";
    return { refusal: "not-on-shuffle", reason, hint: "Remove a repartition by the join key, or salt the key." };
  }
  if (largest.size <= test.threshold) {
    const hint = `Lower ${PREFIX}.skewJoin.skewedPartitionThresholdInBytes, and ${PREFIX}.advisoryPartitionSizeInBytes with it.`;
    return { refusal: "under-threshold", reason: `it is under the ${formatBytes(test.threshold)} threshold`, hint };
  }
  if (largest.size <= test.limit) {
    const hint = `If all partitions are large, raise spark.sql.shuffle.partitions. Otherwise lower ${PREFIX}.skewJoin.skewedPartitionFactor.`;
    return {
      refusal: "under-factor",
      reason: `a skewed partition must be more than ${test.factor} times the median`,
      hint,
    };
  }
  if (skewSlices(shuffle, largest.partition, test).length === 1) return ONE_SLICE;
  const dependant = above.slice(above.indexOf(join) + 1).find(needsPartitioning);
  return {
    refusal: "extra-shuffle",
    reason: dependant
      ? `the ${nounFor(dependant)} above needs this partitioning`
      : "splitting this plan's joins would need another shuffle",
    hint: `Set ${PREFIX}.forceOptimizeSkewedJoin to true, which adds that shuffle.`,
  };
}

/** Into how many different slices a partition was cut. */
function sliceCount({ slices }: FinishedShuffle, partition: number): number {
  return new Set(slices?.filter(({ partitions }) => partitions[0] === partition).map(({ maps }) => maps[0])).size || 1;
}

function judge(reading: Reading, context: ReadContext): Decision[] {
  const { shuffle, reader, side } = reading;
  const { origin, partitioning } = shuffle.exchange;
  const isLeftOver = origin === "ENSURE_REQUIREMENTS" && !reader;
  if (origin.startsWith("REBALANCE") || partitioning.kind === "single" || isLeftOver) return [];
  const test = skewTestOf(shuffle.partitionSizes, context.settings);
  const { median, factor, threshold, target } = test;
  const standsOut = (size: number): boolean =>
    (side !== undefined && size > threshold) ||
    (size > factor * median && size >= Math.min(threshold, SMALLEST_NOTABLE));
  const partitions = largestFirst(shuffle.partitionSizes, standsOut, (partition) => sliceCount(shuffle, partition));
  if (partitions.length === 0) return [];

  const split = partitions.filter(({ tasks }) => tasks > 1);
  const [largest] = split.length > 0 ? split : partitions;
  let obstacle: Obstacle | undefined;
  if (!reader || !isShuffledJoin(reader) || !side) obstacle = notAJoin(reader);
  else if (split.length === 0) obstacle = joinObstacle(reader, side, reading, largest, test, context);

  const ratio =
    median > 1 ? `${formatCount(Math.round(largest.size / median))} times the median` : "while most are empty";
  const subject = `Partition ${largest.partition}${side ? ` of the ${side} side` : ""} is ${formatBytes(largest.size)}, ${ratio}`;
  const others = split.length > 1 ? ` ${formatCount(split.length - 1)} more were split too.` : "";
  const sentence = obstacle
    ? `${subject}. Not split: ${obstacle.reason}.`
    : `${subject}, so it was split into ${formatCount(largest.tasks)} slices, aiming for ${formatBytes(target)} each.${others}`;
  const figures = {
    side,
    median,
    factor,
    threshold,
    target,
    partitions,
    refusal: obstacle?.refusal,
    hint: obstacle?.hint,
  };
  return [{ rule: "skew-split", ...concerning(reader ?? shuffle.exchange, [shuffle]), ...figures, sentence }];
}

export function reportSkew(fragment: PhysicalPlan, context: ReadContext): Decision[] {
  return readingsIn(fragment, context, [], []).flatMap((reading) => judge(reading, context));
}
