import type { Vector } from "../../../core/data/vector.js";
import type { BufferTable } from "./buffer-table.js";

/** One function's share of the buffer table. */
export class TableState {
  readonly heapBytes = 0;
  readonly heapValues = 0;
  protected readonly fields: readonly Vector[];

  constructor(
    protected readonly table: BufferTable,
    private readonly firstField: number,
    width: number,
  ) {
    this.fields = table.fields.slice(firstField, firstField + width);
  }

  continueGroup(group: number): void {
    const { stride } = this.table;
    for (const vector of this.fields) vector.copyValue(group * stride, vector, (group - 1) * stride);
  }

  buffers(picks: Int32Array, count: number): Vector[] {
    return this.fields.map((_, field) => this.table.read(this.firstField + field, picks, count));
  }
}
