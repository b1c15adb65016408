/** The process of one engine. Arguments: its name and its setup. Each line of JSON in gets a line of JSON out. */
import { createInterface } from "node:readline";
import { plainValue } from "../answers.js";
import type { Reply, Request } from "../remote.js";
import type { Engine } from "../workload.js";

const [name, setup] = process.argv.slice(2);
const engine: Engine = await (await import(`./${name.toLowerCase()}.js`)).start(JSON.parse(setup));

async function serve(request: Request): Promise<Partial<Reply>> {
  if ("load" in request) return engine.load(request.load).then(() => ({}));
  const start = performance.now();
  const answer = await engine.run(request.run);
  const ms = performance.now() - start;
  return { ms, answer: (await answer()).map((row) => row.map(plainValue)) };
}

for await (const line of createInterface(process.stdin)) {
  const reply = await serve(JSON.parse(line)).catch((error: Error) => ({ error: error.message }));
  console.log(JSON.stringify(reply));
}
process.exit();
