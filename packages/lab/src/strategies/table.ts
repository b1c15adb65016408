import { formatBytes, formatDuration, formatRatio } from "../format.js";
import { paint, plain, table, wrap } from "../terminal/text.js";
import type { VariantResult } from "./measure.js";
import type { Standings } from "./standings.js";

function size(bytes: number | undefined): string {
  return bytes ? formatBytes(bytes) : "-";
}

export function describeTime({ time, refused, failure }: VariantResult): string {
  if (!time) return refused ? "refused" : (failure ?? "failed");
  return formatDuration(time.meanMs) + (time.marginMs === undefined ? "" : ` ± ${formatDuration(time.marginMs)}`);
}

function describeSkew({ skew }: VariantResult): string {
  if (!skew) return "-";
  return skew.ratio === undefined ? "one task" : `${formatRatio(skew.ratio)}×`;
}

/** What the table and the chart show beside the time. */
export const MEMORY_COLUMNS: readonly (readonly [heading: string, show: (variant: VariantResult) => string])[] = [
  ["Shuffle", (variant) => size(variant.shuffleBytes)],
  ["Spill", (variant) => size(variant.spilledMemoryBytes)],
  ["On disk", (variant) => size(variant.spilledDiskBytes)],
  ["Peak", (variant) => size(variant.peakExecutionBytes)],
  ["Cache", (variant) => size((variant.cachedMemoryBytes ?? 0) + (variant.cachedDiskBytes ?? 0))],
  ["Skew", describeSkew],
];

/** "≈" marks a variant whose margin overlaps the fastest one's, so that the samples cannot tell the two apart. */
function describeRank({ time }: VariantResult, all: readonly VariantResult[]): string {
  const [best] = all.flatMap((variant) => variant.time ?? []).sort((a, b) => a.meanMs - b.meanMs);
  if (!time) return "";
  if (time === best) return "fastest";
  const isTie = time.meanMs - best.meanMs <= (time.marginMs ?? 0) + (best.marginMs ?? 0);
  return `${isTie ? "≈ " : ""}${(time.meanMs / best.meanMs).toFixed(2)}×`;
}

export function describeVariants({ title, variants }: Pick<Standings, "title" | "variants">): string {
  const headings = ["Variant", "Time", "", ...MEMORY_COLUMNS.map(([heading]) => heading)];
  const rows = variants.map((variant) => [
    variant.name,
    describeTime(variant),
    describeRank(variant, variants),
    ...MEMORY_COLUMNS.map(([, show]) => show(variant)),
  ]);
  const notes = variants.flatMap(({ name, error, refused }) => refused ?? (error ? `"${name}" failed: ${error}` : []));
  return [
    ...(title ? [paint("bold", plain(title))] : []),
    table([headings, ...rows], [...headings.keys()].slice(1)),
    ...notes.map((note) => wrap("", note)),
  ].join("\n");
}
