/** Runs the aggregate functions that are declared as expressions over a buffer. */
import { KiB } from "../common/units.js";
import { type Batch, batchOf, vectorsFor } from "../data/batch.js";
import { vectorOf } from "../data/datum.js";
import { Vector } from "../data/vector.js";
import type { Fold, Transition } from "../functions/definition.js";
import { isTrue } from "../functions/scalar/conditional.js";
import { type Attribute, type Expression, typesOf } from "../plan/expressions.js";
import type { AggregateStep } from "../plan/physical.js";
import type { GroupStart, GroupState } from "./group-state.js";
import { compileProjection, type Projection } from "./projection.js";
import { type Program, placesIn, RowLoop } from "./row-loop.js";
import { overwriteSlot } from "./slots.js";

/** Replaced strings stay in their vector's bytes until there is this much more than was live. */
const GARBAGE_BYTES = 256 * KiB;

type Advance = (
  batch: Batch,
  state: Batch,
  groupOf: Int32Array,
  from: number,
  to: number,
  onGroup?: GroupStart,
) => void;

function compileTransition(
  { when, set }: Transition,
  buffer: readonly Attribute[],
  input: readonly Attribute[],
  filter?: Expression,
): Program<Advance> {
  const [inState, inBatch] = [placesIn(buffer, "state", "group"), placesIn(input)];
  const code = new RowLoop((id) => inState(id) ?? inBatch(id));
  for (const condition of [filter, when])
    if (condition) code.line(`if (!(${isTrue(code.evaluate(condition))})) continue;`);
  const operands = set.map((expression) => code.evaluate(expression));
  for (const [field, { type }] of buffer.entries()) {
    code.line(overwriteSlot(type, code.vector("state", field), "group", operands[field]));
  }
  return code.compile(
    "batch, state, groupOf, from, to, onGroup",
    (body) => `for (let row = from; row < to; row++) {
      const group = groupOf[row];
      if (onGroup !== undefined) onGroup(group);\n${body}\n}`,
  );
}

/** Compiles one step, and gives what makes its state for each task. */
export function planFolder(
  step: AggregateStep,
  fold: Fold,
  input: readonly Attribute[],
): (partition: number) => GroupState {
  // Plans never have negative ids. Only a try_ function makes a field null that did not start so.
  const fieldsFrom = (firstId: number): Attribute[] =>
    fold.buffer.map(({ name, type, initial }, field) => {
      const nullable = initial === null || step.call.name.startsWith("try_");
      return { kind: "Attribute", id: firstId - field, name, type, nullable };
    });
  const [buffer, other] = [fieldsFrom(-1), fieldsFrom(-100)];
  const update =
    step.mode === "Partial" || step.mode === "Complete"
      ? compileTransition(fold.update(buffer), buffer, input, step.call.filter)
      : compileTransition(fold.merge(buffer, step.buffer), buffer, input);
  let merge: Program<Advance> | undefined;
  const plan: FolderPlan = {
    buffer,
    update,
    merge: (partition) => {
      merge ??= compileTransition(fold.merge(buffer, other), buffer, other);
      return merge(partition);
    },
    initial: fold.buffer.map(({ type, initial }) => vectorOf(type, [initial])),
    result: [fold.result(buffer)],
  };
  return (partition) => new Folder(plan, partition);
}

interface FolderPlan {
  readonly buffer: readonly Attribute[];
  readonly initial: readonly Vector[];
  readonly update: Program<Advance>;
  readonly merge: Program<Advance>;
  readonly result: readonly Expression[];
}

class Folder implements GroupState {
  readonly heapBytes = 0;
  readonly heapValues = 0;
  private readonly plan: FolderPlan;
  private readonly partition: number;
  private readonly fields: Vector[];
  /** Where `keep` and compaction copy to, after which the two swap. */
  private readonly spares: Vector[];
  private readonly picked: Vector[];
  private readonly liveBytes: number[];
  private readonly state: Batch;
  private readonly advance: Advance;
  private combine: Advance | undefined;
  private finish: Projection | undefined;
  private groups = 0;

  constructor(plan: FolderPlan, partition: number) {
    const types = typesOf(plan.buffer);
    this.plan = plan;
    this.partition = partition;
    this.fields = vectorsFor(types);
    this.spares = vectorsFor(types);
    this.picked = vectorsFor(types);
    this.liveBytes = types.map(() => 0);
    this.state = batchOf(this.fields, 0);
    this.advance = plan.update(partition);
  }

  open(from: number, to: number): void {
    for (let field = 0; field < this.fields.length; field++) {
      const vector = this.fields[field].grow(to);
      const initial = this.plan.initial[field];
      for (let group = from; group < to; group++) vector.copyValue(group, initial, 0);
    }
    this.groups = to;
  }

  update(batch: Batch, groupOf: Int32Array, from: number, to: number, onGroup?: GroupStart): void {
    this.advance(batch, this.state, groupOf, from, to, onGroup);
    this.collectGarbage();
  }

  merge(buffers: Batch, groupOf: Int32Array, from: number, to: number): void {
    this.combine ??= this.plan.merge(this.partition);
    this.combine(buffers, this.state, groupOf, from, to);
    this.collectGarbage();
  }

  continueGroup(group: number): void {
    for (const vector of this.fields) vector.copyValue(group, vector, group - 1);
  }

  buffers(picks: Int32Array, count: number): Vector[] {
    return this.picked.map((vector, field) => vector.gather(this.fields[field], picks, count));
  }

  result(picks: Int32Array, count: number): Vector {
    this.finish ??= compileProjection(this.plan.result, this.plan.buffer, this.partition);
    return this.finish.evaluate(batchOf(this.buffers(picks, count), count)).column(0);
  }

  keep(picks: Int32Array, count: number): void {
    for (let field = 0; field < this.fields.length; field++) this.rebuild(field, count, picks);
    this.groups = count;
  }

  private collectGarbage(): void {
    for (let field = 0; field < this.fields.length; field++) {
      const allowed = 2 * this.liveBytes[field] + 8 * this.groups + GARBAGE_BYTES;
      if (this.fields[field].ownBytes > allowed) this.rebuild(field, this.groups);
    }
  }

  private rebuild(field: number, count: number, picks?: Int32Array): void {
    const old = this.fields[field];
    const kept = this.spares[field].reset(count);
    for (let group = 0; group < count; group++) kept.copyValue(group, old, picks ? picks[group] : group);
    this.fields[field] = kept;
    this.spares[field] = old.ownBytes + 8 * old.nulls.length > 4 * GARBAGE_BYTES ? new Vector(old.type) : old;
    this.liveBytes[field] = kept.ownBytes;
  }
}
