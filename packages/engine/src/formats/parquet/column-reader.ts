/** Reads one leaf column of one row group, holding a page of it at a time. */
import type { ColumnMetaData, PageHeader } from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";
import { KiB } from "../../core/common/units.js";
import { Bytes, NO_BYTES } from "../../core/data/bytes.js";
import { NO_INDEXES, Vector, withRoom } from "../../core/data/vector.js";
import { type Rebase, rebaseAll } from "./calendar.js";
import { decompress } from "./codecs.js";
import { bitWidth, decodeRuns, decodeValues, PAGE_PADDING, physicalType } from "./encodings.js";
import { chunkStart } from "./footer.js";
import { converterFor } from "./logical.js";
import type { Leaf } from "./schema.js";

/** Gives bytes of the file, which are valid until the next call. */
export type ReadBytes = (start: number, length: number) => Buffer;

export class ColumnReader {
  private readonly codec: string;
  private readonly decode: (encoding: string, start: number, end: number, count: number) => Vector;
  private position: number;
  private readonly end: number;
  private page = NO_BYTES;
  private dictionary: { values: Vector; count: number } | undefined;

  /** The page has an entry, with its levels, for each value and each null. */
  private definitions = new Uint8Array(0);
  private repetitions = new Uint8Array(0);
  private entries = 0;
  private entry = 0;
  private hasNulls = false;
  /** Its values are `values`, or with a dictionary, those of `values` that `indexes` pick. */
  private values: Vector;
  private indexes = NO_INDEXES;
  private value = 0;
  private picks = NO_INDEXES;

  constructor(
    private readonly leaf: Leaf,
    chunk: ColumnMetaData,
    private readonly read: ReadBytes,
    private readonly rebase: Rebase | undefined,
  ) {
    this.codec = chunk.codec;
    this.position = chunkStart(chunk);
    this.end = this.position + Number(chunk.total_compressed_size);
    this.values = new Vector(physicalType(leaf.element));
    this.decode = this.newDecoder();
  }

  /** How many entries can be taken from the current page. 0 is the end of the column. */
  available(): number {
    while (this.entry === this.entries && this.position < this.end) this.readPage();
    return this.entries - this.entry;
  }

  /** The definition level of the next entry. */
  definition(): number {
    if (this.available() === 0) throw new Error("a column ends before its rows do");
    return this.definitions[this.entry];
  }

  /** The repetition level of the next entry. The end of the column ends every list. */
  repetition(): number {
    return this.available() === 0 ? 0 : this.repetitions[this.entry];
  }

  /** Passes over an entry that stands for a null or an empty list further up. */
  skip(): void {
    this.definition();
    this.entry++;
  }

  copyOne(into: Vector, row: number): void {
    if (this.definition() === this.leaf.defined) into.copyValue(row, this.values, this.indexes[this.value++]);
    else into.setNull(row);
    this.entry++;
  }

  /** Takes `count` entries of a flat column. They must be available, since slices stay in the page. */
  take(into: Vector, count: number): Vector {
    const { definitions, indexes, entry, value } = this;
    if (this.hasNulls) {
      this.picks = withRoom(this.picks, count);
      this.value = withGaps(definitions.subarray(entry), count, indexes, value, this.picks);
      into.gather(this.values, this.picks, count, true);
    } else {
      this.value += count;
      into.gather(this.values, indexes.subarray(value), count, false);
    }
    this.entry += count;
    return into;
  }

  /** The function's result is valid until its next call. */
  private newDecoder(): ColumnReader["decode"] {
    const physical = new Vector(physicalType(this.leaf.element));
    const convert = converterFor(this.leaf);
    return (encoding, start, end, count) => {
      decodeValues(encoding, { bytes: this.page, start, end, count }, this.leaf.element, physical);
      const values = convert(physical, count);
      if (this.rebase) rebaseAll(values, count, this.rebase);
      return values;
    };
  }

  private readPage(): void {
    const header = this.readHeader();
    const { data_page_header: first, data_page_header_v2: second, dictionary_page_header: dictionary } = header;
    const size = header.uncompressed_page_size;
    const stored = this.read(this.position, header.compressed_page_size);
    this.position += stored.length;
    if (this.page.length < size + PAGE_PADDING) this.page = Bytes.allocate(size + PAGE_PADDING);
    // A page of the second version does not compress its levels.
    const levelBytes = second ? second.repetition_levels_byte_length + second.definition_levels_byte_length : 0;
    stored.copy(this.page.u8, 0, 0, levelBytes);
    const codec = second?.is_compressed === false ? "UNCOMPRESSED" : this.codec;
    decompress(codec, stored.subarray(levelBytes), this.page.u8.subarray(levelBytes, size));
    const data = first ?? second;
    if (data) this.readValues(data.encoding, this.readLevels(header, data.num_values), size);
    else if (dictionary) {
      const count = dictionary.num_values;
      this.dictionary = { values: this.newDecoder()("PLAIN", 0, size, count), count };
      // The dictionary's slices keep this buffer.
      this.page = NO_BYTES;
    }
  }

  /** A header does not say how long it is, and its statistics can make it long. */
  private readHeader(): PageHeader {
    const left = this.end - this.position;
    for (let length = Math.min(KiB, left); ; length = Math.min(16 * length, left)) {
      const bytes = this.read(this.position, length);
      const reader = { view: new DataView(bytes.buffer, bytes.byteOffset, length), offset: 0 };
      try {
        const header = parquetHeader(reader);
        if (reader.offset < length || length === left) {
          this.position += reader.offset;
          return header;
        }
      } catch (error) {
        if (length === left) throw error;
      }
    }
  }

  /** Returns where the values start, and how many there are. */
  private readLevels({ data_page_header_v2: second }: PageHeader, count: number): { start: number; count: number } {
    const { defined, repeated } = this.leaf;
    if (this.definitions.length < count) {
      this.definitions = new Uint8Array(count);
      this.repetitions = new Uint8Array(repeated > 0 ? count : 0);
    }
    let at = 0;
    const readRuns = (largest: number, givenLength: number | undefined, into: Uint8Array): void => {
      const start = givenLength === undefined && largest > 0 ? at + 4 : at;
      at = start + (givenLength ?? (largest > 0 ? this.page.view.getUint32(at, true) : 0));
      if (largest > 0) decodeRuns({ bytes: this.page, start, end: at, count }, bitWidth(largest), into);
    };
    readRuns(repeated, second?.repetition_levels_byte_length, this.repetitions);
    readRuns(defined, second?.definition_levels_byte_length, this.definitions);
    const values = countEqual(this.definitions, count, defined);
    this.hasNulls = values < count;
    this.entries = count;
    this.entry = 0;
    this.value = 0;
    return { start: at, count: values };
  }

  private readValues(encoding: string, { start, count }: { start: number; count: number }, end: number): void {
    const indexes = withRoom(this.indexes, count + 1);
    this.indexes = indexes;
    if (!encoding.endsWith("DICTIONARY")) {
      this.values = this.decode(encoding, start, end, count);
      /* unroll */ for (let index = 0; index < count; index++) indexes[index] = index;
      return;
    }
    const { values = this.values, count: limit = 0 } = this.dictionary ?? {};
    this.values = values;
    decodeRuns({ bytes: this.page, start: start + 1, end, count }, this.page.u8[start], indexes);
    if (!areBelow(indexes, count, limit)) throw new Error("a value is not in its column's dictionary");
  }
}

/** A flat column's level is 1 for a value and 0 for a null, whose pick is -1. Returns the next value. */
function withGaps(levels: Uint8Array, count: number, indexes: Int32Array, first: number, picks: Int32Array): number {
  let value = first;
  /* unroll */ for (let row = 0; row < count; row++) {
    picks[row] = indexes[value] | (levels[row] - 1);
    value += levels[row];
  }
  return value;
}

function areBelow(indexes: Int32Array, count: number, limit: number): boolean {
  let signs = 0;
  /* unroll */ for (let at = 0; at < count; at++) signs |= indexes[at] | (limit - 1 - indexes[at]);
  return signs >= 0;
}

function countEqual(levels: Uint8Array, count: number, level: number): number {
  let found = 0;
  /* unroll */ for (let index = 0; index < count; index++) found += levels[index] === level ? 1 : 0;
  return found;
}
