/** Chooses the operator for a join, and the side to hold in memory: by hints first, then by size. */
import { warnOnce } from "../../core/common/log.js";
import type { Join, JoinStrategyHint, JoinType } from "../../core/plan/logical.js";
import type { JoinExec } from "../../core/plan/physical.js";
import { isInnerLike, joinKeysOf, nullAwareKeysOf, otherSide, SIDES, type Side } from "../optimizer/join-keys.js";
import { type PlannerContext, shufflePartitions } from "./context.js";
import { broadcastKeysOf } from "./requirements.js";

export type JoinChoice = Pick<JoinExec, "kind" | "buildSide">;

/** What counts for and against holding one side in memory. */
export interface SideFacts {
  readonly hint: JoinStrategyHint | undefined;
  readonly size: bigint;
  readonly measured: boolean;
  /** The broadcast threshold that applies to that size. */
  readonly threshold: number;
  /** Whether the join type lets this side be broadcast. Each task would otherwise repeat its unmatched rows. */
  readonly mayBroadcast: boolean;
  /** So many shuffle partitions are empty that most of a shuffled join's tasks end at once. */
  readonly sparse: boolean;
  /** Every shuffle partition is small enough to hash. */
  readonly hashable: boolean;
}

export type JoinFacts = Readonly<Record<Side, SideFacts>>;

export function mayBroadcast(joinType: JoinType, side: Side): boolean {
  if (isInnerLike(joinType)) return true;
  return joinType !== "FullOuter" && side === (joinType === "RightOuter" ? "left" : "right");
}

export function joinFactsOf(join: Join, { settings, estimates }: PlannerContext): JoinFacts {
  const sizesOf = (side: Side): readonly number[] | undefined => estimates.started.get(join[side])?.partitionSizes;
  const isMostlyEmpty = (side: Side): boolean => {
    const sizes = sizesOf(side) ?? [];
    const share = sizes.filter((size) => size > 0).length / sizes.length;
    return share > 0 && share < settings["spark.sql.adaptive.nonEmptyPartitionRatioForBroadcastJoin"];
  };
  const factsOf = (side: Side): SideFacts => {
    const { size, measured = false } = estimates.statistics(join[side]);
    const adaptiveThreshold = measured ? settings["spark.sql.adaptive.autoBroadcastJoinThreshold"] : undefined;
    const hashLimit = settings["spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold"];
    // Where the other side is preserved, a task ends early only if that side is the empty one.
    const otherIsPreserved = ["LeftOuter", "RightOuter", "LeftAnti"].includes(join.joinType);
    return {
      hint: side === "left" ? join.leftHint : join.rightHint,
      size,
      measured,
      threshold: adaptiveThreshold ?? settings["spark.sql.autoBroadcastJoinThreshold"],
      mayBroadcast: mayBroadcast(join.joinType, side),
      sparse: otherIsPreserved
        ? sizesOf(side) !== undefined && !isMostlyEmpty(side) && isMostlyEmpty(otherSide(side))
        : isMostlyEmpty(side),
      hashable:
        hashLimit >= settings["spark.sql.adaptive.advisoryPartitionSizeInBytes"] &&
        (sizesOf(side)?.every((partition) => partition <= hashLimit) ?? false),
    };
  };
  return { left: factsOf("left"), right: factsOf("right") };
}

function smallerSide(facts: JoinFacts): Side {
  return facts.right.size <= facts.left.size ? "right" : "left";
}

/** The operator, if a side qualifies to be built. `preferred` settles it when both do. */
function building(kind: JoinExec["kind"], qualifies: (side: Side) => boolean, preferred: Side): JoinChoice | undefined {
  const buildSide = [preferred, otherSide(preferred)].find(qualifies);
  return buildSide && { kind, buildSide };
}

function productIf(joinType: JoinType, wanted: boolean): JoinChoice | undefined {
  return wanted && isInnerLike(joinType) ? { kind: "CartesianProduct", buildSide: "right" } : undefined;
}

function isHinted(facts: JoinFacts, hint: JoinStrategyHint): boolean {
  return facts.left.hint === hint || facts.right.hint === hint;
}

function chooseEquiJoin(joinType: JoinType, facts: JoinFacts, { settings }: PlannerContext): JoinChoice | undefined {
  const smaller = smallerSide(facts);
  const broadcast = (wanted: (side: SideFacts) => boolean): JoinChoice | undefined =>
    building("BroadcastHashJoin", (side) => facts[side].mayBroadcast && wanted(facts[side]), smaller);
  const mayHash = (side: Side): boolean => side === "right" || isInnerLike(joinType) || joinType.endsWith("Outer");
  const hash = (wanted: (side: Side) => boolean): JoinChoice | undefined =>
    building("ShuffledHashJoin", (side) => mayHash(side) && wanted(side), smaller);
  const merge = (wanted: boolean): JoinChoice | undefined =>
    wanted && joinType !== "LeftSingle"
      ? { kind: "SortMergeJoin", buildSide: joinType === "RightOuter" ? "left" : "right" }
      : undefined;
  const isMuchSmaller = (side: Side): boolean =>
    !settings["spark.sql.join.preferSortMergeJoin"] &&
    facts[side].size < settings["spark.sql.autoBroadcastJoinThreshold"] * shufflePartitions(settings) &&
    facts[side].size * BigInt(settings["spark.sql.shuffledHashJoinFactor"]) <= facts[otherSide(side)].size;

  const hinted =
    broadcast(({ hint }) => hint === "broadcast") ??
    merge(isHinted(facts, "merge")) ??
    hash((side) => facts[side].hint === "shuffle_hash") ??
    productIf(joinType, isHinted(facts, "shuffle_replicate_nl"));
  if (hinted) return hinted;
  for (const side of SIDES) {
    const { hint } = facts[side];
    if (hint) warnOnce(`The ${hint} hint on the ${side} side of a ${joinType} join is not supported, and is ignored.`);
  }
  return (
    broadcast(({ size, threshold, sparse }) => size <= threshold && !sparse) ??
    hash((side) => facts[side].hashable || isMuchSmaller(side)) ??
    merge(true)
  );
}

function mayLoopOver(joinType: JoinType, side: Side): boolean {
  return side === "right" || joinType !== "LeftSingle";
}

function chooseNestedLoop(joinType: JoinType, facts: JoinFacts): JoinChoice {
  const isSymmetric = isInnerLike(joinType) || joinType === "FullOuter";
  const preferred = isSymmetric ? smallerSide(facts) : facts.left.mayBroadcast ? "left" : "right";
  const loop = (wanted: (side: SideFacts) => boolean): JoinChoice | undefined =>
    building("BroadcastNestedLoopJoin", (side) => wanted(facts[side]) && mayLoopOver(joinType, side), preferred);
  return (
    loop(({ hint }) => hint === "broadcast") ??
    productIf(joinType, isHinted(facts, "shuffle_replicate_nl")) ??
    loop(({ size, threshold }) => size <= threshold) ??
    productIf(joinType, true) ?? { kind: "BroadcastNestedLoopJoin", buildSide: preferred }
  );
}

export function chooseJoin(join: Join, context: PlannerContext): JoinChoice {
  if (nullAwareKeysOf(join)) return { kind: "BroadcastHashJoin", buildSide: "right" };
  const hasKeys = joinKeysOf(join).leftKeys.length > 0;
  // A broadcast that has begun is kept, however large it turns out to be, and in the form in which it was built.
  for (const buildSide of SIDES) {
    const started = context.estimates.started.get(join[buildSide])?.physical;
    const keys = started && broadcastKeysOf(started);
    if (!keys) continue;
    if (keys.length > 0 && hasKeys && mayBroadcast(join.joinType, buildSide))
      return { kind: "BroadcastHashJoin", buildSide };
    if (keys.length === 0 && mayLoopOver(join.joinType, buildSide))
      return { kind: "BroadcastNestedLoopJoin", buildSide };
  }
  const facts = joinFactsOf(join, context);
  return (
    (hasKeys ? chooseEquiJoin(join.joinType, facts, context) : undefined) ?? chooseNestedLoop(join.joinType, facts)
  );
}
