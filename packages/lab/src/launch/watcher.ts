import { existsSync } from "node:fs";
import { LogReader } from "../log/reader.js";
import { Progress } from "../terminal/progress.js";
import type { Finished } from "./application.js";

const POLL_MS = 100;

/** Follows the event logs of a running application, and shows its progress. */
export class Watcher {
  readonly progress: Progress;
  private readonly readers: LogReader[] = [];
  private readonly timer = setInterval(() => this.catchUp(), POLL_MS).unref();

  constructor(
    title: string,
    private readonly visible: boolean,
  ) {
    this.progress = new Progress(title);
  }

  follow(path: string): void {
    this.readers.push(new LogReader(path));
  }

  finish(): Finished["logs"] {
    clearInterval(this.timer);
    this.catchUp();
    this.progress.clear();
    return this.readers.map(({ path, run }) => ({ path, run }));
  }

  private catchUp(): void {
    for (const reader of this.readers) {
      // A program may delete its own log.
      if (reader.run.ended || !existsSync(reader.path)) continue;
      reader.read();
      if (this.visible) this.progress.show(reader.run);
    }
  }
}
