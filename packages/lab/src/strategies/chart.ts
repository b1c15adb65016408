/** Draws comparisons as an SVG document that needs no script, font or style sheet of anyone else's. */
import { shorten } from "../format.js";
import { maxOf } from "../model/figures.js";
import { plain } from "../terminal/text.js";
import type { VariantResult } from "./measure.js";
import type { Standings } from "./standings.js";
import { describeTime, MEMORY_COLUMNS } from "./table.js";

type Panel = Pick<Standings, "title" | "variants">;

const [ROW, PAD, CHARACTER, BARS, TIME, COLUMN] = [24, 16, 8, 240, 130, 74];
const LONGEST_NAME = 70;
const STYLE = `text{font:12px system-ui,sans-serif;fill:#1f2328}.end{text-anchor:end}.head{font-weight:600}.bad{fill:#b3261e}
.fits{fill:#3b7dd8}.spills{fill:#e08a1e}path{stroke:#1f2328;fill:none}`;

function text(x: number, y: number, content: string, style = ""): string {
  const escaped = plain(content).replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<text x="${x}" y="${y + 16}" class="${style}">${escaped}</text>`;
}

function columns(left: number, y: number, cells: readonly string[], style = ""): string[] {
  return cells.map((cell, index) => text(left + BARS + TIME + (index + 1) * COLUMN, y, cell, `end ${style}`.trim()));
}

function drawVariant(variant: VariantResult, cells: string[], left: number, y: number, longestMs: number): string[] {
  const { name, time, spilledMemoryBytes } = variant;
  const labels = [text(left - 8, y, shorten(name, LONGEST_NAME), "end"), ...columns(left, y, cells)];
  if (!time) return [...labels, text(left, y, describeTime(variant), "bad")];
  const { meanMs, marginMs = 0 } = time;
  const [low, mean, high] = [meanMs - marginMs, meanMs, meanMs + marginMs].map((ms) =>
    Math.round((Math.max(0, ms) / longestMs) * BARS),
  );
  return [
    ...labels,
    `<rect x="${left}" y="${y + 4}" width="${mean}" height="16" class="${spilledMemoryBytes ? "spills" : "fits"}"/>`,
    `<path d="M${left + low} ${y + 8}v8m0 -4H${left + high}m0 -4v8"/>`,
    text(left + high + 8, y, describeTime(variant)),
  ];
}

/** One panel for each comparison, all to one scale. */
export function drawChart(panels: readonly Panel[]): string {
  const all = panels.flatMap(({ variants }) => variants);
  const longestMs = maxOf(all, ({ time }) => (time ? time.meanMs + (time.marginMs ?? 0) : 0)) || 1;
  const left = PAD + 8 + CHARACTER * maxOf(all, ({ name }) => Math.min(name.length, LONGEST_NAME));
  const filled = MEMORY_COLUMNS.filter(([, show]) => all.some((variant) => show(variant) !== "-"));
  const headings = filled.map(([heading]) => heading);
  const shapes: string[] = [];
  let y = PAD / 2;
  for (const { title, variants } of panels) {
    shapes.push(text(PAD, y, shorten(title, LONGEST_NAME), "head"), ...columns(left, y, headings, "head"));
    for (const [index, variant] of variants.entries()) {
      const cells = filled.map(([, show]) => show(variant));
      shapes.push(...drawVariant(variant, cells, left, y + (index + 1) * ROW, longestMs));
    }
    y += (variants.length + 1.5) * ROW;
  }
  shapes.push(text(PAD, y, "Mean time with its 95% margin. An orange bar spilled."));
  const [width, height] = [left + BARS + TIME + headings.length * COLUMN + PAD, y + ROW + PAD / 2];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">`,
    `<title>Times of the variants</title><style>${STYLE}</style><rect width="100%" height="100%" fill="#fff"/>`,
    ...shapes,
    "</svg>\n",
  ].join("\n");
}
