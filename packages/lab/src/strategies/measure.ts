/** The method behind `compareStrategies` and `spillway sweep`: check the answers, then time the variants in turns. */
import { rmSync } from "node:fs";
import { Bench } from "tinybench";
import { largest } from "../model/figures.js";
import { type Answer, differenceOf } from "./answer.js";
import { type Figures, figuresOf, type Trial } from "./trial.js";

export interface Contender {
  readonly name: string;
  readonly settings: Readonly<Record<string, string>>;
  /** Starts from nothing each time. Only a `check` has to give the answer. */
  run(purpose: "check" | "sample"): Promise<Trial>;
}

/** A variant's time, over its samples. */
export interface Timing {
  readonly meanMs: number;
  /** Half the width of the mean's 95% confidence interval. One sample has none. */
  readonly marginMs?: number;
  readonly samples: number;
}

/** A row of the table. Its figures are those of the variant's last run. */
export interface VariantResult extends Figures {
  readonly name: string;
  readonly settings: Readonly<Record<string, string>>;
  /** Absent if it failed or was refused. */
  readonly time?: Timing;
  /** How its answer differs from the others'. */
  readonly refused?: string;
}

interface Entry {
  readonly contender: Contender;
  last: Trial;
  refused?: string;
}

/** The answer that most variants give is taken as right, and on a tie the earliest. Returns who gave it first. */
function refuseDissenters(entries: readonly Entry[]): Entry | undefined {
  const answered = entries.filter(({ last }) => last.error === undefined);
  const compare = (one: Entry, other: Entry): string | undefined =>
    differenceOf(one.last.answer as Answer, other.last.answer as Answer);
  const camps: Entry[][] = [];
  for (const entry of answered) {
    const camp = camps.find(([first]) => !compare(entry, first));
    if (camp) camp.push(entry);
    else camps.push([entry]);
  }
  const majority = largest(camps, (camp) => camp.length) ?? [];
  for (const entry of answered.filter((one) => !majority.includes(one))) {
    const names = [entry, majority[0]].map(({ contender }) => JSON.stringify(contender.name));
    entry.refused = `${names[0]} gives a different answer from ${names[1]}: ${compare(entry, majority[0])}.`;
  }
  return majority[0];
}

function replaceTrial(entry: Entry, trial: Trial): void {
  if (entry.last.eventLog) rmSync(entry.last.eventLog, { force: true });
  entry.last = trial;
}

export class Contest {
  /** `unrepeatable` says why the answers could not be compared, if they could not. */
  private constructor(
    private readonly entries: readonly Entry[],
    readonly unrepeatable?: string,
  ) {}

  /** Runs each contender once, untimed, which also warms the driver and the system's file cache. */
  static async open(contenders: readonly Contender[], checkAnswers: boolean): Promise<Contest> {
    const entries: Entry[] = [];
    for (const contender of contenders)
      entries.push({ contender, last: await contender.run(checkAnswers ? "check" : "sample") });
    const witness = checkAnswers ? refuseDissenters(entries) : undefined;
    if (!witness || !entries.some(({ refused }) => refused)) return new Contest(entries);
    // Before a variant is blamed, the answer must be seen to be repeatable.
    const { answer = null } = witness.last;
    replaceTrial(witness, await witness.contender.run("check"));
    const drift = witness.last.error === undefined ? differenceOf(witness.last.answer ?? null, answer) : undefined;
    if (drift === undefined) return new Contest(entries);
    return new Contest(
      entries.map(({ contender, last }) => ({ contender, last })),
      `${JSON.stringify(witness.contender.name)} gives another answer each time it runs: ${drift}.`,
    );
  }

  get refusals(): string[] {
    return this.entries.flatMap(({ refused }) => refused ?? []);
  }

  /** One sample of each in turn, so that a machine whose speed drifts is slow for all alike. */
  async time(samples: number): Promise<VariantResult[]> {
    const bench = new Bench({ iterations: samples, time: 0, warmup: false, concurrency: "bench", throws: true });
    let turn: Promise<unknown> = Promise.resolve();
    for (const [index, entry] of this.entries.entries()) {
      const sample = async (): Promise<{ overriddenDuration: number }> => {
        if (entry.last.error === undefined && !entry.refused) replaceTrial(entry, await entry.contender.run("sample"));
        return { overriddenDuration: entry.last.ms };
      };
      const queueSample = (): Promise<unknown> => {
        turn = turn.then(sample);
        return turn;
      };
      bench.add(String(index), queueSample, { async: true });
    }
    const tasks = await bench.run();
    return this.entries.map(({ contender: { name, settings }, last, refused }, index) => {
      const { result } = tasks[index];
      const isTimed = result.state === "completed" && last.error === undefined && !refused;
      const { mean, moe, samplesCount } = isTimed ? result.latency : { mean: 0, moe: 0, samplesCount: 0 };
      const time = { meanMs: mean, marginMs: samplesCount > 1 ? moe : undefined, samples: samplesCount };
      return { name, settings, ...figuresOf(last), time: isTimed ? time : undefined, refused };
    });
  }
}
