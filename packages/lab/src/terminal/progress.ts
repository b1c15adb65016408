import { counted, formatBytes, formatCount, formatDuration, shorten } from "../format.js";
import { stageLabel } from "../model/plans.js";
import type { Run, Stage } from "../model/run.js";
import { plain } from "./text.js";

const BAR_WIDTH = 24;

/** Shows a run's stages on stderr: a bar on a terminal, and elsewhere a line for each stage that has ended. */
export class Progress {
  private readonly reported = new WeakSet<Stage>();
  private barShown = false;
  private midLine = false;

  constructor(private readonly title: string) {}

  show(run: Run): void {
    if (process.stderr.isTTY) this.drawBar(run);
    else this.listEnded(run);
  }

  /** Writes the application's own output, which must not land on the bar. */
  passOn(stream: NodeJS.WriteStream, output: Buffer): void {
    this.clear();
    this.midLine = output.at(-1) !== 10;
    stream.write(output);
  }

  clear(): void {
    if (this.barShown) process.stderr.write("\r\x1b[K");
    this.barShown = false;
  }

  private drawBar(run: Run): void {
    this.clear();
    const stage = run.stages.find(({ status }) => status === "running");
    if (!stage || this.midLine) return;
    const filled = Math.round(BAR_WIDTH * Math.min(1, stage.succeeded / (stage.taskCount || 1)));
    const bar = "█".repeat(filled) + "░".repeat(BAR_WIDTH - filled);
    const count = `${formatCount(stage.succeeded)}/${formatCount(stage.taskCount)}`;
    // The label is last, since it is what a narrow terminal can best do without.
    const line = `${this.title}  stage ${stage.id} ${bar} ${count}${spillNote(stage)}  ${stageLabel(run, stage)}`;
    process.stderr.write(shorten(plain(line), (process.stderr.columns || 80) - 1));
    this.barShown = true;
  }

  private listEnded(run: Run): void {
    for (const stage of run.stages) {
      if (stage.start === undefined || stage.end === undefined || this.reported.has(stage)) continue;
      this.reported.add(stage);
      const time = `${stage.status === "failed" ? "failed after " : ""}${formatDuration(stage.end - stage.start)}`;
      const facts = `${counted(stage.taskCount, "task")}, ${time}${spillNote(stage)}`;
      process.stderr.write(`${plain(`[${this.title}] stage ${stage.id} (${stageLabel(run, stage)}): ${facts}`)}\n`);
    }
  }
}

function spillNote({ totals }: Stage): string {
  return totals.memorySpill > 0 ? `, spilled ${formatBytes(totals.memorySpill)}` : "";
}
