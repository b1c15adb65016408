import type { ByteSink } from "../../core/data/bytes.js";
import { type Admit, KeyTable } from "../../core/data/key-table.js";
import { type DataType, layoutOf, widthOf } from "../../core/data/types.js";
import { NO_INDEXES, Vector, withRoom } from "../../core/data/vector.js";
import { ColumnBuilder, type Extreme, writeInt } from "./column-builder.js";
import { DELTA_ESCAPE, MAX_DICTIONARY_SIZE, Scheme, writeDictionary, writeValue } from "./column-format.js";

/** A column of fixed-width values. They are kept as they come, and each scheme is sized in a pass over them. */
export class NumberBuilder extends ColumnBuilder {
  private readonly values: Vector;
  private readonly width: number;
  private readonly dictionary: KeyTable;
  private codes = NO_INDEXES;

  constructor(type: DataType) {
    super(type);
    this.values = new Vector(type);
    this.width = widthOf(type);
    this.dictionary = new KeyTable([type]);
  }

  protected appendValues(source: Vector, from: number, to: number): void {
    this.values.copyRange(this.count, source, from, to);
  }

  /** A long that a double would round is left unknown, and so are the bounds around a NaN. */
  protected extremes(): Extreme[] {
    const [{ words, doubles }, layout] = [this.values, layoutOf(this.type)];
    const extremes =
      layout === "float64" ? rangeOfDoubles(doubles, this.count) : rangeOfWholes(words, this.count, layout === "int64");
    if (this.type.kind === "boolean") return extremes.map(Boolean);
    return extremes.map((value) => (Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : undefined));
  }

  protected sizeIn(scheme: Scheme, toBeat: number): number {
    const { count, width } = this;
    if (scheme === Scheme.PassThrough) return count * width;
    if (scheme === Scheme.BitSet) return 4 + 8 * Math.ceil(count / 64);
    if (scheme === Scheme.Dictionary) return this.buildDictionary(toBeat);
    const { words } = this.values;
    let size = scheme === Scheme.Delta ? count : 0;
    if (scheme === Scheme.Delta) {
      for (let index = 0; index < count && size <= toBeat; index++)
        if (stepAt(words, index, width) === DELTA_ESCAPE) size += width;
    } else {
      for (let index = 0; index < count && size <= toBeat; index = runEnd(words, index, count)) size += width + 4;
    }
    return size;
  }

  protected writeValues(sink: ByteSink, scheme: Scheme): void {
    const { values, count, width } = this;
    if (scheme === Scheme.Dictionary) writeDictionary(sink, this.dictionary, width, this.codes, count);
    else if (scheme === Scheme.BitSet) this.writeBits(sink);
    else if (scheme === Scheme.Delta) this.writeDeltas(sink);
    else if (scheme === Scheme.RunLength) this.writeRuns(sink);
    else if (width < 8) for (let index = 0; index < count; index++) writeValue(sink, values, index, width);
    else {
      const at = sink.reserve(8 * count);
      sink.bytes.u8.set(new Uint8Array(values.words.buffer, 0, 8 * count), at);
    }
  }

  private buildDictionary(toBeat: number): number {
    const { count, width, dictionary } = this;
    const most = Math.min(MAX_DICTIONARY_SIZE, (toBeat - 4 - 2 * count) / width);
    if (most < 1) return Number.POSITIVE_INFINITY;
    dictionary.clear();
    this.codes = withRoom(this.codes, count);
    const admit: Admit = (_, keys) => Math.min(keys, Math.floor(most) - dictionary.size);
    const fits = dictionary.assign([this.values], 0, count, this.codes, admit) === count;
    return fits ? 4 + dictionary.size * width + 2 * count : Number.POSITIVE_INFINITY;
  }

  private writeRuns(sink: ByteSink): void {
    const { values, count } = this;
    for (let index = 0, end = 0; index < count; index = end) {
      end = runEnd(values.words, index, count);
      writeValue(sink, values, index, this.width);
      writeInt(sink, end - index);
    }
  }

  private writeBits(sink: ByteSink): void {
    const {
      values: { words },
      count,
    } = this;
    writeInt(sink, count);
    const at = sink.reserve(8 * Math.ceil(count / 64));
    const bits = sink.bytes.u8.fill(0, at, sink.size);
    /* unroll */ for (let index = 0; index < count; index++) bits[at + (index >> 3)] |= words[2 * index] << (index & 7);
  }

  private writeDeltas(sink: ByteSink): void {
    const {
      values: { words },
      count,
      width,
    } = this;
    let at = sink.reserve(count * (1 + width));
    const { view } = sink.bytes;
    for (let index = 0; index < count; index++) {
      const step = stepAt(words, index, width);
      view.setInt8(at++, step);
      if (step !== DELTA_ESCAPE) continue;
      view.setInt32(at, words[2 * index], true);
      if (width === 8) view.setInt32(at + 4, words[2 * index + 1], true);
      at += width;
    }
    sink.size = at;
  }
}

function rangeOfDoubles(doubles: Float64Array, count: number): number[] {
  let [least, greatest] = [Infinity, -Infinity];
  for (let index = 0; index < count; index++) {
    const value = doubles[index];
    if (value < least) least = value;
    if (value > greatest) greatest = value;
    if (Number.isNaN(value)) return [];
  }
  return [least, greatest];
}

function rangeOfWholes(words: Int32Array, count: number, areLong: boolean): number[] {
  let [least, greatest] = [Infinity, -Infinity];
  for (let index = 0; index < count; index++) {
    const low = words[2 * index];
    const value = areLong ? words[2 * index + 1] * 2 ** 32 + (low >>> 0) : low;
    if (value < least) least = value;
    if (value > greatest) greatest = value;
  }
  return [least, greatest];
}

function runEnd(words: Int32Array, start: number, count: number): number {
  let end = start + 1;
  while (end < count && words[2 * end] === words[2 * start] && words[2 * end + 1] === words[2 * start + 1]) end++;
  return end;
}

/** The difference from the value before if it fits a byte, else DELTA_ESCAPE. */
function stepAt(words: Int32Array, index: number, width: number): number {
  if (index === 0) return DELTA_ESCAPE;
  const low = words[2 * index];
  const lowBefore = words[2 * index - 2];
  const step =
    width === 8
      ? (words[2 * index + 1] - words[2 * index - 1]) * 2 ** 32 + ((low >>> 0) - (lowBefore >>> 0))
      : low - lowBefore;
  return Math.abs(step) <= 127 ? step | 0 : DELTA_ESCAPE;
}
