import { Session } from "node:inspector";
import { isMainThread } from "node:worker_threads";

/**
 * Runs a line of code in other threads, even while they are in a loop that never returns to us. A user's function may
 * be in just such a loop, and the inspector is the only way that Node has to interrupt one without ending it.
 */
export class Interrupter {
  private readonly session = new Session();
  /** By thread id. */
  private readonly channels = new Map<number, string>();
  /** By channel, what to call when it answers. */
  private readonly waiting = new Map<string, () => void>();

  constructor() {
    const { session, channels, waiting } = this;
    session.on("NodeWorker.attachedToWorker", ({ params }) => {
      channels.set(Number(/\d+/.exec(params.workerInfo.title)), params.sessionId);
    });
    for (const event of ["NodeWorker.receivedMessageFromWorker", "NodeWorker.detachedFromWorker"])
      session.on(event, ({ params }) => waiting.get(params.sessionId)?.());
    if (isMainThread) session.connect();
    else session.connectToMainThread();
    session.post("NodeWorker.enable", { waitForDebuggerOnStart: false });
  }

  /** Settles when the thread has run it, or has gone. A thread takes one at a time. */
  run(threadId: number, expression: string): Promise<void> {
    const sessionId = this.channels.get(threadId);
    if (sessionId === undefined) return Promise.resolve();
    const message = JSON.stringify({ id: 1, method: "Runtime.evaluate", params: { expression } });
    return new Promise((resolve) => {
      this.waiting.set(sessionId, resolve);
      this.session.post("NodeWorker.sendMessageToWorker", { sessionId, message });
    });
  }

  /** An inspection that is under way then finds no thread. Posting to a closed session would throw. */
  close(): void {
    this.channels.clear();
    this.session.disconnect();
  }
}
