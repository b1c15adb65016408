/** Says which joins changed their operator once real sizes were known, and why the shuffled ones did not. */
import { formatBytes } from "../../core/common/units.js";
import type { Decision, JoinSwitchRefusal } from "../../core/events/adaptive-events.js";
import { keyOf } from "../../core/plan/equivalence.js";
import type { Join } from "../../core/plan/logical.js";
import type { JoinExec, PhysicalPlan } from "../../core/plan/physical.js";
import { nodesOf } from "../../core/plan/tree.js";
import { SIDES, type Side } from "../optimizer/join-keys.js";
import type { PlannerContext } from "../planner/context.js";
import { fragmentNodes } from "../planner/fragment.js";
import { type JoinFacts, joinFactsOf } from "../planner/join-selection.js";
import { isShuffledJoin } from "../planner/requirements.js";
import { concerning, type ReadContext } from "./shuffle-reads.js";

interface History {
  readonly first: JoinExec["kind"];
  readonly facts: JoinFacts;
  /** What the latest planning chose, whether or not its plan was adopted. */
  readonly wanted: JoinExec["kind"];
}

/** Nodes are made anew by each planning, but a join keeps its keys. */
function identityOf(join: JoinExec): string {
  return [...join.leftKeys, ...join.rightKeys, ...(join.condition ? [join.condition] : [])].map(keyOf).sort().join();
}

function joinsIn(plan: PhysicalPlan): JoinExec[] {
  return fragmentNodes(plan).filter((node) => "joinType" in node);
}

function obstacleTo(join: JoinExec, side: Side, { facts, wanted }: History): [JoinSwitchRefusal, string, string?] {
  const { size, threshold, mayBroadcast } = facts[side];
  if (!mayBroadcast) return ["join-type", `neither side of a ${join.joinType} join can be broadcast`];
  if (wanted !== join.kind) return ["extra-shuffle", "the operators above would then need another shuffle"];
  if (size > threshold) {
    const reason =
      threshold < 0 ? "broadcasts are turned off" : `that is over the threshold of ${formatBytes(threshold)}`;
    return [
      "over-threshold",
      reason,
      "If it fits in memory, raise spark.sql.autoBroadcastJoinThreshold or add a broadcast hint.",
    ];
  }
  if (facts.left.hint ?? facts.right.hint) return ["hint", "a hint chose this join"];
  const hint = "Set spark.sql.adaptive.nonEmptyPartitionRatioForBroadcastJoin to 0, or add a broadcast hint.";
  return ["sparse", "most shuffle partitions are empty, so most of the join's tasks would end at once anyway", hint];
}

export class JoinReport {
  private readonly histories = new Map<string, History>();

  /** Notes what one planning knew. */
  observe(plan: PhysicalPlan, context: PlannerContext): void {
    for (const join of joinsIn(plan)) {
      const logical = context.origins.of(join).find((node): node is Join => node.kind === "Join");
      const known = this.histories.get(identityOf(join));
      // Once a side is being broadcast, its size is that of the hash table and not the one that was judged.
      if (!logical || (known && join[join.buildSide].kind === "BroadcastQueryStage")) continue;
      this.histories.set(identityOf(join), {
        first: known?.first ?? join.kind,
        facts: joinFactsOf(logical, context),
        wanted: join.kind,
      });
    }
  }

  /** For the joins of a stage that is about to start. */
  decisions(fragment: PhysicalPlan, context: ReadContext): Decision[] {
    return joinsIn(fragment).flatMap((join): Decision[] => {
      const history = this.histories.get(identityOf(join));
      if (!history || (history.first === join.kind && !isShuffledJoin(join))) return [];
      const { first, facts } = history;
      const [nearest = "right"] = SIDES.filter((name) => facts[name].mayBroadcast).sort((a, b) =>
        Number(facts[a].size - facts[b].size),
      );
      const side = first === join.kind ? nearest : join.buildSide;
      const size = Number(facts[side].size);
      const shuffles = SIDES.flatMap((name) => nodesOf(join[name]).map(context.shuffleAt).find(Boolean) ?? []);
      const figures = {
        ...concerning(join, shuffles),
        from: first,
        to: join.kind,
        side,
        size,
        threshold: facts[side].threshold,
      };
      const subject = `The ${side} side ${facts[side].measured ? "turned out to be" : "is estimated at"} ${formatBytes(size)}`;
      if (first !== join.kind) {
        return [{ rule: "join-switch", ...figures, sentence: `${subject}, so the ${first} became a ${join.kind}.` }];
      }
      const [refusal, reason, hint] = obstacleTo(join, side, history);
      return [{ rule: "join-switch", ...figures, refusal, hint, sentence: `${subject}. Not broadcast: ${reason}.` }];
    });
  }
}
