/** Collects one leaf column of a row group as compressed pages. */
import type { ColumnChunk, Encoding, PageHeader, Statistics } from "hyparquet";
import { ByteWriter } from "hyparquet-writer/src/bytewriter.js";
import { writePageHeader } from "hyparquet-writer/src/datapage.js";
import { writeRleBitPackedHybrid } from "hyparquet-writer/src/encoding.js";
import { MiB } from "../../core/common/units.js";
import { type Admit, KeyTable } from "../../core/data/key-table.js";
import { NO_INDEXES, Vector, withRoom } from "../../core/data/vector.js";
import type { OutputFile } from "../writing/output-file.js";
import { compress, type WrittenCodec } from "./codecs.js";
import { bitWidth } from "./encodings.js";
import { encodePlain } from "./plain.js";
import { type Leaf, typeOfNode } from "./schema.js";
import { Extremes } from "./statistics.js";

/** Spark's limits too. */
const PAGE_ENTRIES = 20_000;
const PAGE_BYTES = MiB;
const DICTIONARY_BYTES = MiB;

export class ColumnWriter {
  /** The page that is being filled: levels for every entry, and the values that are not null. */
  private definitions = NO_INDEXES;
  private repetitions = NO_INDEXES;
  private entries = 0;
  private readonly values: Vector;
  private count = 0;
  private indexes = NO_INDEXES;

  private chunk: Chunk;

  /** Columns take turns to use `scratch`. */
  constructor(
    private readonly leaf: Leaf,
    private readonly codec: WrittenCodec,
    private readonly scratch: ByteWriter,
  ) {
    this.values = new Vector(typeOfNode(leaf));
    this.chunk = this.newChunk();
  }

  get bufferedBytes(): number {
    return this.chunk.storedBytes + this.values.ownBytes + 16 * this.entries;
  }

  private get isPageFull(): boolean {
    return this.entries >= PAGE_ENTRIES || this.values.ownBytes >= PAGE_BYTES;
  }

  addLevels(repetition: number, definition: number): void {
    // A page starts with a row.
    if (repetition === 0 && this.isPageFull) this.endPage();
    if (this.entries === this.definitions.length) {
      this.definitions = withRoom(this.definitions, this.entries + 1);
      this.repetitions = withRoom(this.repetitions, this.entries + 1);
    }
    this.repetitions[this.entries] = repetition;
    this.definitions[this.entries++] = definition;
  }

  add(source: Vector, row: number, repetition: number): void {
    const isNull = source.nulls[row] === 1;
    this.addLevels(repetition, isNull ? this.leaf.defined - 1 : this.leaf.defined);
    if (!isNull) this.values.grow(this.count + 1).copyValue(this.count++, source, row);
  }

  /** Takes a whole column of a batch, for a leaf that is not nested. */
  addAll(source: Vector, rows: number): void {
    if (this.isPageFull) this.endPage();
    const { entries, count } = this;
    const definitions = withRoom(this.definitions, entries + rows);
    const values = this.values.grow(count + rows);
    const { words, nulls, bytes, holdsSlices } = source;
    const slots = values.words;
    let next = count;
    for (let row = 0; row < rows; row++) {
      definitions[entries + row] = 1 - nulls[row];
      if (nulls[row] === 1) continue;
      if (holdsSlices) values.setSlice(next, bytes, words[2 * row + 1], words[2 * row]);
      else {
        slots[2 * next] = words[2 * row];
        slots[2 * next + 1] = words[2 * row + 1];
      }
      next++;
    }
    this.definitions = definitions;
    this.entries += rows;
    this.count = next;
  }

  /** Writes the row group's pages, and starts on the next group. */
  writeChunk(file: OutputFile): ColumnChunk {
    if (this.entries > 0) this.endPage();
    const { chunk, leaf } = this;
    const dataPages = chunk.pages.splice(0);
    const start = BigInt(file.size);
    const hasDictionary = chunk.encodings.has("RLE_DICTIONARY");
    if (hasDictionary) {
      const { keys, size } = chunk.dictionary;
      chunk.extremes.include(keys[0], size);
      this.scratch.index = 0;
      encodePlain(this.scratch, leaf.element, keys[0], size);
      this.addPage({ type: "DICTIONARY_PAGE", dictionary_page_header: { num_values: size, encoding: "PLAIN" } });
      file.write(Buffer.concat(chunk.pages));
    }
    const dataStart = BigInt(file.size);
    for (const page of dataPages) file.write(page);
    this.chunk = this.newChunk();
    const statistics: Statistics = { ...chunk.extremes.bounds(), null_count: BigInt(chunk.nulls) };
    return {
      file_offset: start,
      meta_data: {
        type: leaf.element.type ?? "BYTE_ARRAY",
        encodings: [...chunk.encodings],
        path_in_schema: leaf.path,
        codec: this.codec,
        num_values: BigInt(chunk.entries),
        total_uncompressed_size: BigInt(chunk.plainBytes),
        total_compressed_size: BigInt(chunk.storedBytes),
        data_page_offset: dataStart,
        dictionary_page_offset: hasDictionary ? start : undefined,
        statistics,
      },
    };
  }

  private newChunk(): Chunk {
    const { type } = this.values;
    return {
      pages: [],
      encodings: new Set(["RLE", "PLAIN"]),
      dictionary: new KeyTable([type]),
      usesDictionary: type.kind !== "boolean",
      extremes: new Extremes(type),
      entries: 0,
      nulls: 0,
      plainBytes: 0,
      storedBytes: 0,
    };
  }

  private endPage(): void {
    const { chunk, scratch, values, count, entries, leaf } = this;
    scratch.index = 0;
    this.writeLevels(this.repetitions, leaf.repeated);
    this.writeLevels(this.definitions, leaf.defined);
    const encoding = count > 0 && this.fitsDictionary() ? "RLE_DICTIONARY" : "PLAIN";
    if (encoding === "PLAIN") encodePlain(scratch, leaf.element, values, count);
    else {
      const width = bitWidth(chunk.dictionary.size - 1);
      scratch.appendUint8(width);
      writeRleBitPackedHybrid(scratch, this.indexes.subarray(0, count), width);
    }
    const levels = { definition_level_encoding: "RLE", repetition_level_encoding: "RLE" } as const;
    this.addPage({ type: "DATA_PAGE", data_page_header: { num_values: entries, encoding, ...levels } });
    chunk.encodings.add(encoding);
    if (encoding === "PLAIN") chunk.extremes.include(values, count);
    chunk.entries += entries;
    chunk.nulls += entries - count;
    values.reset(0);
    this.count = 0;
    this.entries = 0;
  }

  /** A column gives up its dictionary for good once that is large, or most of its values are new. */
  private fitsDictionary(): boolean {
    const { chunk, count } = this;
    if (!chunk.usesDictionary) return false;
    const { dictionary } = chunk;
    this.indexes = withRoom(this.indexes, count);
    const most = dictionary.size + (count >> 1);
    const admit: Admit = (_, keys) =>
      dictionary.keys[0].ownBytes + 8 * dictionary.size < DICTIONARY_BYTES ? Math.min(keys, most - dictionary.size) : 0;
    chunk.usesDictionary = dictionary.assign([this.values], 0, count, this.indexes, admit) === count;
    return chunk.usesDictionary;
  }

  private writeLevels(levels: Int32Array, largest: number): void {
    if (largest === 0) return;
    const { scratch } = this;
    const start = scratch.index;
    scratch.appendUint32(0);
    const length = writeRleBitPackedHybrid(scratch, levels.subarray(0, this.entries), bitWidth(largest));
    scratch.view.setUint32(start, length, true);
  }

  /** The page's contents are in `scratch`. */
  private addPage(header: Omit<PageHeader, "uncompressed_page_size" | "compressed_page_size">): void {
    const plain = this.scratch.getBytes();
    const stored = compress(this.codec, plain);
    const head = new ByteWriter(64);
    const sizes = { uncompressed_page_size: plain.length, compressed_page_size: stored.length };
    writePageHeader(head, { ...header, ...sizes });
    this.chunk.pages.push(Buffer.concat([head.getBytes(), stored]));
    this.chunk.plainBytes += head.index + plain.length;
    this.chunk.storedBytes += head.index + stored.length;
  }
}

interface Chunk {
  readonly pages: Uint8Array[];
  readonly encodings: Set<Encoding>;
  readonly dictionary: KeyTable;
  usesDictionary: boolean;
  readonly extremes: Extremes;
  entries: number;
  nulls: number;
  plainBytes: number;
  storedBytes: number;
}
