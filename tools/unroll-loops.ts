/**
 * At the top of every turn of a loop V8 checks for an interrupt, and then loads each typed array's address and length
 * again. That is half of the work of a short loop. Several turns written out in one share it, so the build writes them
 * out, and the source stays plain.
 */
import type { Plugin } from "rolldown";
import { type ESTree, Visitor } from "rolldown/utils";

const TURNS = 4;
const MAX_BODY_CHARACTERS = 420;
/** How the source ends a loop over rows. A loop within one value stays small, so that its function can be inlined. */
const OVER_ROWS = /^row |< (count|to)\b/;
/** Calls that V8 compiles to instructions. Any other would cost more than the check, or use up the room for inlining. */
const INTRINSIC = /^(Math\.\w+|Number|\w+\.[gs]et(Int|Uint|Float)\d+)$/;

/** The innermost loops over rows that only index and calculate, in the order of the text. */
function shortLoops(program: ESTree.Program, code: string): ESTree.ForStatement[] {
  const loops: ESTree.ForStatement[] = [];
  let lastObstacle = -1;
  const obstacle = ({ start }: ESTree.Span): void => {
    lastObstacle = Math.max(lastObstacle, start);
  };
  new Visitor({
    CallExpression: (call) => INTRINSIC.test(code.slice(call.callee.start, call.callee.end)) || obstacle(call),
    NewExpression: obstacle,
    ArrowFunctionExpression: obstacle,
    YieldExpression: obstacle,
    ContinueStatement: obstacle,
    WhileStatement: obstacle,
    DoWhileStatement: obstacle,
    ForOfStatement: obstacle,
    "ForStatement:exit"(loop) {
      const { test, update, body } = loop;
      const isShort = body.end - body.start <= MAX_BODY_CHARACTERS;
      if (test && update && isShort && lastObstacle < test.start && OVER_ROWS.test(code.slice(test.start, test.end)))
        loops.push(loop);
      obstacle(loop);
    },
  }).visit(program);
  return loops;
}

export const unrollLoops: Plugin = {
  name: "unroll-loops",
  renderChunk(code) {
    const text = (node: ESTree.Span | null): string => code.slice(node?.start, node?.end);
    let [unrolled, done] = ["", 0];
    for (const { test, update, body } of shortLoops(this.parse(code), code)) {
      const turns = Array(TURNS).fill(text(body));
      unrolled += `${code.slice(done, body.start)}{ ${turns.join(`\n${text(update)}; if (!(${text(test)})) break;\n`)} }`;
      done = body.end;
    }
    return unrolled + code.slice(done);
  },
};
