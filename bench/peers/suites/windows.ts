import { type Column, Window } from "spillway";
import { avg, lag, lead, rank, row_number, sum } from "spillway/functions";
import type { Workload } from "../workload.js";
import type { Shape } from "./tables.js";

export function windowWorkloads({ t, few, many }: Shape): Workload[] {
  const windowed = (name: string, sql: string, column: () => Column): Workload => ({
    name: `window, ${name}`,
    sql: `SELECT *, ${sql} AS w FROM ${t}`,
    api: (table) => table(t).withColumn("w", column()),
  });
  const byUser = `PARTITION BY ${many} ORDER BY id`;
  const user = Window.partitionBy(many).orderBy("id");
  const city = Window.partitionBy(few).orderBy("id");
  return [
    windowed("rank", `rank() OVER (PARTITION BY ${few} ORDER BY v)`, () =>
      rank().over(Window.partitionBy(few).orderBy("v")),
    ),
    windowed("lag and lead", `lag(v) OVER (${byUser}) + lead(v) OVER (${byUser})`, () =>
      lag("v").over(user).plus(lead("v").over(user)),
    ),
    windowed("running sum", `sum(v) OVER (${byUser} ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)`, () =>
      sum("v").over(user.rowsBetween(Window.unboundedPreceding, Window.currentRow)),
    ),
    {
      ...windowed(
        "sliding range",
        `avg(v) OVER (PARTITION BY ${few} ORDER BY id RANGE BETWEEN 1000 PRECEDING AND CURRENT ROW)`,
        () => avg("v").over(city.rangeBetween(-1000, Window.currentRow)),
      ),
      without: ["Polars"],
    },
    windowed("unpartitioned", "row_number() OVER (ORDER BY v)", () => row_number().over(Window.orderBy("v"))),
  ];
}
