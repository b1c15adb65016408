/**
 * Reads JSON objects. Nearly every file repeats one order of keys, so the scanner learns that order and generates a
 * function that expects it, comparing keys as four-byte words. Wherever an object departs from it, the general loop
 * takes over from that point, so any valid JSON reads right and nothing is parsed twice.
 */
import { LRUCache } from "lru-cache";
import { CLOSE_BRACE } from "../text/ascii.js";
import type { TextWindow } from "../text/window.js";
import { skipColon, skipComma, skipKey, skipSpaces, skipValue, stringAt } from "./tokens.js";

/** Reads the value at `at` into row `row` of `target`, and returns its end. */
export type ValueReader<Target> = (text: TextWindow, at: number, target: Target, row: number) => number;

export interface Member<Target> {
  readonly read: ValueReader<Target>;
  readonly target: Target;
}

export interface Members<Target> {
  /** The members that must be told when an object lacks them. */
  readonly required: readonly string[];
  /** Undefined for a key whose value is skipped. */
  find(key: string, at: number): Member<Target> | undefined;
  /** Tells a member that the object lacks it. The member may still be read afterwards. */
  absent(target: Target, row: number): void;
  /** Undoes `absent`. */
  present(target: Target, row: number): void;
}

/** `at` is on a key or on the closing brace. */
type Scan = (text: TextWindow, at: number, row: number) => number;

/** V8 does not optimize a function much longer than this many keys give, so a longer order is a chain of them. */
const KEYS_PER_FUNCTION = 48;
/** Beyond this many keys that nothing requires, they are probably data and will not come again. */
const MAX_OPTIONAL_KEYS = 1000;
/** After this many misses, the order is revised only each time their number has doubled. */
const EAGER_REVISIONS = 16;

const factories = new LRUCache<string, (...bindings: unknown[]) => Scan>({ max: 256 });

export class ObjectScanner<Target> {
  private readonly members: Members<Target>;
  private readonly depth: number;
  private order: readonly string[] = [];
  private scan: Scan;
  private objectStart = 0;
  private misses = 0;

  constructor(members: Members<Target>, depth: number) {
    this.members = members;
    this.depth = depth;
    const required = members.required.map((key) => members.find(key, 0) as Member<Target>);
    this.scan = (text, at, row) => {
      for (const { target } of required) members.absent(target, row);
      return this.readAnyOrder(text, at, row);
    };
  }

  /** `at` is on the opening brace. */
  read(text: TextWindow, at: number, row: number): number {
    this.objectStart = at;
    return this.scan(text, skipSpaces(text.bytes.u8, at + 1), row);
  }

  private readAnyOrder(text: TextWindow, at: number, row: number): number {
    const { members, depth } = this;
    const end = forEachMember(text, at, (key, value) => {
      const member = members.find(key, value);
      if (!member) return skipValue(text, value, depth + 1);
      members.present(member.target, row);
      return member.read(text, value, member.target, row);
    });
    this.misses++;
    if (this.misses <= EAGER_REVISIONS || (this.misses & (this.misses - 1)) === 0) this.revise(text);
    return end;
  }

  /** Adopts the order of the object just read. Keys that it lacks stay behind the key that they followed. */
  private revise(text: TextWindow): void {
    const seen = new Set<string>();
    forEachMember(text, skipSpaces(text.bytes.u8, this.objectStart + 1), (key, value) => {
      seen.add(key);
      return skipValue(text, value, 0);
    });
    const followers = new Map<string | undefined, string[]>([undefined, ...seen].map((key) => [key, []]));
    let leader: string | undefined;
    for (const key of new Set([...this.order, ...this.members.required])) {
      if (seen.has(key)) leader = key;
      else followers.get(leader)?.push(key);
    }
    const order = [...followers].flatMap(([key, after]) => (key === undefined ? after : [key, ...after]));
    if (order.length > this.members.required.length + MAX_OPTIONAL_KEYS) return;
    if (order.length === this.order.length && order.every((key, index) => key === this.order[index])) return;
    this.order = order;
    let scan: Scan = (window, at, row) =>
      window.bytes.u8[at] === CLOSE_BRACE ? at + 1 : this.readAnyOrder(window, at, row);
    for (let end = order.length; end > 0; end -= KEYS_PER_FUNCTION) {
      scan = this.generate(order.slice(Math.max(0, end - KEYS_PER_FUNCTION), end), scan);
    }
    this.scan = scan;
  }

  /** Keys are bound to the function as numbers. Its source depends only on their lengths and their readers. */
  private generate(keys: readonly string[], rest: Scan): Scan {
    const bindings = new Map<string, unknown>(Object.entries({ rest, skipSpaces, skipValue, skipComma }));
    const bind = (prefix: string, value: unknown): string => {
      const name = `${prefix}_${bindings.size}`;
      bindings.set(name, value);
      return name;
    };
    const absent = bind(this.members.absent.name, this.members.absent);
    const steps = keys.map((key) => {
      const pattern = Buffer.from(`${JSON.stringify(key)}:`);
      const tests = wordOffsets(pattern.length).map((offset) =>
        pattern.length < 4
          ? `view.getInt32(at, true) << 8 === ${bind("key", pattern.readIntLE(0, 3) << 8)}`
          : `view.getInt32(at + ${offset}, true) === ${bind("key", pattern.readInt32LE(offset))}`,
      );
      const member = this.members.find(key, 0);
      const target = member && bind("target", member.target);
      const read = member
        ? `${bind(member.read.name, member.read)}(text, at, ${target}, row)`
        : `skipValue(text, at, ${this.depth + 1})`;
      return `if (${tests.join(" && ")}) {
        at += ${pattern.length};
        if (u8[at] <= 32) at = skipSpaces(u8, at);
        at = ${read};
        if (u8[at] === 44 && u8[at + 1] === 34) at++;
        else if (u8[at] !== 125) at = skipComma(text, at, 125);
      }${member ? ` else ${absent}(${target}, row);` : ""}`;
    });
    const source = `return function scanKnownOrder(text, at, row) {
      const { u8, view } = text.bytes;
      ${steps.join("\n")}
      return rest(text, at, row);
    }`;
    const factory = factories.get(source) ?? (new Function(...bindings.keys(), source) as () => Scan);
    factories.set(source, factory);
    return (factory as (...values: unknown[]) => Scan)(...bindings.values());
  }
}

/** `at` is on the first key or the closing brace. `visit` returns the end of the value that it is given. */
export function forEachMember(text: TextWindow, at: number, visit: (key: string, value: number) => number): number {
  let next = at;
  while (text.bytes.u8[next] !== CLOSE_BRACE) {
    const keyEnd = skipKey(text, next);
    next = skipComma(text, visit(stringAt(text, next, keyEnd), skipColon(text, keyEnd)), CLOSE_BRACE);
  }
  return next + 1;
}

/** Where words must start to cover `length` bytes. The last one may overlap the one before. */
function wordOffsets(length: number): number[] {
  return Array.from({ length: Math.ceil(length / 4) }, (_, word) => Math.min(4 * word, length - 4));
}
