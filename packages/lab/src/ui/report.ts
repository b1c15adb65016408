import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Run } from "../model/run.js";
import { pageShell } from "./shell.js";
import { type RunEntry, viewsOf } from "./views.js";

function defaultReportPath(run: Run): string {
  return join(".spillway", "reports", `${run.id.replace(/[^\w-]/g, "_").slice(0, 100) || "report"}.html`);
}

/** With every "<" escaped, no text from a log can close the element. */
function embedded(name: string, view: unknown): string {
  return `<script type="application/json" id="${name}">${JSON.stringify(view).replaceAll("<", "\\u003c")}</script>\n`;
}

/** Writes the UI's views of these runs as one file that needs no server. Returns its path. */
export function writeReport(runs: readonly Run[], path = defaultReportPath(runs[0])): string {
  const [before, after] = pageShell();
  const entries = runs.map(({ name, id, start }, index): RunEntry => ({ key: String(index), name, id, start }));
  mkdirSync(dirname(path), { recursive: true });
  const file = openSync(path, "w");
  try {
    writeFileSync(file, before + embedded("runs", entries));
    runs.forEach((run, index) => {
      for (const [name, view] of viewsOf(run)) writeFileSync(file, embedded(`${index}/${name}`, view()));
    });
    writeFileSync(file, after);
  } finally {
    closeSync(file);
  }
  return path;
}
