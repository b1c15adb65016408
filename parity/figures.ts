/** Reduces an event log, Spark's or ours, to what is compared. It shares no code with the lab, which is under test. */
import { readFileSync } from "node:fs";

export interface Figures {
  shuffleRecords: number;
  shuffleBytes: number;
  largestTaskRecords: number;
  spilledMemoryBytes: number;
  spilledDiskBytes: number;
  peakExecutionBytes: number;
  cachedMemoryBlocks: number;
  cachedMemoryBytes: number;
  cachedDiskBytes: number;
}

export interface Measured {
  /** The last plan's operators that hold memory or move rows, sorted. */
  readonly plan: readonly string[];
  /** How many tasks succeeded in each stage, sorted. */
  readonly stageTasks: readonly number[];
  readonly figures: Figures;
}

interface PlanNode {
  readonly simpleString: string;
  readonly children: readonly PlanNode[];
}

interface BlockInfo {
  readonly "Storage Level": Record<string, boolean>;
  readonly "Memory Size": number;
  readonly "Disk Size": number;
}

const OPERATORS = [
  "Exchange \\w+",
  "AQEShuffleRead( [a-z]+)+",
  "(SortMerge|ShuffledHash)Join(\\(skew=true\\))?",
  "Broadcast(Hash|NestedLoop)Join|CartesianProduct",
  "(Hash|ObjectHash|Sort)Aggregate",
  "(Sort|Window)\\b|TakeOrderedAndProject",
];
const OPERATOR = new RegExp(`^(${OPERATORS.join("|")})`);

function operatorsIn({ simpleString, children }: PlanNode): string[] {
  return [OPERATOR.exec(simpleString)?.[0] ?? [], ...children.map(operatorsIn)].flat();
}

export function measure(eventLog: string): Measured {
  const figures: Figures = {
    shuffleRecords: 0,
    shuffleBytes: 0,
    largestTaskRecords: 0,
    spilledMemoryBytes: 0,
    spilledDiskBytes: 0,
    peakExecutionBytes: 0,
    cachedMemoryBlocks: 0,
    cachedMemoryBytes: 0,
    cachedDiskBytes: 0,
  };
  const tasksByStage = new Map<number, number>();
  const blocks = new Map<string, BlockInfo>();
  let plan: string[] = [];
  for (const line of readFileSync(eventLog, "utf8").trim().split("\n")) {
    const event = JSON.parse(line);
    const { "Block Updated Info": block, "Task Metrics": task, "Stage ID": stage } = event;
    if (event.sparkPlanInfo) plan = operatorsIn(event.sparkPlanInfo).sort();
    if (block?.["Block ID"].startsWith("rdd_")) blocks.set(block["Block ID"], block);
    if (event["Task End Reason"]?.Reason !== "Success") continue;
    tasksByStage.set(stage, (tasksByStage.get(stage) ?? 0) + 1);
    const { "Shuffle Write Metrics": written, "Shuffle Read Metrics": read } = task;
    figures.shuffleRecords += written["Shuffle Records Written"];
    figures.shuffleBytes += written["Shuffle Bytes Written"];
    figures.largestTaskRecords = Math.max(figures.largestTaskRecords, read["Total Records Read"]);
    figures.spilledMemoryBytes += task["Memory Bytes Spilled"];
    figures.spilledDiskBytes += task["Disk Bytes Spilled"];
    figures.peakExecutionBytes = Math.max(figures.peakExecutionBytes, task["Peak Execution Memory"]);
  }
  // The update for an evicted block repeats its old size, so the level decides what counts.
  for (const { "Storage Level": level, ...sizes } of blocks.values()) {
    if (level["Use Disk"]) figures.cachedDiskBytes += sizes["Disk Size"];
    if (!level["Use Memory"]) continue;
    figures.cachedMemoryBlocks++;
    figures.cachedMemoryBytes += sizes["Memory Size"];
  }
  return { plan, stageTasks: [...tasksByStage.values()].sort((a, b) => a - b), figures };
}
