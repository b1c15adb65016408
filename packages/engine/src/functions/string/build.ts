/** Functions that make a new string. */
import type { Slice } from "../../data/bytes.js";
import { arrayOf, BINARY, INT, STRING } from "../../data/types.js";
import { isNested } from "../cast/rules.js";
import { callOf, type Family, type Kernel, type ScalarDefinition, shorthand, synonym } from "../definition.js";
import { concatArraysKernel, resolveArrays, reverseArrayKernel } from "../nested/reshape.js";
import { Elements } from "../parts.js";
import { ARRAY, coerce, firstType, int, oneOf, text, typed } from "../signature.js";
import { Output, whileUnchanged, withOutput } from "../values.js";
import { showing } from "./search.js";
import { countCharacters, find, skipAscii, skipCharacters } from "./utf8.js";

function caseChanger(firstLetter: string, change: (text: string) => string): ScalarDefinition {
  const first = firstLetter.charCodeAt(0);
  const [toFirst, pastLast] = [Math.imul(128 - first, 0x01010101), Math.imul(128 - first - 26, 0x01010101)];
  return {
    usage: "str",
    resolve: typed([STRING], STRING),
    kernel: withOutput((output) => (str: Slice) => {
      const { bytes, start, length } = str;
      const source = bytes.u8;
      const target = output.allocate(length);
      const { words } = output.bytes;
      let at = 0;
      for (; at + 4 <= length; at += 4) {
        const word = bytes.view.getInt32(start + at, true);
        if ((word & 0x80808080) !== 0) break;
        // The first sum sets the top bit of each byte from the first letter up, and the second from past the last.
        words[at >> 2] = word ^ ((((word + toFirst) ^ (word + pastLast)) & 0x80808080) >>> 2);
      }
      for (; at < length; at++) {
        const byte = source[start + at];
        if (byte > 127) return output.text(change(str.toString()));
        target[at] = (byte - first) >>> 0 < 26 ? byte ^ 32 : byte;
      }
      return output.finish();
    }),
  };
}

function capitalize(first: string): string {
  const [head, ...rest] = first.toUpperCase();
  return head + rest.join("").toLowerCase();
}

function padder(left: boolean): ScalarDefinition {
  return {
    usage: "str, length, pad?",
    resolve: typed([STRING, INT, STRING], STRING, { defaults: [text(" ")] }),
    print: showing("", "", " "),
    kernel: withOutput((output) => (str: Slice, length: number, pad: Slice) => {
      const missing = length - countCharacters(str);
      const padCharacters = countCharacters(pad);
      output.clear();
      if (missing <= 0 || padCharacters === 0) {
        return output.appendBytes(str.bytes, str.start, skipCharacters(str, 0, Math.max(0, length))).finish();
      }
      const bytes = Math.floor(missing / padCharacters) * pad.length + skipCharacters(pad, 0, missing % padCharacters);
      return (
        left ? output.appendRepeated(pad, bytes).append(str) : output.append(str).appendRepeated(pad, bytes)
      ).finish();
    }),
  };
}

const concatKernel = withOutput((output) => (...parts: Slice[]) => {
  output.clear();
  for (let part = 0; part < parts.length; part++) output.append(parts[part]);
  return output.finish();
});

/** Joins strings, skipping the null ones. */
class Joiner {
  private readonly output = new Output();
  private readonly elements = new Elements(STRING);
  private started = false;

  add(separator: Slice, part: Slice | null): void {
    if (part === null) return;
    if (this.started) this.output.append(separator);
    else this.output.clear();
    this.output.append(part);
    this.started = true;
  }

  addAll(separator: Slice, array: Slice, forNull: Slice | null = null): void {
    const count = this.elements.load(array);
    for (let index = 0; index < count; index++)
      this.add(separator, (this.elements.get(index) as Slice | null) ?? forNull);
  }

  finish(): Slice {
    if (!this.started) this.output.clear();
    this.started = false;
    return this.output.finish();
  }
}

const reverseKernel = withOutput((output) => (str: Slice) => {
  const target = output.allocate(str.length);
  const source = str.bytes.u8;
  const ascii = skipAscii(str, 0, str.length);
  for (let from = 0; from < str.length; ) {
    const to = from < ascii ? from + 1 : skipCharacters(str, from, 1);
    for (let at = from; at < to; at++) target[str.length - to + at - from] = source[str.start + at];
    from = to;
  }
  return output.finish();
});

const replaceKernel = withOutput((output) => (str: Slice, search: Slice, replacement: Slice) => {
  let at = search.length === 0 ? -1 : find(str, search);
  if (at < 0) return str;
  let from = 0;
  for (output.clear(); at >= 0; at = find(str, search, from)) {
    output.appendBytes(str.bytes, str.start + from, at - from).append(replacement);
    from = at + search.length;
  }
  return output.appendBytes(str.bytes, str.start + from, str.length - from).finish();
});

function translateKernel(output: Output): Kernel {
  const dictionaryOf = whileUnchanged((from) =>
    whileUnchanged((to) => {
      const targets = [...to];
      const pairs = [...from].map((character, at) => [character, targets[at] ?? ""] as const);
      // The first mention of a character counts.
      return new Map(pairs.reverse());
    }),
  );
  return (str: Slice, from: Slice, to: Slice) => {
    const dictionary = dictionaryOf(from)(to);
    let translated = "";
    for (const character of str.toString()) translated += dictionary.get(character) ?? character;
    return output.text(translated);
  };
}

function levenshtein(a: Slice, b: Slice): number {
  const [rows, columns] = [[...a.toString()], [...b.toString()]];
  const costs = Array.from({ length: columns.length + 1 }, (_, column) => column);
  for (let row = 0; row < rows.length; row++) {
    let diagonal = costs[0]++;
    for (let column = 0; column < columns.length; column++) {
      const replaced = diagonal + (rows[row] === columns[column] ? 0 : 1);
      diagonal = costs[column + 1];
      costs[column + 1] = Math.min(replaced, diagonal + 1, costs[column] + 1);
    }
  }
  return costs[columns.length];
}

const STRINGS = arrayOf(STRING);

export const stringBuilders: Family = {
  upper: caseChanger("a", (str) => str.toUpperCase()),
  ucase: synonym("upper", "str"),
  lower: caseChanger("A", (str) => str.toLowerCase()),
  lcase: synonym("lower", "str"),
  initcap: {
    usage: "str",
    resolve: typed([STRING], STRING),
    kernel: withOutput(
      (output) => (str: Slice) =>
        output.text(
          str
            .toString()
            .toLowerCase()
            .replace(/(?<=^| )\S/gu, capitalize),
        ),
    ),
  },
  concat: {
    usage: "values...",
    resolve(args, site) {
      if (args.some(({ type }) => isNested(type))) return resolveArrays(args, site);
      const type = args.length > 0 && args.every((part) => part.type.kind === "binary") ? BINARY : STRING;
      return callOf("concat", coerce(args, [type], site), type);
    },
    kernel: (call) => (call.type.kind === "array" ? concatArraysKernel(call) : concatKernel()),
  },
  concat_ws: {
    usage: "separator, values...",
    takesNulls: true,
    resolve(given, site) {
      const args = coerce(given, [STRING, oneOf(STRING, STRINGS)], site);
      const texts = coerce(
        args,
        args.map(({ type }) => (type.kind === "array" ? STRINGS : STRING)),
        site,
      );
      return callOf("concat_ws", texts, STRING, args[0].nullable);
    },
    kernel({ args }) {
      const joiner = new Joiner();
      const isArray = args.slice(1).map(({ type }) => type.kind === "array");
      return (separator: Slice | null, ...parts: (Slice | null)[]) => {
        if (separator === null) return null;
        for (let index = 0; index < parts.length; index++) {
          const part = parts[index];
          if (part !== null && isArray[index]) joiner.addAll(separator, part);
          else joiner.add(separator, part);
        }
        return joiner.finish();
      };
    },
  },
  array_join: {
    usage: "array, separator, nullText?",
    resolve: typed([STRINGS, STRING], STRING),
    kernel() {
      const joiner = new Joiner();
      return (array: Slice, separator: Slice, forNull?: Slice) => {
        joiner.addAll(separator, array, forNull);
        return joiner.finish();
      };
    },
  },
  lpad: padder(true),
  rpad: padder(false),
  repeat: {
    usage: "str, times",
    resolve: typed([STRING, INT], STRING),
    kernel: withOutput(
      (output) => (str: Slice, times: number) =>
        output
          .clear()
          .appendRepeated(str, str.length * Math.max(0, times))
          .finish(),
    ),
  },
  space: shorthand("length", ([length], { call }) => call("repeat", text(" "), length)),
  reverse: {
    usage: "value",
    resolve: (args, site) => typed([isNested(args[0].type) ? ARRAY : STRING], firstType)(args, site),
    kernel: (call) => (call.type.kind === "array" ? reverseArrayKernel(call) : reverseKernel()),
  },
  replace: {
    usage: "str, search, replacement?",
    resolve: typed([STRING, STRING, STRING], STRING, { defaults: [text("")] }),
    print: showing("", "", ""),
    kernel: replaceKernel,
  },
  translate: { usage: "str, from, to", resolve: typed([STRING], STRING), kernel: withOutput(translateKernel) },
  overlay: {
    ...shorthand("str, replacement, position, length?", (args, site) => {
      const [str, replacement, position, length = int(-1)] = coerce(args, [STRING, STRING, INT], site);
      const { call } = site;
      const skipped = call("if", call("<", length, int(0)), call("length", replacement), length);
      const before = call("substring", str, int(1), call("-", position, int(1)));
      return call("concat", before, replacement, call("substring", str, call("+", position, skipped)));
    }),
    print: showing("", "", "", "-1"),
  },
  levenshtein: { usage: "a, b", resolve: typed([STRING], INT), kernel: () => levenshtein },
};
