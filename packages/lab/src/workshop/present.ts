/** What the workshop's commands print. */

import { counted, shorten } from "../format.js";
import type { Answer } from "../strategies/answer.js";
import { paint, plain, table, wrap } from "../terminal/text.js";
import type { Exercise } from "./exercise.js";
import { FIGURES, type FigureName } from "./figures.js";
import { SHOWN_ROWS } from "./job.js";
import { describeLimit, type Problem, type Score } from "./verdict.js";

const ALWAYS_SHOWN: readonly FigureName[] = ["spill", "shuffleRows", "tasks"];

export function heading({ id, title }: Exercise): string {
  return paint("bold", plain(`${id}: ${title}`));
}

/** Markdown for a terminal: paragraphs are wrapped, and code is indented. */
export function prose(markdown: string): string {
  const parts = markdown.split(/^```.*\n?/m).flatMap((part, index) => {
    const lines = part.trimEnd().split("\n");
    if (index % 2 === 1) return [paint("cyan", lines.map((line) => `    ${plain(line)}`).join("\n"))];
    return part.split(/\n{2,}|\n(?=- )/).flatMap((paragraph) => (paragraph.trim() ? [wrap("", paragraph.trim())] : []));
  });
  return parts.join("\n\n");
}

function cell(value: Answer): string {
  return shorten(typeof value === "string" ? value : JSON.stringify(value), 40);
}

function columnsOf(row: Answer): Readonly<Record<string, Answer>> {
  return row instanceof Object && !Array.isArray(row) ? (row as Record<string, Answer>) : { value: row };
}

export function describeAnswer(answer: Answer, firstRows?: readonly Answer[], name = "Result"): string {
  if (typeof answer !== "object" || answer === null) return plain(`${name}: ${answer}`);
  if ("checksum" in answer && "columns" in answer)
    return plain(`${name}: ${counted(Number(answer.rows), "row")} of ${answer.columns}; checksum ${answer.checksum}`);
  if (!Array.isArray(answer))
    return Object.entries(answer)
      .map(([part, value]) => describeAnswer(value, undefined, part))
      .join("\n");
  const rows = (firstRows ?? answer.slice(0, SHOWN_ROWS)).map(columnsOf);
  const lead = plain(`${name}: ${counted(answer.length, "row")}${answer.length > SHOWN_ROWS ? ", such as" : ""}`);
  const columns = Object.keys(rows[0] ?? {});
  if (columns.length === 0) return lead;
  return `${lead}\n${table([columns, ...rows.map((row) => columns.map((column) => cell(row[column] ?? null)))])}\n`;
}

/** One column for each score, beside the goals. */
export function describeScores({ goals }: Exercise, scores: Readonly<Record<string, Score>>): string {
  const names = [...new Set([...goals.map(({ figure }) => figure), ...ALWAYS_SHOWN])];
  const rows = names.map((name) => {
    const { label, show } = FIGURES[name];
    const goal = goals.find(({ figure }) => figure === name);
    const values = Object.values(scores).map(({ figures }) =>
      figures[name] === undefined ? "-" : show(figures[name]),
    );
    return [label, ...values, goal ? describeLimit(goal) : ""];
  });
  const outcomes = Object.values(scores).map(({ outcome }) => outcome);
  return table([["", ...Object.keys(scores), "Goal"], ["Outcome", ...outcomes, "finished"], ...rows]);
}

export function describeProblems(problems: readonly Problem[]): string {
  return problems.map(({ text }) => wrap("✗ ", text).replace("✗", paint("red", "✗"))).join("\n");
}
