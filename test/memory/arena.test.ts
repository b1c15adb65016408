import fc from "fast-check";
import { expect, test } from "vitest";
import { Arena, emptyChain } from "#engine/memory/storage/arena.js";

const MiB = 2 ** 20;
const monitor = { locked: (work) => work() };

test("blocks and loans never share a byte, whichever thread takes them", () => {
  const step = fc.record({
    thread: fc.nat(1),
    does: fc.constantFrom("start", "append", "append", "free", "borrow", "repay"),
    which: fc.nat(),
    length: fc.integer({ min: 1, max: 2 * MiB }),
  });
  let loansMade = 0;
  const keepsContents = fc.property(fc.array(step, { minLength: 40, maxLength: 60 }), (steps) => {
    const buffers = Arena.allocate(256 * MiB);
    const threads = [new Arena(buffers, monitor), new Arena(buffers, monitor)];
    const [blocks, loans] = [[], []];
    const isAll = (bytes, mark) => Buffer.alloc(bytes.length, mark).equals(bytes);
    for (const [mark, { thread, does, which, length }] of steps.entries()) {
      const arena = threads[thread];
      const block = blocks[which % blocks.length];
      if (does === "start") blocks.push({ chain: emptyChain(), mark });
      if (does === "append" && block) expect(arena.append(block.chain, Buffer.alloc(length, block.mark))).toBe(true);
      if (does === "free" && block) arena.free(blocks.splice(blocks.indexOf(block), 1)[0].chain);
      if (does === "repay") loans.pop()?.loan.repay();
      const loan = does === "borrow" ? arena.lend(MiB) : undefined;
      if (!loan) continue;
      loan.bytes.u8.fill(mark);
      loans.push({ loan, mark });
      loansMade++;
    }
    for (const { loan, mark } of loans) expect(isAll(loan.bytes.u8, mark)).toBe(true);
    for (const { chain, mark } of blocks) {
      const contents = Buffer.alloc(chain.length);
      threads[0].source("block", chain).read(contents, 0);
      expect(isAll(contents, mark)).toBe(true);
    }
  });
  fc.assert(keepsContents, { seed: 5, numRuns: 40 });
  expect(loansMade).toBeGreaterThan(10);
});
