import { type ByteSink, equalBytes } from "../../core/data/bytes.js";
import { valueComparator } from "../../core/data/compare.js";
import { KeyTable } from "../../core/data/key-table.js";
import type { DataType } from "../../core/data/types.js";
import { NO_INDEXES, type Vector, withRoom } from "../../core/data/vector.js";
import { ColumnBuilder, type Extreme, writeInt } from "./column-builder.js";
import { MAX_DICTIONARY_SIZE, Scheme, writeDictionary, writeValue } from "./column-format.js";

/** Looking a value up means hashing all of its bytes. From this length on, it pays to see first whether it repeats. */
const LONG_VALUE_BYTES = 32;

/**
 * Builds a cached column of "slices": strings, binary and nested values, each of which is a stretch of some buffer.
 *
 * The best compression scheme is known only when the batch is full. Until then, each distinct value is kept once, in
 * `dictionary`, and each row as its value's number there, its "code". Every scheme's size follows from the codes and
 * the values' lengths, so only the scheme that wins is ever written. In a vector's `words`, value `i` has its length at
 * `2i` and its start at `2i + 1`.
 */
export class SliceBuilder extends ColumnBuilder {
  private readonly dictionary: KeyTable;
  private codes = NO_INDEXES;
  /** The codes of the rows that are being appended, by their place in the source. */
  private found = NO_INDEXES;

  constructor(type: DataType) {
    super(type);
    this.dictionary = new KeyTable([type]);
  }

  override clear(): void {
    super.clear();
    this.dictionary.clear();
  }

  protected extremes(): Extreme[] {
    const {
      size,
      keys: [values],
    } = this.dictionary;
    if (this.type.kind !== "string") return [];
    const compare = valueComparator(this.type);
    let [least, greatest] = [0, 0];
    for (let code = 1; code < size; code++) {
      if (compare(values, code, values, least) < 0) least = code;
      else if (compare(values, code, values, greatest) > 0) greatest = code;
    }
    return [least, greatest].map((code) => values.bytes.subarray(values.words[2 * code + 1], values.words[2 * code]));
  }

  protected appendValues(source: Vector, from: number, to: number): void {
    this.found = withRoom(this.found, to);
    this.codes = withRoom(this.codes, this.count + to - from);
    const { found, codes } = this;
    const { words, doubles } = source;
    // Sorted and joined rows often begin with a run of one value, which needs only one lookup. A slot that is read as
    // a double is a length and a start together, so equal doubles are the very same bytes.
    const mayRepeat = words[2 * from] >= LONG_VALUE_BYTES || doubles[from] === doubles[to - 1];
    const repeatsFrom = mayRepeat ? runEnd(source, from, to) - 1 : from;
    this.dictionary.assign([source], repeatsFrom, to, found);
    found.fill(found[repeatsFrom], from, repeatsFrom);
    /* unroll */ for (let row = from, at = this.count; row < to; row++, at++) codes[at] = found[row];
  }

  protected sizeIn(scheme: Scheme, toBeat: number): number {
    const { codes, count, dictionary } = this;
    const [{ words, ownBytes }] = dictionary.keys;
    if (scheme === Scheme.Dictionary) {
      return dictionary.size > MAX_DICTIONARY_SIZE
        ? Number.POSITIVE_INFINITY
        : 4 + 4 * dictionary.size + ownBytes + 2 * count;
    }
    return scheme === Scheme.PassThrough ? plainSize(words, codes, count) : runsSize(words, codes, count, toBeat);
  }

  protected writeValues(sink: ByteSink, scheme: Scheme): void {
    const { codes, count, dictionary } = this;
    if (scheme === Scheme.Dictionary) {
      writeDictionary(sink, dictionary, 0, codes, count);
      return;
    }
    for (let index = 0, end = 0; index < count; index = end) {
      writeValue(sink, dictionary.keys[0], codes[index], 0);
      end = index + 1;
      if (scheme === Scheme.PassThrough) continue;
      while (end < count && codes[end] === codes[index]) end++;
      writeInt(sink, end - index);
    }
  }
}

/** Uncompressed, each row takes a length of 4 bytes and its value. */
function plainSize(slots: Int32Array, codes: Int32Array, count: number): number {
  let size = 4 * count;
  /* unroll */ for (let index = 0; index < count; index++) size += slots[codes[index] << 1];
  return size;
}

/**
 * Each run of equal values takes a length, the value and a count. The mask is all ones where a row's code differs from
 * the last row's, and otherwise 0: an `if` would be mispredicted, since runs come in no pattern.
 */
function runsSize(slots: Int32Array, codes: Int32Array, count: number, toBeat: number): number {
  let size = 0;
  /* unroll */ for (let index = 0, last = -1; index < count && size <= toBeat; last = codes[index++]) {
    size += (8 + slots[codes[index] << 1]) & (((codes[index] ^ last) | (0 - (codes[index] ^ last))) >> 31);
  }
  return size;
}

/** The first row after `from` that has another value. */
function runEnd({ words, bytes }: Vector, from: number, to: number): number {
  const length = words[2 * from];
  const start = words[2 * from + 1];
  let end = from + 1;
  for (; end < to && words[end << 1] === length; end++) {
    const other = words[(end << 1) | 1];
    if (other !== start && !equalBytes(bytes, start, bytes, other, length)) break;
  }
  return end;
}
