import { type Application, runApplication } from "../launch/application.js";
import type { SubmitFlags } from "./submit-flags.js";

export async function runInForeground(application: Application, _flags: SubmitFlags): Promise<number> {
  return (await runApplication(application)).exitCode;
}
