/** Decides how the rows of each source and the groups of each aggregate grow with the input. */
import { sum } from "../../../../engine/src/core/common/units.js";
import { UsageError } from "../../errors.js";
import { formatCount } from "../../format.js";
import { maxOf } from "../../model/figures.js";
import { taskCount } from "../groups.js";
import { possibleKeys, SATURATED } from "../keys.js";
import { estimate, type Grouping, type Operator, type StageLoad, type Workload } from "../workload.js";

/** A source with less than this share of the largest one's rows is taken for a table of reference data. */
const SMALL_SOURCE = 0.01;

type Aggregate = Operator & Grouping;

function isAggregate(operator: Operator): operator is Aggregate {
  return "keyGrowth" in operator;
}

function rewritten(
  stages: readonly StageLoad[],
  change: (operator: Operator, stage: StageLoad) => Operator,
): StageLoad[] {
  return stages.map((stage) => ({ ...stage, operators: stage.operators.map((operator) => change(operator, stage)) }));
}

/** The nearest operator below that decides which rows a task has. */
function feeder(operator: Operator, stage: StageLoad): Operator {
  const input = stage.operators[operator.inputs[0]];
  return input.kind === "sort" || /ShuffleRead/.test(input.name) ? feeder(input, stage) : input;
}

/** An aggregate that merges what another has prepared, in its own stage or across a shuffle. */
function partialOf(final: Operator, stage: StageLoad, stages: readonly StageLoad[]): [Operator, StageLoad] | undefined {
  const below = feeder(final, stage);
  if (below.kind !== "shuffle") return undefined;
  const writer = stages.find(({ sink }) => sink.kind === "shuffle" && sink.shuffle.id === below.shuffle.id);
  const top = writer?.operators.at(-1);
  return writer && top && isAggregate(top) ? [top, writer] : undefined;
}

export function withGrowth(stages: readonly StageLoad[], assume: (sentence: string) => void): StageLoad[] {
  const sources = stages.flatMap(({ operators }) => operators.filter(({ kind }) => kind === "source"));
  const most = maxOf(sources, ({ total }) => total);
  const changes = new Map<Operator, Partial<Aggregate & { buffer: unknown }>>();
  for (const source of sources) {
    const isSmall = source.total < SMALL_SOURCE * most;
    changes.set(source, { growth: isSmall ? estimate(0, 0, 1) : estimate(1) });
    if (isSmall) assume(`${source.name}, with ${formatCount(Math.round(source.total))} rows, is taken not to grow.`);
  }
  for (const stage of stages) {
    for (const aggregate of stage.operators.filter(isAggregate)) {
      const [partial, writer = stage] = partialOf(aggregate, stage, stages) ?? [];
      const original = writer.operators[(partial ?? aggregate).inputs[0]];
      // Keys that come up in several map tasks are drawn from a set, and those that do not go with the rows.
      const recur = partial && taskCount(writer.tasks) > 1 ? aggregate.total < 0.999 * partial.total : undefined;
      const stays = recur ?? original.total >= SATURATED * aggregate.total;
      const isPlain = stays && original.total >= SATURATED ** 2 * aggregate.total;
      const keyGrowth = estimate(stays ? 0 : 1, 0, isPlain ? 0 : 1);
      const isFinal = feeder(aggregate, stage).kind === "shuffle";
      changes.set(aggregate, { keyGrowth, ...(isFinal && { original: original.id }) });
      if (partial) changes.set(partial, { ...changes.get(partial), keyGrowth, isClustered: recur === false });
      if (isFinal && aggregate.total > 0) {
        const groups = `The ${formatCount(Math.round(aggregate.total))} groups of ${aggregate.name} in stage ${stage.stageId ?? "to come"}`;
        assume(`${groups} are taken to ${stays ? "come from a fixed set of keys" : "grow with the input"}.`);
      }
    }
  }
  return rewritten(stages, (operator, stage) => {
    const changed = { ...operator, ...changes.get(operator) } as Operator;
    return changed.kind === "objectAggregate" ? withBuffer(changed, stage, stages) : changed;
  });
}

/** What a partial aggregate shuffles is its buffers, so that shuffle gives their size. */
function withBuffer(
  aggregate: Operator & { kind: "objectAggregate" },
  stage: StageLoad,
  stages: readonly StageLoad[],
): Operator {
  const input = stage.operators[aggregate.inputs[0]];
  const [partial, writer] = partialOf(aggregate, stage, stages) ?? [];
  const values = partial && writer ? writer.operators[partial.inputs[0]].total : input.total;
  const shuffled = stage.sink.kind === "shuffle" && stage.operators.at(-1)?.id === aggregate.id;
  const bytes = shuffled ? (aggregate.total * aggregate.row.bytes.likely) / input.total : undefined;
  const bytesPerRow = bytes === undefined ? input.row.bytes : estimate(bytes || 0);
  return { ...aggregate, buffer: { ...aggregate.buffer, valuesPerRow: values / input.total || 0, bytesPerRow } };
}

function inputRows({ stages }: Workload): number {
  return sum(stages.flatMap(({ operators }) => operators.map(({ kind, total }) => (kind === "source" ? total : 0))));
}

function signature({ operators, sink }: StageLoad): string {
  return [...operators.flatMap(({ name }) => (/ShuffleRead/.test(name) ? [] : [name])), sink.kind].join();
}

/** Replaces the guesses with what a second run of the same job, at another size, shows. */
export function fitted(workload: Workload, other: Workload): Workload {
  const ratio = inputRows(other) / inputRows(workload);
  if (!(Math.abs(Math.log(ratio)) > 0.1))
    throw new UsageError("The two logs read nearly the same number of rows, so they show no growth. Give one of them.");
  const twins = new Map<number, Operator>();
  const waiting = [...other.stages];
  for (const stage of workload.stages) {
    const at = waiting.findIndex((candidate) => signature(candidate) === signature(stage));
    if (at < 0) continue;
    const [mine, theirs] = [stage, waiting.splice(at, 1)[0]].map(({ operators }) =>
      operators.filter(({ name }) => !/ShuffleRead/.test(name)),
    );
    for (const [index, { id }] of mine.entries()) twins.set(id, theirs[index]);
  }
  if (twins.size === 0) throw new UsageError("The two logs have no stage in common, so they are not of the same job.");
  const power = (mine: number, theirs: number): number | undefined =>
    mine > 0 && theirs > 0 && Number.isFinite(theirs / mine) ? Math.log(theirs / mine) / Math.log(ratio) : undefined;
  const all = new Map(workload.stages.flatMap(({ operators }) => operators.map((one) => [one.id, one])));
  const keyGrowths = new Map<number, number>();
  for (const operator of all.values()) {
    const [twin, original] = [twins.get(operator.id), isAggregate(operator) ? operator.original : undefined];
    if (!twin || original === undefined) continue;
    const [rows, twinRows] = [all.get(original), twins.get(original)].map((one) => one?.total ?? 0);
    const grows = power(possibleKeys(rows, operator.total), possibleKeys(twinRows, twin.total)) ?? 1;
    keyGrowths.set(original, Math.min(1, Math.max(0, grows < 0.1 ? 0 : grows)));
  }
  const stages = rewritten(workload.stages, (operator, { operators }) => {
    if (isAggregate(operator)) {
      const grows = keyGrowths.get(operator.original ?? operators[operator.inputs[0]].id);
      return grows === undefined ? operator : { ...operator, keyGrowth: estimate(grows) };
    }
    const grows = power(operator.total, twins.get(operator.id)?.total ?? 0);
    const isFitted = grows !== undefined && /source|Join|cartesian/.test(operator.kind);
    return isFitted ? { ...operator, growth: estimate(Math.round(20 * grows) / 20) } : operator;
  });
  const unmatched = workload.stages.some(({ operators }) => !twins.has(operators.at(-1)?.id ?? -1));
  const fit = `The growth of sources, joins and groups is fitted to a second log, with ${ratio.toPrecision(3)} times the rows.`;
  const rest = unmatched ? ["Some stages have no twin in the second log.", ...workload.growthAssumptions] : [];
  return { ...workload, stages, growthAssumptions: [fit, ...rest] };
}
