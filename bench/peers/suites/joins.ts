/** Each strategy is forced by a hint, so that it is the same at every size. */
import { col } from "spillway/functions";
import { LIBRARIES, type Workload } from "../workload.js";
import type { Shape } from "./tables.js";

const ARQUERO_VERBS = { inner: "join", left: "join_left", full: "join_full", semi: "semijoin", anti: "antijoin" };

export function joinWorkloads({ t, few, cityKey, many, userKey }: Shape): Workload[] {
  function onKey(name: string, hint: string, kind: keyof typeof ARQUERO_VERBS, other: "users" | "cities"): Workload {
    const [left, right] = other === "users" ? [many, userKey] : [few, cityKey];
    return {
      name: `join, ${name}`,
      sql: `SELECT /*+ ${hint}(${other}) */ * FROM ${t} ${kind} JOIN ${other} ON ${t}.${left} = ${other}.${right}`,
      api: (table) => table(t).join(table(other).hint(hint), col(left).eq(col(right)), kind),
      arquero: (table) => table(t)[ARQUERO_VERBS[kind]](table(other), [left, right]),
    };
  }

  return [
    onKey("broadcast hash", "broadcast", "inner", "cities"),
    onKey("shuffled hash", "shuffle_hash", "inner", "users"),
    onKey("sort-merge", "merge", "inner", "users"),
    onKey("sort-merge full", "merge", "full", "users"),
    onKey("sort-merge anti", "merge", "anti", "users"),
    {
      name: "join, left with a condition",
      sql: `SELECT /*+ merge(users) */ * FROM ${t} LEFT JOIN users ON ${many} <=> ${userKey} AND v < score`,
      api: (table) =>
        table(t).join(
          table("users").hint("merge"),
          [col(many).eqNullSafe(col(userKey)), col("v").lt(col("score"))],
          "left",
        ),
      without: ["Polars"],
    },
    {
      name: "join, nested loop",
      sql: `SELECT /*+ broadcast(bands) */ * FROM ${t} JOIN bands ON v >= low AND v < high`,
      api: (table) =>
        table(t).join(table("bands").hint("broadcast"), [col("v").geq(col("low")), col("v").lt(col("high"))]),
      without: ["Polars"],
    },
    {
      name: "join, cartesian",
      sql: `SELECT /*+ shuffle_replicate_nl(bands) */ * FROM ${t} CROSS JOIN bands`,
      api: (table) => table(t).crossJoin(table("bands").hint("shuffle_replicate_nl")),
      without: LIBRARIES,
    },
  ];
}
