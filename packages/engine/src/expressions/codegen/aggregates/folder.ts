/** Runs the aggregate functions that are declared as expressions over a buffer. */
import { type Batch, batchOf } from "../../../core/data/batch.js";
import { vectorOf } from "../../../core/data/datum.js";
import type { Vector } from "../../../core/data/vector.js";
import { type Attribute, argumentsOf, type Expression } from "../../../core/plan/expressions.js";
import type { AggregateStep } from "../../../core/plan/physical.js";
import { type Fold, NEVER, type Operand, type Transition } from "../../functions/definition.js";
import { isDeterministic } from "../../functions/index.js";
import { isTrue } from "../../functions/scalar/conditional.js";
import { incrementSlot, overwriteSlot, readSlot } from "../../functions/slots.js";
import { formOf } from "../../functions/values.js";
import type { Program } from "../linking.js";
import { compileProjection, type Projection } from "../projection.js";
import { NEXT_ROW, placesIn, RowLoop } from "../row-loop.js";
import type { BufferTable } from "./buffer-table.js";
import { type GroupStart, type GroupState, readsBuffers, type StatePlan } from "./group-state.js";
import { TableState } from "./table-state.js";

/** Returns the row that it has reached. */
type Advance = (
  batch: Batch,
  state: Batch,
  stride: number,
  groupOf: Int32Array,
  from: number,
  to: number,
  onGroup?: GroupStart,
) => number;

const NO_OPERAND: Operand = { value: "", isNull: NEVER };

/** A count of rows can be neither null nor too large, so it needs none of the checks of `+`. */
function isIncrementOf(field: Attribute, update: Expression): boolean {
  if (update.kind !== "Call" || update.name !== "+" || field.nullable || field.type.kind !== "long") return false;
  const [left, right] = update.args;
  return left === field && right.kind === "Literal" && right.value === 1;
}

/**
 * With `oneGroup`, the buffer's numbers and booleans stay in registers for the whole loop. V8 would box a variable that
 * may hold a bigint, so that loop ends with the row that makes one.
 */
function compileTransition(
  { when, set }: Transition,
  buffer: readonly Attribute[],
  input: readonly Attribute[],
  filter?: Expression,
  oneGroup = false,
): Program<Advance> {
  const counts = set.map((expression, field) => isIncrementOf(buffer[field], expression));
  const held = new Map<number, Operand>();
  for (const [field, { id, type, nullable }] of buffer.entries()) {
    if (!oneGroup || formOf(type) === "slice" || counts[field]) continue;
    held.set(id, { value: `held${field}`, isNull: nullable ? `held${field}n` : NEVER });
  }
  const [inState, inBatch] = [placesIn(buffer, "state", "group"), placesIn(input)];
  const code = new RowLoop((id) => held.get(id) ?? inState(id) ?? inBatch(id));
  code.line(
    oneGroup
      ? "const group = 0;"
      : "const group = Math.imul(groupOf[row], stride); if (onGroup !== undefined) onGroup(groupOf[row]);",
  );
  for (const condition of [filter, when])
    if (condition) code.line(`if (!(${isTrue(code.evaluate(condition))})) ${NEXT_ROW}`);
  const operands = set.map((expression, field) => (counts[field] ? NO_OPERAND : code.evaluate(expression)));
  // A field's new value may be another's old one, so the variables change only after every field is settled.
  const [before, changes, after, tooLarge, lastWrites]: string[][] = [[], [], [], [], []];
  for (const [field, { id, type }] of buffer.entries()) {
    const vector = code.vector("state", field);
    if (counts[field] && oneGroup) {
      const total = `${vector}.setWhole(0, ${vector}.getWhole(0) + counted${field});`;
      before.push(`let counted${field} = 0;`);
      code.line(`counted${field} = (counted${field} + 1) | 0;`);
      after.push(total);
      lastWrites.push(total);
      continue;
    }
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
    if (formOf(type) === "whole") {
      before.push(`if (typeof ${name} !== "number") return from; ${name} = +${name};`);
      tooLarge.push(`typeof ${name}v !== "number"`);
    }
    code.line(`const ${name}v = ${operands[field].value}, ${name}vn = ${operands[field].isNull};`);
    changes.push(`${name} = ${name}v; ${name}n = ${name}vn;`);
    after.push(overwriteSlot(type, vector, "0", { value: name, isNull: `${name}n` }));
    lastWrites.push(overwriteSlot(type, vector, "0", { value: `${name}v`, isNull: `${name}vn` }));
  }
  if (tooLarge.length > 0) code.line(`if (${tooLarge.join(" || ")}) { ${lastWrites.join("\n")} return row + 1; }`);
  code.line(changes.join("\n"));
  const parameters = "batch, state, stride, groupOf, from, to, onGroup";
  return code.compile({
    parameters,
    before: before.join("\n"),
    from: "from",
    to: "to",
    after: `${after.join("\n")} return to;`,
  });
}

/** Compiles one step. */
export function planFolder(step: AggregateStep, fold: Fold, input: readonly Attribute[]): StatePlan {
  // Plans never have negative ids. Only an overflow that gives null makes a field null that did not start so.
  const fieldsFrom = (firstId: number): Attribute[] =>
    fold.buffer.map(({ name, type, initial }, field) => {
      const nullable =
        initial === null || step.call.name.startsWith("try_") || (!!step.call.legacy && type.kind === "decimal");
      return { kind: "Attribute", id: firstId - field, name, type, nullable };
    });
  const [buffer, other] = [fieldsFrom(-1), fieldsFrom(-100)];
  const readsInput = !readsBuffers(step);
  const update = (oneGroup: boolean): Program<Advance> =>
    readsInput
      ? compileTransition(fold.update(buffer), buffer, input, step.call.filter, oneGroup)
      : compileTransition(fold.merge(buffer, step.buffer), buffer, input, undefined, oneGroup);
  const plan: FolderPlan = {
    buffer,
    update: onFirstUse(() => update(false)),
    updateOneGroup: argumentsOf(step.call).every(isDeterministic) ? onFirstUse(() => update(true)) : undefined,
    merge: onFirstUse(() => compileTransition(fold.merge(buffer, other), buffer, other)),
    result: [fold.result(buffer)],
  };
  return {
    initial: fold.buffer.map(({ type, initial }) => vectorOf(type, [initial])),
    width: buffer.length,
    make: (partition, table, firstField) => new Folder(plan, partition, table, firstField),
  };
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
  readonly update: Program<Advance>;
  /** Only for a call without random arguments, whose two loops would each draw from a generator of their own. */
  readonly updateOneGroup: Program<Advance> | undefined;
  readonly merge: Program<Advance>;
  readonly result: readonly Expression[];
}

class Folder extends TableState implements GroupState {
  private readonly state: Batch;
  private advance: Advance | undefined;
  private advanceOneGroup: Advance | undefined;
  private combine: Advance | undefined;
  private finish: Projection | undefined;

  constructor(
    private readonly plan: FolderPlan,
    private readonly partition: number,
    table: BufferTable,
    firstField: number,
  ) {
    super(table, firstField, plan.buffer.length);
    this.state = batchOf(this.fields, 0);
  }

  update(batch: Batch, groupOf: Int32Array, from: number, to: number, onGroup?: GroupStart): void {
    const { plan, partition, table } = this;
    let row = from;
    if (table.groups === 1 && !onGroup && plan.updateOneGroup) {
      this.advanceOneGroup ??= plan.updateOneGroup(partition);
      row = this.advanceOneGroup(batch, this.state, table.stride, groupOf, from, to);
    }
    if (row === to) return;
    this.advance ??= plan.update(partition);
    this.advance(batch, this.state, table.stride, groupOf, row, to, onGroup);
  }

  merge(buffers: Batch, groupOf: Int32Array, from: number, to: number): void {
    this.combine ??= this.plan.merge(this.partition);
    this.combine(buffers, this.state, this.table.stride, groupOf, from, to);
  }

  result(picks: Int32Array, count: number): Vector {
    this.finish ??= compileProjection(this.plan.result, this.plan.buffer, this.partition);
    return this.finish.evaluate(batchOf(this.buffers(picks, count), count)).column(0);
  }
}
