/** The rows of the table behind every UDF. The user's function is a literal argument, so a call is still plain data. */

import { analysisError } from "../../../core/common/errors.js";
import { BINARY, type DataType, STRING } from "../../../core/data/types.js";
import { type Call, type Expression, literal } from "../../../core/plan/expressions.js";
import type { PythonSignature } from "../../../core/plan/python.js";
import { callOf, type Family, type Kernel, type ScalarDefinition } from "../definition.js";
import { literalValue } from "../values.js";

export interface Udf {
  readonly name: string;
  /** A serialized closure. */
  readonly code: Uint8Array;
  readonly type: DataType;
  readonly deterministic: boolean;
  /** Set if the code is a pickled Python function. */
  readonly python?: PythonSignature;
}

/** Running a user's function takes a task, which this layer knows nothing of. user/udf-kernel.ts fills this in. */
export const udfRuntime = {} as { kernel: (call: Call) => Kernel };

const row: ScalarDefinition = {
  usage: "arguments...",
  takesNulls: true,
  // Only `udfCall` makes such a call: a query's text must never be able to bring code.
  resolve(_, { name }) {
    throw analysisError("UNRESOLVED_ROUTINE", `There is no function \`${name}\`.`, "Use spark.udf.register().");
  },
  print: ([, name, , ...args]) => `${name}(${args.join(", ")})`,
  kernel: (call) => udfRuntime.kernel(call),
};

/** The optimizer moves every such call into a Python operator, so it has no kernel. */
const pythonRow: ScalarDefinition = {
  ...row,
  kernel: undefined,
  internal: true,
  print([, name, , ...args], _style, _name, [, , signature]) {
    const { keywords } = JSON.parse(literalValue(signature) as string) as PythonSignature;
    return `${name}(${args.map((arg, at) => (keywords?.[at] ? `${keywords[at]} => ${arg}` : arg)).join(", ")})`;
  },
};

export const userFunctions: Family = {
  udf: row,
  nondeterministic_udf: { ...row, nondeterministic: true },
  python_udf: pythonRow,
  nondeterministic_python_udf: { ...pythonRow, nondeterministic: true },
};

export function udfCall(
  { name, code, type, deterministic, python }: Udf,
  args: readonly Expression[],
  timeZone = "",
): Call {
  const constants = [
    literal(code, BINARY),
    literal(name, STRING),
    literal(python ? JSON.stringify(python) : timeZone, STRING),
  ];
  return callOf(
    `${deterministic ? "" : "nondeterministic_"}${python ? "python_" : ""}udf`,
    [...constants, ...args],
    type,
    true,
  );
}

export function isUserCall(expression: Expression): boolean {
  return expression.kind === "Call" && expression.name in userFunctions;
}

export function isPythonCall(expression: Expression): expression is Call {
  return expression.kind === "Call" && expression.name.endsWith("python_udf");
}

export function pythonSignature({ args }: Call): PythonSignature {
  return JSON.parse(literalValue(args[2]) as string);
}

export function udfParts({ args: [code, , timeZone, ...args] }: Call): {
  code: Uint8Array;
  timeZone: string | undefined;
  args: Expression[];
} {
  return { code: literalValue(code) as Uint8Array, timeZone: (literalValue(timeZone) as string) || undefined, args };
}
