/** Cuts a join's oversized partitions into ranges of map tasks. Each slice meets the other side's whole partition. */
import type { JoinType } from "../../core/plan/logical.js";
import type { JoinExec, PhysicalPlan, ShuffleSlice } from "../../core/plan/physical.js";
import { otherSide, type Side } from "../optimizer/join-keys.js";
import { transformFragment } from "../planner/fragment.js";
import { mayBroadcast } from "../planner/join-selection.js";
import { isShuffledJoin } from "../planner/requirements.js";
import { type SkewTest, SMALL_SLICE_FACTOR, skewTestOf } from "./partition-math.js";
import { type FinishedShuffle, type ReadContext, readOf, slicesOf, splitPartition } from "./shuffle-reads.js";

/** Splitting one side repeats the other, just as broadcasting the other would. */
export function maySplit(joinType: JoinType, side: Side): boolean {
  return joinType !== "Existence" && joinType !== "LeftSingle" && mayBroadcast(joinType, otherSide(side));
}

export function skewSlices(shuffle: FinishedShuffle, partition: number, test: SkewTest): ShuffleSlice[] {
  if (shuffle.partitionSizes[partition] <= test.limit) return slicesOf(shuffle, [partition, partition + 1]);
  return splitPartition(shuffle, partition, test.target, SMALL_SLICE_FACTOR);
}

/** The shuffle that the planner added for this side, if nothing but the join's own sort stands between. */
export function directShuffle(join: JoinExec, side: Side, context: ReadContext): FinishedShuffle | undefined {
  const input = join[side];
  const shuffle = context.shuffleAt(join.kind === "SortMergeJoin" && input.kind === "Sort" ? input.input : input);
  return shuffle?.exchange.origin === "ENSURE_REQUIREMENTS" ? shuffle : undefined;
}

function splitJoin(join: JoinExec, context: ReadContext): JoinExec {
  const [left, right] = [directShuffle(join, "left", context), directShuffle(join, "right", context)];
  if (!left || !right || left.maps === 0 || right.maps === 0) return join;
  const cutter = (side: Side, shuffle: FinishedShuffle): ((partition: number) => ShuffleSlice[]) => {
    const test = skewTestOf(shuffle.partitionSizes, context.settings);
    const applied = maySplit(join.joinType, side) ? test : { ...test, limit: Infinity };
    return (partition) => skewSlices(shuffle, partition, applied);
  };
  const [cutLeft, cutRight] = [cutter("left", left), cutter("right", right)];
  const pairs = left.partitionSizes.flatMap((_, partition) => {
    const others = cutRight(partition);
    return cutLeft(partition).flatMap((one) => others.map((other) => [one, other]));
  });
  if (pairs.length === left.partitionSizes.length) return join;

  const reading = (input: PhysicalPlan, shuffle: FinishedShuffle, index: number): PhysicalPlan => {
    const read = readOf(
      shuffle,
      pairs.map((pair) => pair[index]),
    );
    return input.kind === "Sort" ? { ...input, input: read } : read;
  };
  return { ...join, skewed: true, left: reading(join.left, left, 0), right: reading(join.right, right, 1) };
}

/** The caller must check that nothing above relied on a split join's partitioning. */
export function splitSkewedJoins(plan: PhysicalPlan, context: ReadContext): PhysicalPlan {
  if (!context.settings["spark.sql.adaptive.skewJoin.enabled"]) return plan;
  return transformFragment(plan, (node) => (isShuffledJoin(node) && !node.skewed ? splitJoin(node, context) : node));
}
