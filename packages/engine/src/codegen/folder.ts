/** Runs the aggregate functions that are declared as expressions over a buffer. */
import { KiB } from "../common/units.js";
import { type Batch, batchOf, vectorsFor } from "../data/batch.js";
import { vectorOf } from "../data/datum.js";
import { Vector } from "../data/vector.js";
import { type Fold, NEVER, type Operand, type Transition } from "../functions/definition.js";
import { isDeterministic } from "../functions/index.js";
import { isTrue } from "../functions/scalar/conditional.js";
import { formOf } from "../functions/values.js";
import { type Attribute, argumentsOf, type Expression, typesOf } from "../plan/expressions.js";
import type { AggregateStep } from "../plan/physical.js";
import type { GroupStart, GroupState } from "./group-state.js";
import { compileProjection, type Projection } from "./projection.js";
import { type Program, placesIn, RowLoop } from "./row-loop.js";
import { incrementSlot, overwriteSlot, readSlot } from "./slots.js";

/** Replaced strings stay in their vector's bytes until there is this much more than was live. */
const GARBAGE_BYTES = 256 * KiB;

/** The buffers of this many groups no longer fit the processor's cache. */
const MANY_GROUPS = 2 ** 15;
const TOUCHED_AHEAD = 512;

type Advance = (
  batch: Batch,
  state: Batch,
  groupOf: Int32Array,
  from: number,
  to: number,
  onGroup?: GroupStart,
) => void;

const NO_OPERAND: Operand = { value: "", isNull: NEVER };

/** A count of rows can be neither null nor too large, so it needs none of the checks of `+`. */
function isIncrementOf(field: Attribute, update: Expression): boolean {
  if (update.kind !== "Call" || update.name !== "+" || field.nullable || field.type.kind !== "long") return false;
  const [left, right] = update.args;
  return left === field && right.kind === "Literal" && right.value === 1;
}

/**
 * With `oneGroup`, the buffer's doubles, ints and booleans stay in registers for the whole loop. Longs do not: V8 would
 * box a variable that may hold a bigint.
 */
function compileTransition(
  { when, set }: Transition,
  buffer: readonly Attribute[],
  input: readonly Attribute[],
  filter?: Expression,
  oneGroup = false,
): Program<Advance> {
  const held = new Map<number, Operand>();
  for (const [field, { id, type, nullable }] of buffer.entries()) {
    if (!oneGroup || formOf(type) === "whole" || formOf(type) === "slice") continue;
    held.set(id, { value: `held${field}`, isNull: nullable ? `held${field}n` : NEVER });
  }
  const [inState, inBatch] = [placesIn(buffer, "state", "group"), placesIn(input)];
  const code = new RowLoop((id) => held.get(id) ?? inState(id) ?? inBatch(id));
  for (const condition of [filter, when])
    if (condition) code.line(`if (!(${isTrue(code.evaluate(condition))})) continue;`);
  const counts = set.map((expression, field) => isIncrementOf(buffer[field], expression));
  const operands = set.map((expression, field) => (counts[field] ? NO_OPERAND : code.evaluate(expression)));
  // A field's new value may be another's old one, so the variables change only after every field is settled.
  const [before, changes, after]: string[][] = [[], [], []];
  for (const [field, { id, type }] of buffer.entries()) {
    const vector = code.vector("state", field);
    if (counts[field]) {
      code.line(incrementSlot(vector, "group"));
      continue;
    }
    if (!held.has(id)) {
      code.line(overwriteSlot(type, vector, "group", operands[field]));
      continue;
    }
    const name = `held${field}`;
    before.push(`let ${name} = ${readSlot(type, vector, "0", () => "")}, ${name}n = ${vector}n[0] === 1;`);
    code.line(`const ${name}v = ${operands[field].value}, ${name}vn = ${operands[field].isNull};`);
    changes.push(`${name} = ${name}v; ${name}n = ${name}vn;`);
    after.push(overwriteSlot(type, vector, "0", { value: name, isNull: `${name}n` }));
  }
  const findGroup = oneGroup
    ? "const group = 0;"
    : "const group = groupOf[row]; if (onGroup !== undefined) onGroup(group);";
  return code.compile("batch, state, groupOf, from, to, onGroup", (body) =>
    [...before, "for (let row = from; row < to; row++) {", findGroup, body, ...changes, "}", ...after].join("\n"),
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
  const readsInput = step.mode === "Partial" || step.mode === "Complete";
  const update = (oneGroup: boolean): Program<Advance> =>
    readsInput
      ? compileTransition(fold.update(buffer), buffer, input, step.call.filter, oneGroup)
      : compileTransition(fold.merge(buffer, step.buffer), buffer, input, undefined, oneGroup);
  const plan: FolderPlan = {
    buffer,
    update: onFirstUse(() => update(false)),
    updateOneGroup: argumentsOf(step.call).every(isDeterministic) ? onFirstUse(() => update(true)) : undefined,
    merge: onFirstUse(() => compileTransition(fold.merge(buffer, other), buffer, other)),
    initial: fold.buffer.map(({ type, initial }) => vectorOf(type, [initial])),
    result: [fold.result(buffer)],
  };
  return (partition) => new Folder(plan, partition);
}

function onFirstUse(compile: () => Program<Advance>): Program<Advance> {
  let program: Program<Advance> | undefined;
  return (partition) => {
    program ??= compile();
    return program(partition);
  };
}

interface FolderPlan {
  readonly buffer: readonly Attribute[];
  readonly initial: readonly Vector[];
  readonly update: Program<Advance>;
  /** Only for a call without random arguments, whose two loops would each draw from a generator of their own. */
  readonly updateOneGroup: Program<Advance> | undefined;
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
  private advance: Advance | undefined;
  private advanceOneGroup: Advance | undefined;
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
  }

  open(from: number, to: number): void {
    for (let field = 0; field < this.fields.length; field++) {
      this.fields[field].grow(to).fill(from, to, this.plan.initial[field]);
    }
    this.groups = to;
  }

  update(batch: Batch, groupOf: Int32Array, from: number, to: number, onGroup?: GroupStart): void {
    const { plan, partition } = this;
    if (this.groups === 1 && !onGroup && plan.updateOneGroup) {
      this.advanceOneGroup ??= plan.updateOneGroup(partition);
      this.advanceOneGroup(batch, this.state, groupOf, from, to);
    } else {
      this.advance ??= plan.update(partition);
      for (let start = from, end = from; start < to; start = end) {
        end = onGroup ? to : this.touchAhead(groupOf, start, to);
        this.advance(batch, this.state, groupOf, start, end, onGroup);
      }
    }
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

  /** Fetches the next rows' buffers, so that the cache misses overlap, and returns where those rows end. */
  private touchAhead(groupOf: Int32Array, from: number, to: number): number {
    if (this.groups < MANY_GROUPS) return to;
    const end = Math.min(to, from + TOUCHED_AHEAD);
    for (const field of this.fields) field.touch(groupOf, from, end);
    return end;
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
