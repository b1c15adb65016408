/** Runs one workload on every contestant in turn, as tinybench cases, and checks each answer against our first. */
import { rmSync } from "node:fs";
import { Bench } from "tinybench";
import { firstLine } from "../../packages/lab/src/format.js";
import { difference } from "./answers.js";
import { type Requests, tablesOf } from "./data.js";
import { type EngineName, Remote, type Reply } from "./remote.js";
import type { Measurement } from "./results.js";
import type { Answer, Load, Run, Setup, Suite, Workload } from "./workload.js";

export interface Contestant {
  readonly label: string;
  readonly engine: EngineName;
  readonly threads: number;
  readonly throughApi?: boolean;
}

export interface Turns {
  readonly warmUps: number;
  readonly samples: number;
}

export type Outcome = Omit<Measurement, "table"> & { readonly answer?: Answer };

export interface Rules {
  /** Every run has a new process, and is timed from its start, with the loading of its tables. */
  readonly cold: boolean;
  readonly memory: string;
  readonly limitSeconds: number;
  readonly scratch: string;
}

/** A quick workload is repeated for this long in each turn, and the turn's sample is the median. */
const TURN_MS = 100;

function takesPart({ engine, throughApi }: Contestant, { api, arquero, without }: Workload): boolean {
  if (engine === "Spillway") return !throughApi || api !== undefined;
  return engine === "Arquero" ? arquero !== undefined : !without?.includes(engine);
}

export class Race {
  /** By engine and threads, so that SQL and the API share a process. */
  private readonly remotes = new Map<string, { remote: Remote; setup: string }>();

  constructor(
    private readonly contestants: readonly Contestant[],
    private readonly requests: Requests,
    private readonly rules: Rules,
  ) {}

  async measure(suite: Suite, workload: Workload, rows: number, turns: Turns): Promise<Outcome> {
    const run = await this.requests.run(suite, workload, rows);
    const bench = new Bench({ time: TURN_MS, iterations: 1, warmup: false, throws: true });
    const samples: Record<string, number[]> = {};
    const failures: Record<string, string> = {};
    let expected: Answer | undefined;

    for (const contestant of this.contestants.filter((each) => takesPart(each, workload))) {
      const loads: Load[] = [];
      for (const table of tablesOf(suite, workload))
        loads.push(await this.requests.load(table, rows, contestant.engine));
      samples[contestant.label] = [];
      bench.add(contestant.label, async () => {
        const { ms, answer } = await this.runOnce(contestant, suite, loads, run);
        if (contestant.engine === "Spillway") expected ??= answer;
        const wrong = expected && difference(answer, expected);
        if (wrong) throw new Error(`a different answer: ${wrong}`);
        return { overriddenDuration: ms };
      });
    }

    for (let turn = -turns.warmUps; turn < turns.samples; turn++) {
      for (const task of bench.tasks.filter(({ name }) => !failures[name])) {
        try {
          task.reset();
          const { result } = await task.run();
          if (turn >= 0 && result.state === "completed") samples[task.name].push(result.latency.p50);
        } catch (error) {
          failures[task.name] = firstLine((error as Error).message);
          samples[task.name] = [];
        }
      }
    }
    return { name: workload.name, samples, failures, answer: expected };
  }

  async stop(): Promise<void> {
    await Promise.allSettled([...this.remotes.values()].map(({ remote }) => remote.stop()));
    this.remotes.clear();
  }

  private async runOnce(contestant: Contestant, suite: Suite, loads: readonly Load[], run: Run): Promise<Reply> {
    if (this.rules.cold) await this.stop();
    const start = performance.now();
    const remote = await this.remoteFor(contestant, suite);
    for (const load of loads) {
      if (remote.loaded.get(load.name) !== load.sql) await remote.ask({ load });
      remote.loaded.set(load.name, load.sql);
    }
    try {
      const reply = await remote.ask({ run: { ...run, throughApi: contestant.throughApi === true } });
      return this.rules.cold ? { ...reply, ms: performance.now() - start } : reply;
    } finally {
      rmSync(run.output, { recursive: true, force: true });
    }
  }

  /** A process lasts, and stays warm, until a suite needs other settings. */
  private async remoteFor({ engine, threads }: Contestant, suite: Suite): Promise<Remote> {
    const { memory = this.rules.memory, settings = {} } = suite;
    const setup: Setup = { threads, memory, settings, scratch: this.rules.scratch };
    const key = `${engine} ${threads}`;
    const running = this.remotes.get(key);
    if (running?.remote.isAlive) {
      if (running.setup === JSON.stringify(setup)) return running.remote;
      await running.remote.stop();
    }
    const remote = new Remote(engine, setup, this.rules.limitSeconds);
    this.remotes.set(key, { remote, setup: JSON.stringify(setup) });
    return remote;
  }
}
