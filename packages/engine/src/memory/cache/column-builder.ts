import type { ByteSink } from "../../core/data/bytes.js";
import type { DataType } from "../../core/data/types.js";
import type { Vector } from "../../core/data/vector.js";
import type { Bounds } from "../../formats/skipping.js";
import { Scheme, schemesFor } from "./column-format.js";

/** A scheme is used only if it leaves less than this share of the bytes. */
const WORTHWHILE_RATIO = 0.8;

/** A string is given as its bytes. */
export type Extreme = number | boolean | Uint8Array | undefined;

export interface ColumnStatistics extends Bounds {
  readonly min: Extreme;
  readonly max: Extreme;
}

/** Collects one column of a cached batch, and writes it in whichever scheme makes it smallest. */
export abstract class ColumnBuilder {
  /** The values that are not null. */
  protected count = 0;
  private nullRows: number[] = [];

  constructor(protected readonly type: DataType) {}

  append(source: Vector, from: number, to: number): void {
    let start = from;
    for (let row = source.hasNulls ? from : to; row <= to; row++) {
      if (row < to && source.nulls[row] === 0) continue;
      if (row > start) this.appendValues(source, start, row);
      this.count += row - start;
      if (row < to) this.nullRows.push(this.count + this.nullRows.length);
      start = row + 1;
    }
  }

  write(sink: ByteSink, compress: boolean): void {
    writeInt(sink, this.nullRows.length);
    for (const row of this.nullRows) writeInt(sink, row);
    const scheme = compress ? this.chooseScheme() : Scheme.PassThrough;
    writeInt(sink, scheme);
    this.writeValues(sink, scheme);
  }

  clear(): void {
    this.nullRows = [];
    this.count = 0;
  }

  statistics(): ColumnStatistics {
    const [min, max] = this.count > 0 ? this.extremes() : [];
    return { min, max, mayHoldNulls: this.nullRows.length > 0, mayHoldValues: this.count > 0 };
  }

  /** The least and the greatest value, where they are known. */
  protected abstract extremes(): Extreme[];

  /** None of these is null. */
  protected abstract appendValues(source: Vector, from: number, to: number): void;

  /** A scheme's size. It may stop counting once that is above `toBeat`. */
  protected abstract sizeIn(scheme: Scheme, toBeat: number): number;

  protected abstract writeValues(sink: ByteSink, scheme: Scheme): void;

  private chooseScheme(): Scheme {
    const schemes = schemesFor(this.type);
    let chosen: Scheme = Scheme.PassThrough;
    let toBeat = schemes.length > 0 ? WORTHWHILE_RATIO * this.sizeIn(chosen, Number.POSITIVE_INFINITY) : 0;
    // Last first, because the cheap schemes are late in the list and often spare building a dictionary.
    for (const scheme of schemes.toReversed()) {
      const size = this.sizeIn(scheme, toBeat);
      if (size > toBeat || (size === toBeat && chosen === Scheme.PassThrough)) continue;
      chosen = scheme;
      toBeat = size;
    }
    return chosen;
  }
}

export function writeInt(sink: ByteSink, value: number): void {
  const at = sink.reserve(4);
  sink.bytes.view.setInt32(at, value, true);
}
