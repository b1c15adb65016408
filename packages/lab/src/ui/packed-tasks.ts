/** A stage's tasks travel to the page as columns, which take a fifth of the room that objects would. */
import { FIGURES } from "../model/figures.js";
import type { Task } from "../model/run.js";

export type PackedTasks = { readonly [Field in keyof Task]: Task[Field][] };

const FIELDS = ["id", "partition", "attempt", "executorId", "status", "start", "error", ...FIGURES] as const;

export function packTasks(tasks: readonly Task[]): PackedTasks {
  return Object.fromEntries(FIELDS.map((field) => [field, tasks.map((task) => task[field])])) as PackedTasks;
}

export function unpackTasks(packed: PackedTasks): Task[] {
  return packed.id.map((_, row) => {
    const task: Partial<Record<keyof Task, unknown>> = {};
    for (const field of FIELDS) task[field] = packed[field][row];
    return task as Task;
  });
}
