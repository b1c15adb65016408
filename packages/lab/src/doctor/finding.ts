export const KINDS = [
  "skew",
  "spill",
  "too-few-partitions",
  "tiny-tasks",
  "missed-broadcast",
  "large-broadcast",
  "needless-sort",
  "single-partition-window",
  "cache-evicted",
  "cache-overflow",
  "cache-unused",
  "gc-pressure",
  "aqe-declined",
  "executor-oom",
  "driver-oom",
  "container-killed",
  "oversized-executor",
] as const;

/** What a finding is about. */
export type Kind = (typeof KINDS)[number];

/** One change to try. */
export interface Suggestion {
  readonly text: string;
  /** Present if settings alone make the change. */
  readonly settings?: Readonly<Record<string, string>>;
}

/** One thing that slowed or broke a run. */
export interface Finding {
  readonly kind: Kind;
  /** Null for a finding about the whole application. */
  readonly stageId: number | null;
  readonly queryId?: number;
  readonly title: string;
  /** What the log shows. */
  readonly evidence: string;
  readonly cause: string;
  /** Best first. */
  readonly suggestions: readonly Suggestion[];
  /** A rough estimate, for ranking. Estimates overlap, so they do not add up. */
  readonly savedMs: number;
  /** Whether it ended a task or the application. These rank first. */
  readonly failure?: boolean;
}

/** What the doctor found, and what the log did not let it check. */
export interface Diagnosis {
  readonly findings: readonly Finding[];
  /** The checks that this log cannot support. */
  readonly unchecked: readonly { readonly kinds: readonly Kind[]; readonly reason: string }[];
}
