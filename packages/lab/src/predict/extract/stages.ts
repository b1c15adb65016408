/** Describes each stage of a run as operators, and the rows that passed them. */
import { sum } from "../../../../engine/src/core/common/units.js";
import type { Settings } from "../../../../engine/src/core/config/settings.js";
import { StorageLevel, type StorageLevelName } from "../../../../engine/src/core/plan/storage-level.js";
import { sortShape } from "../../../../engine/src/memory/budgets/shapes.js";
import { largest } from "../../model/figures.js";
import { inputsOf, isCacheScan, joinStrategy, metricOf, nodesOf, operatorsLabel } from "../../model/plans.js";
import { isShuffleRead, regroupingOf } from "../../model/regrouping.js";
import type { PlanNode, Query, Run, Stage } from "../../model/run.js";
import { settingsIn } from "../../model/settings.js";
import { condensed, taskCount, totalRows } from "../groups.js";
import { type CachedData, estimate, type Operator, type Sink, type StageLoad, type TaskGroup } from "../workload.js";
import { narrowed, usesRadix } from "./calibration.js";
import { announcedRows, countedTasks, missingTasks, type Placed } from "./counts.js";
import { type Fragment, ran, unwrapped, writes } from "./fragments.js";
import type { RowSizes } from "./rows.js";
import { spreadOf } from "./spread.js";
import { broadcastOf, shuffleOf, stepOf } from "./steps.js";

const WRITES = /^(Execute |Overwrite|Append|Write)/;

/** One stage to describe. It has no attempts if a failure kept it from starting. */
export interface Subject {
  readonly query: Query;
  readonly fragment: Fragment;
  readonly attempts: readonly Stage[];
}

/** Where a scan does not report its files, what the stage read stands for them, as one file. */
function withFiles(one: Placed, placed: readonly Placed[], stage: Stage | undefined): Placed {
  const { node, step } = one;
  const isOnlyInput = placed.every((other) => other === one || other.inputs.length > 0);
  const bytes = stage?.status === "succeeded" ? stage.totals.inputBytes : 0;
  if (step.kind !== "source" || step.files || !node.text.startsWith("FileScan") || !isOnlyInput || !bytes) return one;
  return { ...one, step: { ...step, files: { count: 1, bytes } } };
}

/** Reads stages in the order that they ran, for a later one depends on what an earlier one cached and wrote. */
export class StageReader {
  readonly datasets = new Map<number, CachedData>();
  readonly assumptions = new Set<string>();
  /** The rows of each shuffle, by its id. */
  private readonly written = new Map<number, number>();
  private operators = 0;

  constructor(
    private readonly run: Run,
    private readonly sizes: RowSizes,
    private readonly pageSize: number,
  ) {}

  read(subject: Subject): StageLoad {
    const { query, attempts } = subject;
    const settings = settingsIn(this.run, query);
    const placed = this.place(subject, settings);
    const label = operatorsLabel(placed.flatMap(({ node, step }) => (step.kind === "shuffle" ? [] : [node])));
    const all = this.tasksOf(subject, placed, label);
    const { spread, tasks: marked = all } = this.spreadOf(subject, placed, all) ?? {};
    const tasks = condensed(marked);
    const operators = placed.map(({ node, step, inputs }, at): Operator => {
      const facts = { id: this.operators++, name: joinStrategy(node) ?? node.name, total: totalRows(tasks, at) };
      return { ...step, ...facts, inputs, row: this.sizes.of(step.kind === "caching" ? node.children[0] : node) };
    });
    const sink = this.sinkOf(subject, settings, totalRows(tasks, placed.length - 1));
    if (sink.kind === "shuffle" && all.length > 0)
      this.written.set(sink.shuffle.id, totalRows(tasks, placed.length - 1));
    for (const operator of operators) if (operator.kind === "caching") this.noteDataset(operator);
    const total = (figure: "memorySpill" | "diskSpill" | "resultBytes"): number =>
      sum(attempts.map(({ totals }) => totals[figure]));
    const [first] = attempts;
    const reported = (bytes: number): number | null => bytes || (attempts.at(-1)?.status === "succeeded" ? 0 : null);
    return {
      stageId: first?.id ?? null,
      queryId: query.id,
      label: [label, ...(sink.kind === "shuffle" ? ["Exchange"] : [])].filter(Boolean).join(" → ") || "Read",
      start: first?.start ?? query.end ?? this.run.latest,
      settings: query.settings,
      operators: operators.map((operator, at) => this.calibrated(operator, placed[at], subject, all, settings)),
      sink,
      tasks,
      spread,
      resultBytes: total("resultBytes") * (taskCount(tasks) / Math.max(1, sum(attempts.map((one) => one.succeeded)))),
      ...(all.length === 0 && { unknown: "none of its tasks finished, so the log does not count its input" }),
      logged: first && {
        tasks: first.taskCount,
        failed: attempts.at(-1)?.status === "failed",
        spilledMemoryBytes: reported(total("memorySpill")),
        spilledDiskBytes: reported(total("diskSpill")),
        peakExecutionBytes: reported(Math.max(...attempts.map(({ totals }) => totals.peakMemory))),
      },
    };
  }

  /** The stage's operators, inputs first. */
  private place({ query, fragment, attempts: [stage] }: Subject, settings: Settings): Placed[] {
    const placed: Placed[] = [];
    const mentioned = (stage?.datasetIds ?? []).toSorted((a, b) => a - b);
    const [fresh, known] = [false, true].map((is) => mentioned.filter((id) => this.datasets.has(id) === is));
    const add = (node: PlanNode, step: Placed["step"], inputs: number[] = []): number =>
      placed.push({ node, step, inputs }) - 1;
    const build = (scan: PlanNode): number => {
      const input = visit(scan.children[0]);
      const dataset = fresh.shift();
      return add(scan, dataset === undefined ? { kind: "pass" } : { kind: "caching", dataset }, [input]);
    };
    const visit = (wrapper: PlanNode): number => {
      const node = unwrapped(wrapper);
      if (node.name === "Exchange") return add(node, { kind: "shuffle", shuffle: shuffleOf(node, query, settings) });
      if (isCacheScan(node)) {
        if (stage && node.children.length > 0 && ran(stage, node.children[0])) return build(node);
        return add(node, { kind: "cached", dataset: (known.length > 1 ? known.pop() : known[0]) ?? -1 });
      }
      const step = stepOf(node, query, this.sizes);
      if (!step) this.assumptions.add(`${node.name} is not modelled: it is taken to hold no memory.`);
      const inputs = inputsOf(node).filter((input) => unwrapped(input).name !== "BroadcastExchange");
      return add(node, step ?? { kind: "pass" }, inputs.map(visit));
    };
    const { top, consumer } = fragment;
    if (consumer && isCacheScan(consumer)) build(consumer);
    else visit(top);
    return placed.map((one) => withFiles(one, placed, stage));
  }

  private tasksOf({ query, attempts }: Subject, placed: readonly Placed[], label: string): TaskGroup[] {
    const counted = countedTasks(placed, attempts);
    const [first] = attempts;
    const shuffle = placed.map(({ step }) => step).find((step) => step.kind === "shuffle")?.shuffle;
    const splits = Number(/splits=(\d+)/.exec(placed[0].node.text)?.[1] ?? 1);
    const missing = (first?.taskCount ?? shuffle?.partitions ?? splits) - taskCount(counted);
    if (missing <= 0 || attempts.at(-1)?.status === "succeeded") return counted;
    const totals = placed.map((one) =>
      one.step.kind === "shuffle" ? this.written.get(one.step.shuffle.id) : announcedRows(one, query),
    );
    const failures = attempts.flatMap(({ tasks }) => tasks.filter(({ status }) => status === "failed"));
    const failed = new Set(failures.map(({ partition }) => partition)).size;
    const inferred = missingTasks(placed, counted, missing, failed, totals);
    const subject = first ? `Stage ${first.id} did not finish` : `A stage (${label}) never ran`;
    if (inferred) {
      this.assumptions.add(
        counted.length > 0
          ? `${subject}. Its other tasks are taken to be like the ${taskCount(counted)} that did, and any that failed to hold the rest of its input.`
          : `${subject}. Its input is taken to be spread evenly, and its operators to keep every row.`,
      );
    }
    return [...counted, ...(inferred ?? [])];
  }

  private spreadOf(
    { query, attempts: [stage] }: Subject,
    placed: Placed[],
    tasks: TaskGroup[],
  ): ReturnType<typeof spreadOf> | undefined {
    const leaves = placed.flatMap(({ inputs }, at) => (inputs.length === 0 ? [at] : []));
    const { step } = placed[0];
    const mixes = placed.some((one) => /union|coalesce|cartesian/.test(one.step.kind));
    if (step.kind !== "shuffle" || mixes || tasks.length === 0) return undefined;
    if (leaves.some((leaf) => placed[leaf].step.kind !== "shuffle")) return undefined;
    const nodes = placed.map(({ node }) => node);
    if (nodes.some((node) => isShuffleRead(node) && node.text.endsWith(" local"))) return undefined;
    const read = stage && regroupingOf(query, nodes, stage);
    const { partitions, partitioning } = step.shuffle;
    // A range has fewer partitions than were asked for if its sample had fewer keys.
    const asked = partitioning === "range" && !read ? taskCount(tasks) : partitions;
    const made = metricOf(query, nodes[0], "number of partitions")?.total ?? asked;
    return read || taskCount(tasks) === made ? spreadOf(tasks, leaves, made, read) : undefined;
  }

  private sinkOf({ query, fragment, attempts }: Subject, settings: Settings, rows: number): Sink {
    const { consumer, top } = fragment;
    if (consumer?.name === "BroadcastExchange") return broadcastOf(consumer, query, this.sizes);
    const idle = attempts.every(({ succeeded }) => succeeded === 0);
    if (consumer?.name === "Exchange" && (idle || attempts.some((stage) => writes(stage, fragment))))
      return { kind: "shuffle", shuffle: shuffleOf(consumer, query, settings) };
    const writesFiles = nodesOf(top).some(({ name }) => WRITES.test(name));
    const returned = sum(attempts.map(({ totals }) => totals.resultBytes));
    return { kind: !consumer && !writesFiles && (idle || returned >= rows) ? "collect" : "other" };
  }

  private noteDataset({ dataset: id, total, row }: Operator & { kind: "caching" }): void {
    const dataset = this.run.datasets.find((candidate) => candidate.id === id);
    if (!dataset) return;
    const sizes = new Map(Object.values(dataset.blocks).map(({ partition, size }) => [partition, size]));
    const reader = this.run.stages.findLast(
      ({ datasetIds, taskCount }) => datasetIds.join() === `${id}` && taskCount === dataset.partitions,
    );
    const bytes = sizes.size > 0 ? (sum(sizes.values()) * dataset.partitions) / sizes.size : undefined;
    const guess = reader?.totals.inputBytes ? reader.totals.inputBytes / Math.max(1, total) : row.bytes.likely / 2;
    if (bytes === undefined)
      this.assumptions.add("The log has no block updates, so the size of its cached data is a guess.");
    this.datasets.set(id, {
      id,
      level: StorageLevel[dataset.level as StorageLevelName],
      bytesPerRow: bytes ? estimate(bytes / Math.max(1, total)) : estimate(guess, guess / 4, row.bytes.high),
      until: dataset.unpersistTime,
    });
  }

  private calibrated(
    operator: Operator,
    { node }: Placed,
    { attempts: [stage] }: Subject,
    tasks: readonly TaskGroup[],
    settings: Settings,
  ): Operator {
    if (operator.kind !== "sort" || !stage?.succeeded) return operator;
    const [input] = operator.inputs;
    const facts = {
      rows: largest(tasks, ({ rows }) => rows[input])?.rows[input] ?? 0,
      peak: metricOf(stage, node, "peak memory")?.max ?? 0,
      spilled: metricOf(stage, node, "spill size")?.max ?? 0,
    };
    const { maxRecords, maxBytes } = sortShape(settings);
    // A threshold spills pages that are not full, which say nothing of the rows.
    const wasForced = facts.rows > maxRecords || facts.peak >= maxBytes;
    if (facts.rows === 0 || facts.peak === 0 || wasForced || stage.status !== "succeeded") return operator;
    const radix = usesRadix(operator.radix, facts, this.pageSize, settings);
    const bytes = narrowed(operator.row.bytes, radix, facts, this.pageSize, settings);
    const { memorySpill, diskSpill } = stage.totals;
    const measured = (bytes.likely * diskSpill) / memorySpill;
    const spilledRow = facts.spilled > 0 ? estimate(measured, 0.7 * measured, 1.5 * measured) : undefined;
    return { ...operator, radix, spilledRow, row: { ...operator.row, bytes } };
  }
}
