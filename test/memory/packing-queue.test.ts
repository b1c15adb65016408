import { once } from "node:events";
import { Worker } from "node:worker_threads";
import fc from "fast-check";
import { expect, test } from "vitest";
import { encodeFrame } from "#engine/memory/storage/block-format.js";
import { PackingQueue } from "#engine/memory/storage/packing-queue.js";

const BUILT = new URL("../../dist/packages/engine/src/memory/storage/packing-queue.js", import.meta.url).href;

/** Resolves once the thread is about to help. Its `exit` says that it has stopped. */
async function helper(buffer, slot) {
  const thread = new Worker(
    `const { parentPort, workerData: [url, buffer, slot] } = require("node:worker_threads");
    import(url).then(({ PackingQueue }) => { parentPort.postMessage(0); new PackingQueue(buffer).help(slot); });`,
    { eval: true, workerData: [BUILT, buffer, slot] },
  );
  const exited = once(thread, "exit");
  await once(thread, "message");
  return { exited };
}

/** Contents that compress and contents that do not, some too large for a cell. */
const contents = fc
  .sample(fc.tuple(fc.oneof(fc.integer({ min: 1, max: 70_000 }), fc.constant(2 ** 16)), fc.nat(30)), {
    seed: 3,
    numRuns: 600,
  })
  .map(([length, shift], frame) =>
    new Uint8Array(length).map((_, at) => Math.imul(at * at + frame, 0x9e3779b1) >>> shift),
  );

test("a run has the same frames however helpers come and go", async () => {
  const buffer = PackingQueue.allocate(3);
  const queue = new PackingQueue(buffer);
  const frames = [];
  const add = (from, to) => {
    for (const raw of contents.slice(from, to)) queue.add(raw, (frame) => frames.push(frame));
  };
  expect(queue.claim()).toBe(true);
  expect(new PackingQueue(buffer).claim()).toBe(false);
  add(0, 50);
  const [first, second] = [await helper(buffer, 1), await helper(buffer, 2)];
  add(50, 400);
  queue.setRecalled(1, true);
  await first.exited;
  add(400, 550);
  queue.setRecalled(2, true);
  add(550, 600);
  await second.exited;
  queue.drain((frame) => frames.push(frame));
  expect(Buffer.concat(frames).equals(Buffer.concat(contents.map((raw) => encodeFrame(raw, true))))).toBe(true);
});

test("a task that fails leaves none of its frames to the next, and frees its helper", async () => {
  const buffer = PackingQueue.allocate(2);
  const [failing, next] = [new PackingQueue(buffer), new PackingQueue(buffer)];
  failing.claim();
  const { exited } = await helper(buffer, 1);
  for (const raw of contents.slice(0, 100)) failing.add(raw.subarray(0, 9000), () => {});
  failing.release();
  await exited;
  const frames = [];
  expect(next.claim()).toBe(true);
  next.add(contents[0], (frame) => frames.push(frame));
  next.drain((frame) => frames.push(frame));
  expect(frames).toEqual([encodeFrame(contents[0], true)]);
});
