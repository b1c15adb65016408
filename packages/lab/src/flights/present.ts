import { isDeepStrictEqual } from "node:util";
import type { FlightsResult } from "../cli/flights.js";
import { formatCount, formatDuration } from "../format.js";
import { whereLogged } from "../launch/remote-session.js";
import { summarize } from "../model/summary.js";
import { sideBySide } from "../terminal/side-by-side.js";
import { note, shortPath, table } from "../terminal/text.js";
import { writeReport } from "../ui/report.js";

/** The answer, the jobs side by side, and a report of them all. */
export function present(results: readonly FlightsResult[], data: string, json: boolean): void {
  const logged = results.flatMap(({ name, finished }) =>
    finished.logs.map((log) => ({ name, ...log, summary: summarize(log.run) })),
  );
  const report = logged.length > 0 ? writeReport(logged.map(({ run }) => run)) : undefined;
  if (json) {
    const jobs = results.map(({ name, rows, finished }) => {
      const log = logged.find(({ path }) => path === finished.logs[0]?.path);
      return {
        name,
        rows: rows ?? null,
        eventLog: log?.path ?? null,
        session: finished.sessions[0]?.id,
        exitCode: finished.exitCode,
        wallMs: Math.round(finished.wallMs),
        ...log?.summary,
      };
    });
    console.log(JSON.stringify({ jobs, data, report }));
    return;
  }
  const answers = results.flatMap(({ name, rows }) => (rows ? [{ name, rows }] : []));
  if (answers.length > 0) {
    const cells = answers[0].rows.map(([city, flights, fare]) => [
      String(city),
      formatCount(flights),
      fare?.toFixed(2) ?? "null",
    ]);
    console.log(`\n${table([["city", "flights", "avg_fare"], ...cells], [1, 2])}`);
  }
  // Cities with equal counts may come in any order.
  const differing = answers.filter(({ rows }) => !isDeepStrictEqual(rows.toSorted(), answers[0].rows.toSorted()));
  for (const { name } of differing) note(`Warning: ${name} did not give the same rows as ${answers[0].name}.`);
  const unlogged = results.flatMap(({ name, finished }) =>
    finished.logs.length > 0
      ? []
      : finished.sessions.map((session) => [name, formatDuration(finished.wallMs), whereLogged(session)]),
  );
  if (unlogged.length > 0) console.log(`\n${table([["Job", "Time", ""], ...unlogged], [1])}`);
  if (logged.length === 0) return;
  console.log(`\n${sideBySide(logged)}\n\nReport: ${report}\nAdvice: spillway doctor ${shortPath(logged[0].path)}`);
}
