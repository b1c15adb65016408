/** The parts of URLs, and the encoding of web forms. */

import { sparkError } from "../../../core/common/errors.js";
import { equalBytes, Slice } from "../../../core/data/bytes.js";
import { STRING } from "../../../core/data/types.js";
import { type Family, failure, type ScalarDefinition } from "../definition.js";
import { typed } from "../signature.js";
import { textOf } from "../string/utf8.js";
import { Output, whileUnchanged, withOutput } from "../values.js";
import { UrlParts } from "./url-parts.js";

const SERVER =
  /^(?:([^@]*)@)?(\[[\da-f:.]+\]|(?:\d+\.){3}\d+|(?:[a-z\d](?:[a-z\d-]*[a-z\d])?\.)*[a-z](?:[a-z\d-]*[a-z\d])?\.?|[a-z\d]+)(?::\d*)?$/i;

/** What a web form sends for each byte: up to three bytes of a word, whose last byte says how many. */
const FORM_CODES = Int32Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  const escaped = `%${byte.toString(16).toUpperCase().padStart(2, "0")}`;
  const code = /[\w*.-]/.test(character) ? character : character === " " ? "+" : escaped;
  return Buffer.from(code.padEnd(3) + String.fromCharCode(code.length)).readInt32LE();
});

const [AMPERSAND, EQUALS] = Buffer.from("&=");

type PartOf = (url: UrlParts) => Slice | null;

function partNamed(name: string): PartOf {
  if (name === "HOST" || name === "USERINFO") {
    const output = new Output();
    const serverOf = whileUnchanged((authority) => SERVER.exec(authority)?.[name === "HOST" ? 2 : 1]);
    return ({ authority }) => {
      const found = authority ? serverOf(authority) : undefined;
      return found === undefined ? null : output.text(found);
    };
  }
  return PARTS.get(name) ?? (() => null);
}

const PARTS = new Map<string, PartOf>([
  ["PROTOCOL", (url) => url.scheme],
  ["AUTHORITY", (url) => url.authority],
  ["PATH", (url) => url.path],
  ["QUERY", (url) => url.query],
  ["FILE", (url) => url.file],
  ["REF", (url) => url.fragment],
]);

/** Finds a key's value in a query. Spark takes the key for a regular expression, which few keys need. */
function valueFinder(key: string): (query: Slice) => Slice | null {
  if (!/^[\w-]*$/.test(key)) {
    const [pattern, output] = [new RegExp(`(?:&|^)${key}=([^&]*)`), new Output()];
    return (query) => {
      const found = pattern.exec(textOf(query))?.[1];
      return found === undefined ? null : output.text(found);
    };
  }
  const [name, value] = [Slice.of(key), new Slice()];
  return ({ bytes, start, length }) => {
    const { u8 } = bytes;
    for (let from = start, to = start; from < start + length; from = ++to) {
      while (to < start + length && u8[to] !== AMPERSAND) to++;
      const equals = from + name.length;
      if (equals < to && u8[equals] === EQUALS && equalBytes(bytes, from, name.bytes, 0, name.length))
        return value.point(bytes, equals + 1, to - equals - 1);
    }
    return null;
  };
}

const parseUrl: ScalarDefinition = {
  usage: "url, part, key?",
  about:
    "The `HOST`, `PATH`, `QUERY`, `REF`, `PROTOCOL`, `FILE`, `AUTHORITY` or `USERINFO`, or one key's value in the query.",
  withoutAnsi: "null",
  resolve: typed([STRING], STRING, { nullable: true }),
  kernel(call) {
    const [parts, finderOf] = [new UrlParts(), whileUnchanged(valueFinder)];
    const partFor = whileUnchanged((name) => ({
      of: partNamed(name),
      isQuery: name === "QUERY",
      isInOpaque: name === "PROTOCOL" || name === "REF",
    }));
    const invalid = failure(call, (url: Slice) =>
      sparkError(
        "SparkIllegalArgumentException",
        "INVALID_URL",
        `The URL '${url}' is invalid.`,
        "try_parse_url gives NULL instead.",
      ),
    );
    return (url: Slice, part: Slice, key?: Slice) => {
      const { of, isQuery, isInOpaque } = partFor(part);
      if (key && !isQuery) return null;
      if (!parts.read(url)) return invalid(url);
      if (parts.isOpaque && !isInOpaque) return parts.path.length === 0 ? invalid(url) : null;
      const found = of(parts);
      return key && found ? finderOf(key)(found) : found;
    };
  },
};

const urlDecode: ScalarDefinition = {
  usage: "str",
  about: "Undoes `url_encode`.",
  resolve: typed([STRING], STRING, { nullable: true }),
  kernel(call) {
    const output = new Output();
    const invalid = failure(call, (text: string) =>
      sparkError(
        "SparkIllegalArgumentException",
        "CANNOT_DECODE_URL",
        `In '${text}', a % is not followed by two hexadecimal digits.`,
      ),
    );
    const decoded = (escapes: string): string => Buffer.from(escapes.replaceAll("%", ""), "hex").toString();
    return (str: Slice) => {
      const text = textOf(str).replaceAll("+", " ");
      return /%(?![\da-f]{2})/i.test(text) ? invalid(text) : output.text(text.replace(/(?:%..)+/g, decoded));
    };
  },
};

export const urls: Family = {
  parse_url: parseUrl,
  try_parse_url: { ...parseUrl, withoutAnsi: undefined },
  url_encode: {
    usage: "str",
    about: "The string as a web form sends it.",
    resolve: typed([STRING], STRING, { nullable: true }),
    kernel: withOutput((output) => ({ bytes: { u8 }, start, length }: Slice) => {
      output.allocate(3 * length + 1);
      const { view } = output.bytes;
      let end = 0;
      for (let at = start; at < start + length; at++) {
        const code = FORM_CODES[u8[at]];
        view.setInt32(end, code, true);
        end += code >> 24;
      }
      return output.finish(end);
    }),
  },
  url_decode: urlDecode,
  try_url_decode: urlDecode,
};
