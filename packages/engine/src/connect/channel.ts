/** The driver's side of the gRPC thread: calls as streams of bytes, awaited or waited for. */
import { on } from "node:events";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import type { Ending, Reply, Request, ThreadOptions } from "./thread.js";

/** A call that did not end well. */
export class CallFailure extends Error {
  constructor(readonly ending: Ending) {
    super(ending.message);
  }
}

type Call = Pick<Request, "method" | "bytes" | "timeoutMs">;

/** What a wait allows beyond the call's own deadline, in case the thread itself is gone. */
const SLACK_MS = 500;
const DEADLINE_EXCEEDED = 4;

export class Channel {
  readonly #thread: Worker;
  readonly #broken = new AbortController();

  constructor(options: ThreadOptions) {
    this.#thread = new Worker(new URL("./thread.js", import.meta.url), { workerData: options, execArgv: [] });
    this.#thread.on("error", (error) => this.#broken.abort(error)).unref();
  }

  /** Aborting `signal` ends the call, and throws its reason. */
  async *stream(call: Call, signal?: AbortSignal): AsyncGenerator<Uint8Array, void, void> {
    const stop = AbortSignal.any([this.#broken.signal, ...(signal ? [signal] : [])]);
    stop.throwIfAborted();
    const port = this.#send(call);
    try {
      for await (const [reply] of on(port, "message", { signal: stop }) as AsyncIterable<[Reply]>) {
        stop.throwIfAborted();
        if ("ending" in reply) return check(reply.ending);
        // An iterator that the program leaves half read must not keep the process alive.
        port.unref();
        yield reply.bytes;
        port.ref();
        port.postMessage("more");
      }
    } catch (error) {
      throw stop.aborted ? stop.reason : error;
    } finally {
      port.close();
    }
  }

  /** Blocks this thread until the call's one response has come. */
  wait(call: Call): Uint8Array {
    this.#broken.signal.throwIfAborted();
    const ended = new Int32Array(new SharedArrayBuffer(4));
    const port = this.#send(call, ended);
    Atomics.wait(ended, 0, 0, (call.timeoutMs ?? Number.POSITIVE_INFINITY) + SLACK_MS);
    const replies = [receiveMessageOnPort(port), receiveMessageOnPort(port)].map(
      (got) => got?.message as Reply | undefined,
    );
    port.close();
    const last = replies.find((reply) => reply && "ending" in reply) as { ending: Ending } | undefined;
    check(last?.ending ?? { code: DEADLINE_EXCEEDED, message: "no answer" });
    return (replies[0] as { bytes?: Uint8Array }).bytes ?? new Uint8Array();
  }

  /** Calls that are under way, and any later one, throw `reason`. */
  async close(reason: Error): Promise<void> {
    this.#broken.abort(reason);
    await this.#thread.terminate();
  }

  #send(call: Call, ended?: Int32Array): MessagePort {
    const { port1, port2: port } = new MessageChannel();
    this.#thread.postMessage({ ...call, port, ended } satisfies Request, [port]);
    return port1;
  }
}

function check(ending: Ending): void {
  if (ending.code !== 0) throw new CallFailure(ending);
}
