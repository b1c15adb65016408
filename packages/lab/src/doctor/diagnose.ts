/** The doctor: every check reads the same `Run`, so it treats Spark's logs and Spillway's alike. */
import { counted } from "../format.js";
import type { Run } from "../model/run.js";
import { caches } from "./cache.js";
import { failures } from "./failures.js";
import type { Diagnosis, Finding, Kind } from "./finding.js";
import { largeBroadcasts, missedBroadcasts } from "./joins.js";
import { Patient } from "./patient.js";
import { gcPressure, oversizedExecutors, tinyTasks } from "./resources.js";
import { skews } from "./skew.js";
import { needlessSorts, singlePartitionWindows } from "./sorts.js";
import { spills } from "./spill.js";

/** Findings that save equal time stay in this order, in which a cause comes before its symptom. */
const CHECKS: readonly ((patient: Patient) => Finding[])[] = [
  failures,
  skews,
  missedBroadcasts,
  singlePartitionWindows,
  spills,
  needlessSorts,
  caches,
  largeBroadcasts,
  tinyTasks,
  gcPressure,
  oversizedExecutors,
];

function uncheckedIn(run: Run): Diagnosis["unchecked"] {
  const gaps: [boolean, Kind[], string][] = [
    [
      run.datasets.length > 0 && !run.hasBlockUpdates && run.engine === "Spark",
      ["cache-evicted", "cache-overflow", "oversized-executor"],
      "The log has no block updates. Run with spark.eventLog.logBlockUpdates.enabled=true.",
    ],
    [
      run.queries.length === 0,
      ["missed-broadcast", "large-broadcast", "needless-sort", "single-partition-window", "aqe-declined"],
      "The log has no SQL plans.",
    ],
    [
      !run.ended,
      ["driver-oom", "cache-unused", "oversized-executor"],
      "The log stops before the application's end: it is still running, was cut off, or its driver died without a word.",
    ],
    [
      run.executors.length === 1 && run.jobs.some((job) => job.error?.includes("SparkContext was shut down")),
      ["executor-oom"],
      "The process shut down in the middle of a job. Under a local master a task's OutOfMemoryError does that before it is logged, so look for one in the console output.",
    ],
    [
      run.unreadable > 0,
      [],
      `${counted(run.unreadable, "damaged part")} of the log could not be read, so figures may be low.`,
    ],
  ];
  return gaps.filter(([applies]) => applies).map(([, kinds, reason]) => ({ kinds, reason }));
}

/** Failures come first, and then the findings that would save the most time. */
export function diagnose(run: Run): Diagnosis {
  const patient = new Patient(run);
  const findings = CHECKS.flatMap((check) => check(patient)).map((finding) => ({
    ...finding,
    savedMs: Math.round(finding.savedMs),
  }));
  findings.sort((a, b) => Number(b.failure ?? false) - Number(a.failure ?? false) || b.savedMs - a.savedMs);
  return { findings, unchecked: uncheckedIn(run) };
}
