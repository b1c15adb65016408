/**
 * The code generator. It turns expressions into the body of a loop over rows, in which each value is a variable and
 * a null flag. Literals, kernels and column positions reach the code in the array `data`, never as source, so no
 * user's text is ever run and loops of the same shape share their machine code.
 */

import { Slice } from "../../core/data/bytes.js";
import type { DataType } from "../../core/data/types.js";
import type { Attribute, Call, Expression, Literal } from "../../core/plan/expressions.js";
import { referencesOf } from "../../core/plan/expressions.js";
import { type Emitter, NEVER, type Operand, type ScalarDefinition } from "../functions/definition.js";
import { depthOf, isLambda, isVariable } from "../functions/lambda.js";
import { bindArrays, readSlot } from "../functions/slots.js";
import { scalarNamed } from "../functions/table.js";
import { datumToValue, formOf } from "../functions/values.js";
import { Identities } from "./identity.js";
import { link, type Maker, type Program } from "./linking.js";
import { isOutlined, withNestedBranches } from "./outline.js";

/** Where an attribute's values are: column `ordinal` of the batch named `batch`, at the row named `index`. */
export interface Place {
  readonly batch: string;
  readonly ordinal: number;
  readonly index: string;
  readonly nullable: boolean;
}
/** An operand stands for a value that the code around the loop keeps in variables. */
export type Places<Found = Place | Operand> = (id: number) => Found | undefined;

export function placesIn(attributes: readonly Attribute[], batch = "batch", index = "row"): Places<Place> {
  const ordinals = new Map(attributes.map(({ id }, ordinal) => [id, ordinal]));
  return (id) => {
    const ordinal = ordinals.get(id);
    return ordinal === undefined ? undefined : { batch, ordinal, index, nullable: attributes[ordinal].nullable };
  };
}

function zeroOf(type: DataType): string {
  const form = formOf(type);
  return form === "slice" ? "null" : form === "boolean" ? "false" : "0";
}

/** Tells V8 what kind of value an expression has. A variable that may hold anything is boxed, at every row. */
function typedLike(example: unknown, source: string): string {
  if (typeof example === "boolean") return `!!${source}`;
  if (typeof example !== "number") return source;
  return example === (example | 0) ? `${source} | 0` : `+${source}`;
}

const EXAMPLES: Partial<Record<ReturnType<typeof formOf>, unknown>> = { boolean: true, int: 0, double: 0.5 };

/** The source around a loop's lines. */
interface LoopFrame {
  readonly parameters: string;
  readonly before?: string;
  readonly from: string;
  readonly to: string;
  readonly after: string;
}

/** Unlike `row++`, this needs no check for overflow. */
const STEP = "row = (row + 1) | 0";
export const NEXT_ROW = "break turn;";

/** V8 loads each array's address again at the top of a loop, so a short one has several turns written out in it. */
const UNROLLED_TURNS = 4;
const MAX_UNROLLED_CHARACTERS = 1600;

export class RowLoop implements Emitter {
  private readonly identities: Identities;
  private readonly makers: Maker[] = [];
  private readonly prologue: string[] = [];
  private readonly body: string[] = [];
  private readonly vectors = new Map<string, string>();
  private readonly inputs = new Map<number, [vector: string, index: string]>();
  private readonly kernels = new Map<Call, string>();
  /** The expressions whose variables are in scope, and the order in which they were computed. */
  private known = new Map<number, Operand>();
  private readonly learned: number[] = [];
  /** The variables of the lambdas that are being written, by depth. */
  private variables = new Map<number, Operand>();
  private names = 0;
  /** How many calls have been written here, and not in other functions. */
  private written = 0;
  /** Whether an ordinary row calls a function, of which V8 would not inline several copies. */
  private callsKernels = false;

  constructor(
    private readonly places: Places,
    identities = new Identities(),
  ) {
    this.identities = identities;
  }

  evaluate(expression: Expression): Operand {
    if (expression.kind === "Alias") return this.evaluate(expression.args[0]);
    if (expression.kind === "Literal") return this.literal(expression);
    if (isVariable(expression)) return this.variables.get(depthOf(expression)) as Operand;
    if (isLambda(expression)) return this.lambda(expression);
    const identity = this.identities.of(expression);
    let operand = this.known.get(identity);
    if (operand) return operand;
    if (expression.kind === "Attribute") operand = this.attribute(expression);
    else if (expression.kind !== "Call") throw new Error(`A ${expression.kind} cannot be evaluated row by row.`);
    else operand = this.outlined(expression) ?? this.inlined(expression);
    this.known.set(identity, operand);
    this.learned.push(identity);
    return operand;
  }

  variable(type: DataType): Operand {
    const id = this.names++;
    this.line(`let v${id} = ${zeroOf(type)}, n${id} = true;`);
    return { value: `v${id}`, isNull: `n${id}` };
  }

  assign(target: Operand, source: Operand): void {
    this.line(`${target.value} = ${source.value}; ${target.isNull} = ${source.isNull};`);
  }

  line(source: string): void {
    this.body.push(source);
  }

  block(condition: string, body: (leave: string) => void): void {
    const label = `b${this.names++}`;
    const outer = this.learned.length;
    this.line(`${label}: if (${condition}) {`);
    body(`break ${label};`);
    this.line("}");
    for (const identity of this.learned.splice(outer)) this.known.delete(identity);
  }

  kernel(call: Call): string {
    this.callsKernels = true;
    return this.rareKernel(call);
  }

  scratch(make: () => object): string {
    this.callsKernels = true;
    return this.bind(make);
  }

  /** What the body computes is forgotten where it ends. */
  apply(lambda: Expression, values: readonly Operand[]): Operand {
    const { known, variables } = this;
    const [body, ...parameters] = (lambda as Call).args;
    const outer = this.learned.length;
    const depths = (parameters as Call[]).map(depthOf);
    // Once the optimizer has put one lambda inside another, equal expressions may read different variables.
    this.known = new Map(depths.some((depth) => variables.has(depth)) ? [] : known);
    this.variables = new Map([...variables, ...depths.map((depth, at) => [depth, values[at]] as const)]);
    const result = this.evaluate(body);
    this.known = known;
    this.variables = variables;
    this.learned.length = outer;
    return result;
  }

  definitionOf({ name }: Call): ScalarDefinition {
    return scalarNamed(name);
  }

  /** The kernel for the values that a call's inline source cannot take. */
  private rareKernel(call: Call): string {
    let name = this.kernels.get(call);
    if (name === undefined) {
      const { kernel, nondeterministic } = scalarNamed(call.name);
      if (!kernel) throw new Error(`${call.name} cannot be evaluated row by row.`);
      // Loops that call different kernels must differ in their source, or they would share type feedback.
      const kinds = [call, ...call.args.slice(0, 3)].map(({ type }) => type.kind);
      this.prologue.push(`// ${call.name} ${kinds.join(" ")}`);
      name = this.bind((partition) => kernel(call, partition));
      // Each occurrence of rand() has a generator of its own.
      if (!nondeterministic) this.kernels.set(call, name);
    }
    return name;
  }

  /** The name of a column of one of the function's batches, whose arrays are at hand. */
  vector(batch: string, ordinal: number): string {
    const key = `${batch} ${ordinal}`;
    let name = this.vectors.get(key);
    if (name === undefined) {
      name = `c${this.names++}`;
      this.prologue.push(`const ${name} = columnOf(${batch}, ${this.bind(() => ordinal)});`, bindArrays(name));
      this.vectors.set(key, name);
    }
    return name;
  }

  /** The name of an input column's vector, and the source of the place in it that has the value of `row`. */
  private input(ordinal: number): [vector: string, index: string] {
    const known = this.inputs.get(ordinal);
    if (known) return known;
    const [name, column] = [`c${this.names++}`, this.bind(() => ordinal)];
    this.prologue.push(
      `const ${name}k = throughPicks && pickedOf(batch, ${column}), ${name}p = throughPicks && ${name}k.picks,
        ${name} = throughPicks ? ${name}k.source : columnOf(batch, ${column});`,
      bindArrays(name),
    );
    this.inputs.set(ordinal, [name, `throughPicks ? ${name}p[row] : row`]);
    return this.input(ordinal);
  }

  /** Compiles a function that runs the lines so far for each `row`. A line may end a row's turn with NEXT_ROW. */
  compile<Run>({ parameters, before, from, to, after }: LoopFrame): Program<Run> {
    const turn = `turn: {\n${this.body.join("\n")}\n}`;
    const turns = Array(this.callsKernels || turn.length > MAX_UNROLLED_CHARACTERS ? 1 : UNROLLED_TURNS).fill(turn);
    const statements = `${before ?? ""}
      for (let row = ${from} | 0, end = ${to} | 0; row < end; ${STEP}) {\n${turns.join(`\nif ((${STEP}) === end) break;\n`)}\n}
      ${after}`;
    return this.link(parameters, statements);
  }

  private link<Run>(parameters: string, statements: string): Program<Run> {
    return link(parameters, `${this.prologue.join("\n")}\n${statements}`, this.makers, [...this.inputs.keys()]);
  }

  private bind(make: Maker, example?: unknown): string {
    const name = `k${this.makers.length}`;
    this.prologue.push(`const ${name} = ${typedLike(example, `data[${this.makers.length}]`)};`);
    this.makers.push(make);
    return name;
  }

  private literal({ value: datum, type }: Literal): Operand {
    if (datum === null) return this.variable(type);
    const value = datumToValue(datum, type);
    return { value: this.bind(() => value, EXAMPLES[formOf(type)] ?? value), isNull: NEVER };
  }

  private attribute({ id, name, type, nullable }: Attribute): Operand {
    const place = this.places(id);
    if (!place) throw new Error(`The column ${name}#${id} is not among the operator's inputs.`);
    if ("value" in place) return place;
    const { batch, ordinal } = place;
    const [vector, index] = place.index === "row" ? this.input(ordinal) : [this.vector(batch, ordinal), place.index];
    const value = `v${this.names++}`;
    const read = readSlot(type, vector, `${value}i`, () => this.bind(() => new Slice()));
    this.line(`const ${value}i = ${index}, ${value} = ${read};`);
    if (!nullable && !place.nullable) return { value, isNull: NEVER };
    this.line(`const ${value}n = ${batch === "batch" ? `${vector}h !== 0 && ` : ""}${vector}n[${value}i] === 1;`);
    return { value, isNull: `${value}n` };
  }

  /** Writes a JavaScript function, in which a null is `null`. */
  private lambda(lambda: Call): Operand {
    const [name, parameters] = [`f${this.names++}`, lambda.args.slice(1)];
    this.line(`const ${name} = (${parameters.map((_, at) => `${name}p${at}`).join(", ")}) => { let low = 0;`);
    const values = parameters.map(({ type, nullable }, at) =>
      this.unpacked(`${name}v${at}`, `${name}p${at}`, type, nullable),
    );
    const result = this.apply(lambda, values);
    this.line(`return ${result.isNull} ? null : ${result.value};\n};`);
    return { value: name, isNull: NEVER };
  }

  private inlined(given: Call): Operand {
    const call = withNestedBranches(given);
    this.written += call.args.length;
    return scalarNamed(call.name).emit?.(call, this) ?? this.call(call);
  }

  /** Calls a function that computes this part for one row, if the part is large and reads only columns. */
  private outlined(part: Call): Operand | undefined {
    if (!isOutlined(part, this.written, this.identities)) return undefined;
    const [indexes, places] = [new Map<string, string>(), new Map<number, Place>()];
    for (const id of referencesOf([part]).keys()) {
      const place = this.places(id);
      if (!place || "value" in place) return undefined;
      indexes.set(place.batch, place.index);
      places.set(id, { ...place, index: `${place.batch}Row` });
    }
    const inner = new RowLoop((id) => places.get(id), this.identities);
    const { value, isNull } = inner.inlined(part);
    const parameters = [...indexes.keys()].map((batch) => `${batch}, ${batch}Row`).join(", ");
    const run = this.bind(inner.link(parameters, `${inner.body.join("\n")}\nreturn ${isNull} ? null : ${value};`));
    this.callsKernels = true;
    return this.unpacked(`v${this.names++}`, `${run}(${[...indexes].flat().join(", ")})`, part.type, isNull !== NEVER);
  }

  /** Declares `value` and its null flag, from a `source` in which a null is `null`. */
  private unpacked(value: string, source: string, type: DataType, nullable: boolean): Operand {
    this.line(
      `const ${value}r = ${source}, ${value} = ${typedLike(EXAMPLES[formOf(type)], `(${value}r ?? ${zeroOf(type)})`)};`,
    );
    if (nullable) this.line(`const ${value}n = ${value}r === null;`);
    return { value, isNull: nullable ? `${value}n` : NEVER };
  }

  /** As in Spark, the arguments after a null one are not evaluated, and so cannot fail. */
  private call(call: Call): Operand {
    const { takesNulls, inline } = scalarNamed(call.name);
    const operands: Operand[] = [];
    let guard = NEVER;
    while (operands.length < call.args.length && guard === NEVER) {
      operands.push(this.evaluate(call.args[operands.length]));
      if (!takesNulls) guard = operands[operands.length - 1].isNull;
    }
    const result = this.variable(call.type);
    this.block(`!${guard}`, (leave) => {
      while (operands.length < call.args.length) {
        const operand = this.evaluate(call.args[operands.length]);
        if (operand.isNull !== NEVER) this.line(`if (${operand.isNull}) ${leave}`);
        operands.push(operand);
      }
      const args = operands.map(({ value, isNull }) =>
        takesNulls && isNull !== NEVER ? `${isNull} ? null : ${value}` : value,
      );
      const source = inline?.(call, args, () => this.rareKernel(call)) ?? `${this.kernel(call)}(${args.join(", ")})`;
      this.line(`const ${result.value}r = ${source};`);
      if (call.nullable) this.line(`if (${result.value}r === null) ${leave}`);
      this.assign(result, { value: typedLike(EXAMPLES[formOf(call.type)], `${result.value}r`), isNull: NEVER });
    });
    return guard === NEVER && !call.nullable ? { ...result, isNull: NEVER } : result;
  }
}

/** Remembers what was compiled from a part of a plan, for as long as that plan lives. */
export function oncePerPlan<Key extends object, Made>(
  make: (key: Key, input: readonly Attribute[]) => Made,
): (key: Key, input: readonly Attribute[]) => Made {
  const cache = new WeakMap<Key, { input: readonly Attribute[]; made: Made }>();
  return (key, input) => {
    const known = cache.get(key);
    const same = (other: Attribute, ordinal: number): boolean =>
      other.id === input[ordinal].id && other.nullable === input[ordinal].nullable;
    if (known && (known.input === input || (known.input.length === input.length && known.input.every(same))))
      return known.made;
    const made = make(key, input);
    cache.set(key, { input, made });
    return made;
  };
}
