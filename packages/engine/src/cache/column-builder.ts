import type { ByteSink } from "../data/bytes.js";
import { valueComparator } from "../data/compare.js";
import { KeyTable, sameValue } from "../data/key-table.js";
import type { DataType } from "../data/types.js";
import { NO_INDEXES, Vector, withRoom } from "../data/vector.js";
import {
  DELTA_ESCAPE,
  MAX_DICTIONARY_SIZE,
  Scheme,
  schemesFor,
  storedBytes,
  storedWidth,
  writeValue,
} from "./column-format.js";

/** A scheme is used only if it leaves less than this share of the bytes. */
const WORTHWHILE_RATIO = 0.8;

/** Collects one column of a cached batch as runs of equal values, from which every scheme's size follows. */
export class ColumnBuilder {
  /** One value for each run. */
  private readonly values: Vector;
  private runLengths = NO_INDEXES;
  private runs = 0;
  private rows = 0;
  private nullRows: number[] = [];
  private readonly width: number;
  private readonly schemes: readonly Scheme[];
  private readonly dictionary: KeyTable;
  /** For each run, its value's place in the dictionary. */
  private codes = NO_INDEXES;

  constructor(type: DataType) {
    this.values = new Vector(type);
    this.width = storedWidth(this.values);
    this.schemes = schemesFor(type);
    this.dictionary = new KeyTable([type]);
  }

  append(source: Vector, from: number, to: number): void {
    const values = this.values.grow(this.runs + to - from);
    this.runLengths = withRoom(this.runLengths, this.runs + to - from);
    const { runLengths } = this;
    const findsRuns = this.schemes.length > 0;
    let { runs } = this;
    for (let row = from; row < to; row++) {
      if (source.nulls[row] === 1) {
        this.nullRows.push(this.rows + row - from);
      } else if (findsRuns && runs > 0 && sameValue(source, row, values, runs - 1)) {
        runLengths[runs - 1]++;
      } else {
        values.copyValue(runs, source, row);
        runLengths[runs++] = 1;
      }
    }
    this.runs = runs;
    this.rows += to - from;
  }

  /** The lengths of the least and the greatest string, which Spark keeps beside each batch. */
  boundLengths(): [number, number] {
    const { values, runs } = this;
    if (runs === 0) return [0, 0];
    const compare = valueComparator(values.type);
    const { size, keys } = this.dictionary;
    const [candidates, count] = size > 0 && size <= MAX_DICTIONARY_SIZE ? [keys[0], size] : [values, runs];
    let [least, greatest] = [0, 0];
    for (let index = 1; index < count; index++) {
      if (compare(candidates, index, candidates, least) < 0) least = index;
      else if (compare(candidates, index, candidates, greatest) > 0) greatest = index;
    }
    return [candidates.words[2 * least], candidates.words[2 * greatest]];
  }

  write(sink: ByteSink, compress: boolean): void {
    writeInt(sink, this.nullRows.length);
    for (const row of this.nullRows) writeInt(sink, row);
    const scheme = compress ? this.chooseScheme() : Scheme.PassThrough;
    writeInt(sink, scheme);
    if (scheme === Scheme.Dictionary) this.writeDictionary(sink);
    else if (scheme === Scheme.BitSet) this.writeBits(sink);
    else if (scheme === Scheme.Delta) this.writeDeltas(sink);
    else this.writeRuns(sink, scheme === Scheme.RunLength);
  }

  clear(): void {
    this.values.reset(0);
    if (this.dictionary.size > 0) this.dictionary.clear();
    this.nullRows = [];
    this.runs = this.rows = 0;
  }

  private get count(): number {
    return this.rows - this.nullRows.length;
  }

  private chooseScheme(): Scheme {
    const { values, runLengths, runs, width, count, schemes } = this;
    if (schemes.length === 0) return Scheme.PassThrough;
    let [raw, runLength, delta] = [0, 0, count];
    for (let run = 0; run < runs; run++) {
      const bytes = storedBytes(values, run, width);
      raw += bytes * runLengths[run];
      runLength += bytes + 4;
      if (width > 0 && this.step(run) === DELTA_ESCAPE) delta += width;
    }
    const worthwhile = WORTHWHILE_RATIO * raw;
    const toBeat = Math.min(worthwhile, runLength, schemes.includes(Scheme.Delta) ? delta : raw);
    const sizeOf = (scheme: Scheme): number => {
      if (scheme === Scheme.Dictionary) return this.buildDictionary(toBeat);
      if (scheme === Scheme.BitSet) return 4 + 8 * Math.ceil(count / 64);
      return scheme === Scheme.RunLength ? runLength : delta;
    };
    const sizes = schemes.map(sizeOf);
    const smallest = Math.min(...sizes);
    return smallest < worthwhile ? schemes[sizes.indexOf(smallest)] : Scheme.PassThrough;
  }

  /** Returns the dictionary scheme's size, giving up as soon as that passes `toBeat`. */
  private buildDictionary(toBeat: number): number {
    const { values, runs, width, dictionary } = this;
    let size = 4 + 2 * this.count;
    if (size > toBeat) return size;
    this.codes = withRoom(this.codes, runs);
    const admit = (run: number): boolean => {
      size += storedBytes(values, run, width);
      return size <= toBeat && dictionary.size < MAX_DICTIONARY_SIZE;
    };
    if (dictionary.assign([values], 0, runs, this.codes, admit) === runs) return size;
    dictionary.clear();
    return Number.POSITIVE_INFINITY;
  }

  /** The difference from the run before if it fits a byte, else DELTA_ESCAPE. */
  private step(run: number): number {
    if (run === 0) return DELTA_ESCAPE;
    const { words } = this.values;
    const [low, lowBefore] = [words[2 * run], words[2 * run - 2]];
    const step =
      this.width === 8
        ? (words[2 * run + 1] - words[2 * run - 1]) * 2 ** 32 + ((low >>> 0) - (lowBefore >>> 0))
        : low - lowBefore;
    return Math.abs(step) <= 127 ? step : DELTA_ESCAPE;
  }

  private writeRuns(sink: ByteSink, withLengths: boolean): void {
    const { values, runLengths, runs, width } = this;
    for (let run = 0; run < runs; run++) {
      for (let left = withLengths ? 1 : runLengths[run]; left > 0; left--) writeValue(sink, values, run, width);
      if (withLengths) writeInt(sink, runLengths[run]);
    }
  }

  private writeDictionary(sink: ByteSink): void {
    const { dictionary, codes, runLengths, runs } = this;
    writeInt(sink, dictionary.size);
    for (let code = 0; code < dictionary.size; code++) writeValue(sink, dictionary.keys[0], code, this.width);
    let at = sink.reserve(2 * this.count);
    const { view } = sink.bytes;
    for (let run = 0; run < runs; run++) {
      for (let left = runLengths[run]; left > 0; left--, at += 2) view.setInt16(at, codes[run], true);
    }
  }

  private writeBits(sink: ByteSink): void {
    writeInt(sink, this.count);
    const at = sink.reserve(8 * Math.ceil(this.count / 64));
    const bits = sink.bytes.u8.fill(0, at, sink.size);
    for (let run = 0, bit = 0; run < this.runs; run++) {
      const value = this.values.words[2 * run];
      for (let left = this.runLengths[run]; left > 0; left--, bit++) bits[at + (bit >> 3)] |= value << (bit & 7);
    }
  }

  private writeDeltas(sink: ByteSink): void {
    for (let run = 0; run < this.runs; run++) {
      const step = this.step(run);
      writeByte(sink, step);
      if (step === DELTA_ESCAPE) writeValue(sink, this.values, run, this.width);
      for (let left = this.runLengths[run]; left > 1; left--) writeByte(sink, 0);
    }
  }
}

function writeInt(sink: ByteSink, value: number): void {
  const at = sink.reserve(4);
  sink.bytes.view.setInt32(at, value, true);
}

function writeByte(sink: ByteSink, value: number): void {
  const at = sink.reserve(1);
  sink.bytes.view.setInt8(at, value);
}
