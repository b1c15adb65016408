/**
 * At the top of every turn of a loop V8 checks for an interrupt, and then loads each typed array's address and length
 * again. That is half of the work of a short loop. Several turns written out in one share it, so the build writes out
 * the loops that are marked, and the source stays plain.
 */
import type { Plugin } from "rolldown";
import { type ESTree, parseSync, Visitor } from "rolldown/utils";

const MARK = "/* unroll */";
const TURNS = 4;
/** Its counters are 32-bit integers. Saying so spares each step a check for overflow. */
const STEP = /\b(\w+)(?:\+\+| \+= (\w+))(?=,|$)/g;

/** A marked loop may hold no other marked loop, and no closure, since its turns would share one counter. */
export function unroll(code: string): string {
  const text = (node: ESTree.Span | null): string => code.slice(node?.start, node?.end);
  let [unrolled, done, lastClosure] = ["", 0, -1];
  new Visitor({
    ArrowFunctionExpression({ start }) {
      lastClosure = start;
    },
    "ForStatement:exit"(loop) {
      const { start, test, update, body } = loop;
      if (!code.slice(0, start).trimEnd().endsWith(MARK)) return;
      if (!test || !update || Math.max(done, lastClosure) > start) throw new Error(`Cannot unroll ${text(loop)}`);
      const turns = Array(TURNS).fill(text(body));
      const step = text(update).replace(STEP, (_, name, size = 1) => `${name} = (${name} + ${size}) | 0`);
      unrolled += `${code.slice(done, update.start)}${step}) { ${turns.join(`\n${step}; if (!(${text(test)})) break;\n`)} }`;
      done = body.end;
    },
  }).visit(parseSync("module.js", code).program);
  return unrolled + code.slice(done);
}

export const unrollLoops: Plugin = {
  name: "unroll-loops",
  transform: (code) => (code.includes(MARK) ? unroll(code) : null),
};
