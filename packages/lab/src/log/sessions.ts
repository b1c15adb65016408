/** A Spark Connect server keeps one event log for all of its sessions. This finds the events of one. */
import type { Json } from "../model/fields.js";
import type { Run } from "../model/run.js";

const SESSION_TAG = /SparkConnect_OperationTag_.*?_Session_([\da-f-]{36})/i;
/** Spillway tags each operation with the application's name. */
const NAME_TAG = "spillway:";

export interface ConnectSession {
  readonly id: string;
  readonly start: number;
  end?: number;
  name?: string;
}

function kindOf(event: Json): string {
  return event.Event.replace(/^.*SparkListener/, "");
}

/** Notes the sessions, oldest first, and keeps no event. */
export function sessionFinder(sessions: Map<string, ConnectSession>): (event: Json) => boolean {
  return (event) => {
    const { sessionId: id, eventTime, sparkSessionTags: tags = [] } = event;
    const kind = kindOf(event);
    if (kind === "ConnectSessionStarted") sessions.set(id, { id, start: eventTime });
    const session = sessions.get(id);
    if (session && kind === "ConnectSessionClosed") session.end = eventTime;
    if (session) session.name ??= tags.find((tag: string) => tag.startsWith(NAME_TAG))?.slice(NAME_TAG.length);
    return false;
  };
}

/** Spark does not tag the job that infers a schema, so a job without a tag counts for every session that is open. */
export function sessionFilter({ id }: ConnectSession): (event: Json) => boolean {
  let phase: "before" | "open" | "closed" = "before";
  const stages = new Set<number>();
  const datasets = new Set<string>();
  const isOurs = (tags: unknown): boolean => phase === "open" && (SESSION_TAG.exec(String(tags))?.[1] ?? id) === id;
  return (event) => {
    const kind = kindOf(event);
    if (event.sessionId === id && kind === "ConnectSessionStarted") phase = "open";
    if (event.sessionId === id && kind === "ConnectSessionClosed") phase = "closed";
    switch (kind) {
      case "JobStart":
        if (!isOurs(event.Properties?.["spark.job.tags"])) return false;
        for (const stage of event["Stage Infos"]) {
          stages.add(stage["Stage ID"]);
          for (const rdd of stage["RDD Info"] ?? []) datasets.add(`rdd_${rdd["RDD ID"]}`);
        }
        return true;
      case "SQLExecutionStart":
        return isOurs(event.jobTags);
      case "StageSubmitted":
      case "StageCompleted":
      case "TaskStart":
      case "TaskEnd":
        return stages.has((event["Stage Info"] ?? event)["Stage ID"]);
      case "BlockUpdated": {
        const block: string = event["Block Updated Info"]["Block ID"];
        return phase === "open" && (!block.startsWith("rdd_") || datasets.has(block.replace(/_\d+$/, "")));
      }
      case "UnpersistRDD":
        // A session drops its caches as it stops. A run's figures are those from before that.
        return false;
      default:
        return phase !== "closed" || kind === "JobEnd" || kind === "SQLExecutionEnd";
    }
  };
}

/** The session as a run of its own. */
export function asSession(run: Run, { id, name, start, end }: ConnectSession): Run {
  return {
    ...run,
    id,
    name: `${name ?? id} on Spark`,
    start,
    latest: end ?? run.latest,
    ended: run.ended || end !== undefined,
  };
}
