import { closeSync, openSync, writeSync } from "node:fs";

/** A new file, written from front to back. */
export class OutputFile {
  size = 0;
  private readonly descriptor: number;

  constructor(path: string) {
    this.descriptor = openSync(path, "wx");
  }

  write(bytes: Uint8Array): void {
    for (let done = 0; done < bytes.length; ) done += writeSync(this.descriptor, bytes, done);
    this.size += bytes.length;
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
