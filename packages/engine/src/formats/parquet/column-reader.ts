/** Reads one leaf column of one row group after another, holding a page of it at a time. */

import type { ColumnMetaData, PageHeader } from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";
import { KiB } from "../../core/common/units.js";
import type { Picked } from "../../core/data/batch.js";
import { Bytes, NO_BYTES } from "../../core/data/bytes.js";
import { inOrder } from "../../core/data/picking.js";
import { NO_INDEXES, Vector, withRoom } from "../../core/data/vector.js";
import { type Rebase, rebaseAll } from "./calendar.js";
import { decompress } from "./codecs.js";
import type { Encoded } from "./encodings.js";
import { bitWidth, decodeRuns, decodeValues, PAGE_PADDING, physicalType } from "./encodings.js";
import { chunkStart } from "./footer.js";
import { converterFor } from "./logical.js";
import type { Leaf } from "./schema.js";
import { typeOfNode } from "./schema.js";

/** Gives bytes of the file, which are valid until the next call. */
export type ReadBytes = (start: number, length: number) => Buffer;

/** The result is valid until the next call. */
type Decode = (encoding: string, page: Encoded) => Vector;

export class ColumnReader {
  private codec = "";
  private readonly decodePage: Decode;
  private readonly decodeDictionary: Decode;
  private position = 0;
  private end = 0;
  private page = NO_BYTES;
  /** The dictionary's slices stay in their page, so it has a buffer of its own. */
  private dictionaryPage = NO_BYTES;
  private dictionary: { values: Vector; count: number } | undefined;

  /** The page has an entry, with its levels, for each value and each null. */
  private definitions = new Uint8Array(0);
  private repetitions = new Uint8Array(0);
  private entries = 0;
  private entry = 0;
  private hasNulls = false;
  /** Its values are those of `values` that `indexes` pick. After the last of `values` there is a null, if one is needed. */
  private values: Vector;
  private indexes = NO_INDEXES;
  private codes = NO_INDEXES;
  private nullIndex = 0;
  private value = 0;
  private picks = NO_INDEXES;

  constructor(
    private readonly leaf: Leaf,
    private readonly read: ReadBytes,
    private readonly rebase: Rebase | undefined,
  ) {
    this.values = new Vector(physicalType(leaf.element));
    this.decodePage = this.newDecoder();
    this.decodeDictionary = this.newDecoder();
  }

  /** Moves to the start of a row group's chunk of the column. */
  open(chunk: ColumnMetaData): void {
    this.codec = chunk.codec;
    this.position = chunkStart(chunk);
    this.end = this.position + Number(chunk.total_compressed_size);
    this.entry = this.entries = 0;
    this.dictionary = undefined;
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

  /** Takes `count` entries of a flat column. They must be available, since they stay in the page. */
  take(count: number): Picked {
    const { definitions, indexes, entry, value } = this;
    this.entry += count;
    if (!this.hasNulls) {
      this.value += count;
      return { source: this.values, picks: indexes.subarray(value) };
    }
    this.picks = withRoom(this.picks, count);
    this.value = withNulls(definitions.subarray(entry), count, indexes, value, this.nullIndex, this.picks);
    return { source: this.values, picks: this.picks };
  }

  private newDecoder(): Decode {
    const { leaf, rebase } = this;
    const convert = converterFor(leaf);
    const physical = new Vector(convert ? physicalType(leaf.element) : typeOfNode(leaf));
    return (encoding, page) => {
      decodeValues(encoding, page, leaf.element, physical.grow(page.count + 1));
      const values = convert?.(physical, page.count) ?? physical;
      if (rebase) rebaseAll(values, page.count, rebase);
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
      this.dictionary = {
        values: this.decodeDictionary("PLAIN", { bytes: this.page, start: 0, end: size, count }),
        count,
      };
      [this.page, this.dictionaryPage] = [this.dictionaryPage, this.page];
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
    const { page } = this;
    if (encoding.endsWith("DICTIONARY")) {
      const { values = this.values, count: limit = 0 } = this.dictionary ?? {};
      this.indexes = this.codes = withRoom(this.codes, count + 1);
      decodeRuns({ bytes: page, start: start + 1, end, count }, page.u8[start], this.codes);
      if (!areBelow(this.codes, count, limit)) throw new Error("a value is not in its column's dictionary");
      [this.values, this.nullIndex] = [values, limit];
    } else {
      this.indexes = inOrder(count + 1);
      [this.values, this.nullIndex] = [this.decodePage(encoding, { bytes: page, start, end, count }), count];
    }
    if (this.hasNulls) this.values.grow(this.nullIndex + 1).setNull(this.nullIndex);
  }
}

/** A flat column's level is 1 for a value and 0 for a null. Returns the next value. */
function withNulls(
  levels: Uint8Array,
  count: number,
  indexes: Int32Array,
  first: number,
  nullIndex: number,
  picks: Int32Array,
): number {
  const none = nullIndex | 0;
  let value = first | 0;
  /* unroll */ for (let row = 0; row < count; row++) {
    const level = levels[row];
    picks[row] = none ^ ((indexes[value] ^ none) & (0 - level));
    value = (value + level) | 0;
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
  /* unroll */ for (let index = 0; index < count; index++) found = (found + Number(levels[index] === level)) | 0;
  return found;
}
