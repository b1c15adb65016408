/** What an exercise's `job.ts` exports, and what passes between the workshop and the process that runs it. */
import type { DataFrame, SettingValue } from "spillway";
import type { Answer } from "../strategies/answer.js";

/** The views that an exercise's tables.sql creates, by name. */
export type Tables = Readonly<Record<string, DataFrame>>;

/** Spark settings, by key. */
export type JobSettings = Readonly<Record<string, SettingValue>>;

export interface JobRequest {
  readonly job: string;
  readonly tablesSql: string;
  readonly settings: JobSettings;
  readonly ordered: boolean;
  readonly listsTables: boolean;
  readonly answerFile: string;
}

export interface JobReply {
  readonly answer: Answer;
  /** Of collected rows. The answer has lost their order, and that of their columns. */
  readonly firstRows?: readonly Answer[];
}

export const SHOWN_ROWS = 5;
