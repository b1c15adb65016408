/** Runs one version of an exercise's job. */
import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Application } from "../launch/application.js";
import { readText } from "../read-text.js";
import { tryProgram } from "../strategies/program-trial.js";
import type { Trial } from "../strategies/trial.js";
import { type Exercise, FILES } from "./exercise.js";
import { startingSettings } from "./hardware.js";
import type { JobReply, JobRequest } from "./job.js";

/** The data for a check has the same shape and other values, so an answer that was copied from a run is wrong. */
const SEEDS = { run: 1, check: 2 };

export interface Attempt extends Trial {
  readonly firstRows?: JobReply["firstRows"];
  readonly sessions: number;
  readonly wallMs: number;
}

export async function attempt(
  exercise: Exercise,
  job: string,
  purpose: keyof typeof SEEDS,
  options: Pick<Application, "settings" | "silent" | "capture" | "onEventLog" | "title">,
): Promise<Attempt> {
  const scratch = mkdtempSync(join(tmpdir(), "spillway-exercise-"));
  const request: JobRequest = {
    job: realpathSync(job),
    tablesSql: readText(join(exercise.folder, FILES.tables)).replace(/\$\{seed\}/g, String(SEEDS[purpose])),
    settings: startingSettings(exercise),
    ordered: exercise.ordered,
    listsTables: purpose === "run",
    answerFile: join(scratch, "answer.json"),
  };
  try {
    const program = fileURLToPath(new URL("./job-program.js", import.meta.url));
    const { finished, ...trial } = await tryProgram({
      title: exercise.id,
      ...options,
      settings: { "spark.eventLog.dir": scratch, ...options.settings },
      program,
      args: [JSON.stringify(request)],
    });
    const reply: JobReply | undefined = existsSync(request.answerFile)
      ? JSON.parse(readText(request.answerFile))
      : undefined;
    const failure = trial.error === undefined || options.silent ? trial.error : "Its error is above.";
    const error = failure ?? (reply ? undefined : "The job ended before it returned its result.");
    return { ...trial, ...reply, error, sessions: finished.logs.length, wallMs: finished.wallMs };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Runs one of the pack's own versions, which prints nothing and leaves no log among the attendee's. */
export function attemptQuietly(
  exercise: Exercise,
  version: "starter" | "solution",
  purpose: keyof typeof SEEDS,
): Promise<Attempt> {
  return attempt(exercise, join(exercise.folder, FILES[version]), purpose, { silent: true, capture: true });
}
