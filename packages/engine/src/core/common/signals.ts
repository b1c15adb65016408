import { constants } from "node:os";

/** The ways in which a user or a system asks a process to end. The last is Ctrl-Break, on Windows. */
export const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"] as const;

export function exitCodeOf(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}

/**
 * Acts as if this process had been sent the signal. Really sending it would do on Unix, but on Windows that ends a
 * process at once, without its clean-up.
 */
export function raise(signal: NodeJS.Signals): void {
  if (!process.emit(signal, signal)) process.exit(exitCodeOf(signal));
}
