import { type Batch, columnsOf } from "../../core/data/batch.js";
import { RowPicker } from "../../core/data/picking.js";
import type { Attribute, Expression } from "../../core/plan/expressions.js";
import { compileProjection, type Projection } from "../../expressions/codegen/index.js";
import { XorShiftRandom } from "../../expressions/functions/random.js";
import { keyText } from "../task/describe-key.js";

/** About this many rows pass between two that are looked at. The gaps are uneven, so that no pattern hides a key. */
const GAP = 1000;
const MOST_SAMPLES = 500;
const FEWEST_HITS = 3;

/** Finds the commonest key of a map task, so that a log can name a hot one. Spark keeps no such figure. */
export class KeySample {
  private readonly counts = new Map<string, number>();
  private readonly random: XorShiftRandom;
  private projection: Projection | undefined;
  private samples = 0;
  private next = GAP;

  constructor(
    private readonly keys: readonly Expression[],
    private readonly columns: readonly Attribute[],
    private readonly map: number,
  ) {
    this.random = new XorShiftRandom(map);
  }

  add(batch: Batch): void {
    for (
      ;
      this.next < batch.count;
      this.next += 1 + this.random.nextInt(2 * GAP * Math.ceil(this.samples / MOST_SAMPLES) ** 2)
    ) {
      this.projection ??= compileProjection(this.keys, this.columns, this.map);
      const row = this.projection.evaluate(new RowPicker().pick(batch, Int32Array.of(this.next), 1));
      const key = keyText(columnsOf(row, this.keys.length), 0);
      this.counts.set(key, (this.counts.get(key) ?? 0) + 1);
      this.samples++;
    }
    this.next -= batch.count;
  }

  /** Undefined unless one key has a twentieth of the sample. */
  get commonest(): { key: string; hits: number } | undefined {
    const [[key, hits] = ["", 0]] = [...this.counts].sort((a, b) => b[1] - a[1]);
    return hits >= Math.max(FEWEST_HITS, this.samples / 20) ? { key, hits } : undefined;
  }
}
