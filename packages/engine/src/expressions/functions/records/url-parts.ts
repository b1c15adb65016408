/** Splits a URL by the grammar of Java's URI class, which neither repairs nor normalizes what it reads. */
import { COLON } from "../../../core/common/ascii.js";
import { Slice } from "../../../core/data/bytes.js";
import { HEX_VALUES } from "../string/radix.js";

const [SLASH, QUESTION, PERCENT] = Buffer.from("/?%");

/** What a byte is, as bits. `DOUBTFUL` ones are legal or not by what follows. */
const [ENDS_SCHEME, ENDS_AUTHORITY, ENDS_PATH, ENDS_QUERY, BRACKET, ILLEGAL, DOUBTFUL, NOT_IN_SCHEME, NOT_A_LETTER] =
  Array.from({ length: 9 }, (_, bit) => 1 << bit);
const CLASSES = [
  /[:/?#]/,
  /[/?#]/,
  /[?#]/,
  /#/,
  /[[\]]/,
  /[^!-~\x80-\xff]|["<>\\^`{|}]/,
  /[%\xc2]/,
  /[^a-z\d+.-]/i,
  /[^a-z]/i,
];
const KINDS = Uint16Array.from({ length: 256 }, (_, byte) =>
  CLASSES.reduce((bits, pattern, bit) => bits | (Number(pattern.test(String.fromCharCode(byte))) << bit), 0),
);

/** An escape needs two digits, and the characters up to U+00A0 are controls or spaces. */
function hasBadSequence(u8: Uint8Array, start: number, end: number): boolean {
  for (let at = start; at < end; at++) {
    if (u8[at] === PERCENT && !(at + 2 < end && (HEX_VALUES[u8[at + 1]] | HEX_VALUES[u8[at + 2]]) >= 0)) return true;
    if (u8[at] === 0xc2 && at + 1 < end && u8[at + 1] >= 0x80 && u8[at + 1] <= 0xa0) return true;
  }
  return false;
}

/** `scheme://authority/path?query#fragment`. A part that the URL lacks is null, and a slice lasts until the next. */
export class UrlParts {
  private url = new Slice();
  private readonly part = new Slice();
  /** Where each part ends in the URL's buffer, and where the authority starts. */
  private schemeEnd = 0;
  private authorityStart = 0;
  private authorityEnd = 0;
  private pathEnd = 0;
  private queryEnd = 0;
  /** The kinds of the bytes that the last `skip` passed, and of all so far. */
  private passed = 0;
  private seen = 0;
  /** As in `mailto:a@b.org`, which has only a scheme and a fragment. */
  isOpaque = false;

  /** False if it is not a URL. */
  read(url: Slice): boolean {
    const { u8 } = url.bytes;
    const { start } = url;
    const end = start + url.length;
    this.url = url;
    this.seen = 0;
    const colon = this.skip(start, ENDS_SCHEME);
    const hasScheme = colon < end && u8[colon] === COLON;
    if (hasScheme && ((this.passed & NOT_IN_SCHEME) | (KINDS[u8[start]] & NOT_A_LETTER)) !== 0) return false;
    this.schemeEnd = hasScheme ? colon : start;
    const rest = hasScheme ? colon + 1 : start;
    const isRooted = rest < end && u8[rest] === SLASH;
    const hasAuthority = isRooted && rest + 1 < end && u8[rest + 1] === SLASH;
    this.isOpaque = hasScheme && !isRooted;
    this.authorityStart = hasAuthority ? rest + 2 : rest;
    this.authorityEnd = hasAuthority ? this.skip(rest + 2, ENDS_AUTHORITY) : rest;
    this.pathEnd = this.skip(this.authorityEnd, ENDS_PATH);
    if ((this.passed & BRACKET) !== 0) return false;
    this.queryEnd =
      this.pathEnd < end && u8[this.pathEnd] === QUESTION ? this.skip(this.pathEnd, ENDS_QUERY) : this.pathEnd;
    if (this.queryEnd < end && this.skip(this.queryEnd + 1, ENDS_QUERY) < end) return false;
    return (this.seen & ILLEGAL) === 0 && ((this.seen & DOUBTFUL) === 0 || !hasBadSequence(u8, start, end));
  }

  get scheme(): Slice | null {
    return this.schemeEnd > this.url.start ? this.between(this.url.start, this.schemeEnd) : null;
  }

  get authority(): Slice | null {
    return this.authorityEnd > this.authorityStart ? this.between(this.authorityStart, this.authorityEnd) : null;
  }

  get path(): Slice {
    return this.between(this.authorityEnd, this.pathEnd);
  }

  get query(): Slice | null {
    return this.queryEnd > this.pathEnd ? this.between(this.pathEnd + 1, this.queryEnd) : null;
  }

  /** The path with the query. */
  get file(): Slice {
    return this.between(this.authorityEnd, this.queryEnd);
  }

  get fragment(): Slice | null {
    const end = this.url.start + this.url.length;
    return this.queryEnd < end ? this.between(this.queryEnd + 1, end) : null;
  }

  private between(from: number, to: number): Slice {
    return this.part.point(this.url.bytes, from, to - from);
  }

  /** The position of the first byte of the kind `stop`, or the end. */
  private skip(from: number, stop: number): number {
    const { u8 } = this.url.bytes;
    const end = this.url.start + this.url.length;
    let passed = 0;
    let at = from;
    for (; at < end; at++) {
      const kind = KINDS[u8[at]];
      if ((kind & stop) !== 0) break;
      passed |= kind;
    }
    this.passed = passed;
    this.seen |= passed;
    return at;
  }
}
