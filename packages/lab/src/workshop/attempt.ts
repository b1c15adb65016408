/** Runs one version of an exercise's job. */
import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Application } from "../launch/application.js";
import { tryProgram } from "../strategies/program-trial.js";
import type { Trial } from "../strategies/trial.js";
import { type Exercise, FILES, readText } from "./exercise.js";
import { startingSettings } from "./hardware.js";
import type { JobReply, JobRequest } from "./job.js";

/** The data for a check has the same shape and other values, so an answer that was copied from a run is wrong. */
const SEEDS = { run: 1, check: 2 };

export interface Attempt extends Trial {
  readonly sessions: number;
  readonly wallMs: number;
}

export async function attempt(
  exercise: Exercise,
  job: string,
  purpose: keyof typeof SEEDS,
  options: Pick<Application, "settings" | "silent" | "capture" | "onEventLog">,
): Promise<Attempt> {
  const scratch = mkdtempSync(join(tmpdir(), "spillway-exercise-"));
  const request: JobRequest = {
    job: realpathSync(job),
    tablesSql: readText(join(exercise.folder, FILES.tables)).replace(/\$\{seed\}/g, String(SEEDS[purpose])),
    settings: startingSettings(exercise),
    ordered: exercise.ordered,
    answerFile: join(scratch, "answer.json"),
  };
  try {
    const program = fileURLToPath(new URL("./job-program.js", import.meta.url));
    const { finished, ...trial } = await tryProgram({
      ...options,
      program,
      args: [JSON.stringify(request)],
      title: exercise.id,
    });
    const reply: JobReply | undefined = existsSync(request.answerFile)
      ? JSON.parse(readText(request.answerFile))
      : undefined;
    const error = trial.error ?? (reply ? undefined : "The job ended before it returned its result.");
    return { ...trial, error, answer: reply?.answer, sessions: finished.logs.length, wallMs: finished.wallMs };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
