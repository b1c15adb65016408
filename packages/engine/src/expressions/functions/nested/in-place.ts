/**
 * Generated code for the parts of arrays and structs. An array that one function makes and the next takes apart stays in
 * a vector between them, and is never laid out as bytes. So do the fields of a struct.
 */

import { Slice } from "../../../core/data/bytes.js";
import type { ArrayType, DataType, StructType } from "../../../core/data/types.js";
import type { Call, Expression } from "../../../core/plan/expressions.js";
import { type Emitter, NEVER, type Operand, type ScalarDefinition } from "../definition.js";
import { Elements, Fields } from "../parts.js";
import { bindArrays, readSlot, writeSlot } from "../slots.js";
import { formOf } from "../values.js";

/** Beyond this many parts, each is stored by a call, since V8 leaves a very long function unoptimized. */
const MOST_WRITTEN_OUT = 32;

export function valueOrNull({ value, isNull }: Operand): string {
  return isNull === NEVER ? value : `${isNull} ? null : ${value}`;
}

/** The elements of one array, in the generated code's `Elements`. It is opened once, by `load` or `reserve`. */
export class ElementList {
  /** The variable that holds the number of elements. */
  readonly count: string;
  private readonly vector: string;
  private pushes = 0;

  constructor(
    private readonly type: DataType,
    private readonly code: Emitter,
    private readonly elements = code.scratch(() => new Elements(type)),
  ) {
    const name = elements.replace(".", "");
    this.vector = `${name}v`;
    this.count = `${name}count`;
  }

  load(array: string): this {
    const { elements, vector, count } = this;
    this.code.line(
      `const ${count} = ${elements}.load(${array}) | 0, ${vector} = ${elements}.vector; ${bindArrays(vector)}`,
    );
    return this;
  }

  reserve(most: string | number): this {
    const { elements, vector, count } = this;
    this.code.line(`let ${count} = 0; const ${vector} = ${elements}.vector.reset(${most}); ${bindArrays(vector)}`);
    return this;
  }

  push(element: Operand): void {
    const { code, count } = this;
    if (++this.pushes > MOST_WRITTEN_OUT) code.line(`${this.elements}.set(${count}++, ${valueOrNull(element)});`);
    else code.line(`${writeSlot(this.type, this.vector, count, element)} ${count}++;`);
  }

  loop(body: (element: Operand, index: Operand) => void): void {
    const { code, vector } = this;
    const [index, value] = [`${vector}at`, `${vector}value`];
    code.line(`for (let ${index} = 0; ${index} < ${this.count}; ${index}++)`);
    code.block("true", () => {
      const read = readSlot(this.type, vector, index, () => code.scratch(() => new Slice()));
      code.line(`const ${value} = ${read}, ${value}n = ${vector}n[${index}] === 1;`);
      body({ value, isNull: `${value}n` }, { value: index, isNull: NEVER });
    });
  }

  toArray(): Operand {
    return { value: `${this.elements}.toArray(0, ${this.count})`, isNull: NEVER };
  }
}

/** Writes the code that computes a call's elements. That of `use` runs unless the array is null. */
export type ElementsEmitter = (call: Call, code: Emitter, use: (list: ElementList) => void) => void;

export function listFor({ type }: Expression, code: Emitter): ElementList {
  return new ElementList((type as ArrayType).element, code);
}

export function withElements(array: Expression, code: Emitter, use: (list: ElementList) => void): void {
  const emitElements = array.kind === "Call" ? code.definitionOf(array).elements : undefined;
  if (emitElements) emitElements(array as Call, code, use);
  else {
    const { value, isNull } = code.evaluate(array);
    code.block(`!${isNull}`, () => use(listFor(array, code).load(value)));
  }
}

/** The call's value: what `compute` gives to its argument, or else null. */
export function resultOf(call: Call, code: Emitter, compute: (give: (value: Operand) => void) => void): Operand {
  const result = code.variable(call.type);
  compute((value) => code.assign(result, value));
  return call.nullable ? result : { ...result, isNull: NEVER };
}

/** A function that gives an array, defined by its elements. */
export function byElements(elements: ElementsEmitter): Pick<ScalarDefinition, "elements" | "emit"> {
  return {
    elements,
    emit: (call, code) => resultOf(call, code, (give) => elements(call, code, (list) => give(list.toArray()))),
  };
}

/** The `Fields` of a struct that is made by way of one. Being a call of its own, it is made once for all its readers. */
export function madeFields(struct: Expression, code: Emitter): Operand | undefined {
  const name = struct.kind === "Call" ? code.definitionOf(struct).fieldsBy : undefined;
  return name === undefined ? undefined : code.evaluate({ ...(struct as Call), name });
}

/** `use` is given the name of a `Fields` that holds the struct's fields. Its code runs unless the struct is null. */
export function withFields(struct: Expression, code: Emitter, use: (fields: string) => void): void {
  const made = madeFields(struct, code);
  if (made) {
    code.block(`!${made.isNull}`, () => use(made.value));
    return;
  }
  const type = struct.type as StructType;
  const fields = code.scratch(() => new Fields(type));
  if (struct.kind !== "Call" || struct.name !== "named_struct") {
    const { value, isNull } = code.evaluate(struct);
    code.block(`!${isNull}`, () => use(`${fields}.load(${value})`));
    return;
  }
  for (const [at, field] of type.fields.entries()) {
    const operand = code.evaluate(struct.args[2 * at + 1]);
    const vector = `${fields}f${at}`;
    if (formOf(field.type) === "slice") code.line(`${fields}.borrow(${at}, ${valueOrNull(operand)});`);
    else if (at >= MOST_WRITTEN_OUT) code.line(`${fields}.set(${at}, ${valueOrNull(operand)});`);
    else {
      code.line(`const ${vector} = ${fields}.vectors[${at}].reset(1); ${bindArrays(vector)}`);
      code.line(writeSlot(field.type, vector, "0", operand));
    }
  }
  use(fields);
}

/** For `named_struct`, and for a function with `fieldsBy`. */
export function emitStruct(call: Call, code: Emitter): Operand {
  return resultOf(call, code, (give) =>
    withFields(call, code, (fields) => give({ value: `${fields}.toStruct()`, isNull: NEVER })),
  );
}

/** For a kernel that takes its first argument, if that is a struct, as a `Fields`. */
export function emitOnFields(call: Call, code: Emitter): Operand | undefined {
  if (call.args[0].type.kind !== "struct") return undefined;
  return resultOf(call, code, (give) =>
    withFields(call.args[0], code, (fields) => give({ value: `${code.kernel(call)}(${fields})`, isNull: NEVER })),
  );
}
