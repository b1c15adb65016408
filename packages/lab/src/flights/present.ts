import type { FlightsResult } from "../cli/flights.js";
import { formatCount } from "../format.js";
import { RunBuilder } from "../model/builder.js";
import { summarize } from "../model/summary.js";
import { sideBySide } from "../terminal/side-by-side.js";
import { table } from "../terminal/text.js";

export function present(results: readonly FlightsResult[], data: string, json: boolean): void {
  const jobs = results.map(({ name, rows, finished }) => ({
    name,
    rows,
    eventLog: finished.logs[0]?.path,
    summary: summarize(finished.logs[0]?.run ?? new RunBuilder().run),
  }));
  if (json) return console.log(JSON.stringify({ data, jobs }));
  console.log(
    table(
      [
        ["city", "flights", "avg_fare"],
        ...(jobs[0].rows ?? []).map(([city, flights, fare]) => [city, formatCount(flights), String(fare)]),
      ],
      [1, 2],
    ),
  );
  console.log(sideBySide(jobs));
}
