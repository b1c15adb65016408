import { drawChart } from "./chart.js";
import type { VariantResult } from "./measure.js";
import { describeVariants } from "./table.js";

/** The result of a comparison. `JSON.stringify` gives its title and its variants. */
export class Standings {
  constructor(
    readonly title: string,
    readonly variants: readonly VariantResult[],
  ) {}

  /** A row for each variant, and then the reason for each failure. */
  table(): string {
    return describeVariants(this);
  }

  /** The times and their margins as bars, in an SVG document. */
  chart(): string {
    return drawChart([this]);
  }
}
