import { type SparkError, sparkError } from "../../../core/common/errors.js";
import {
  type DataType,
  DOUBLE,
  isFloating,
  isIntegral,
  isInterval,
  isNumeric,
  LONG,
  quotedType,
  sameType,
  typeName,
} from "../../../core/data/types.js";
import type { Whole } from "../../../core/data/whole.js";
import type { Call, Expression } from "../../../core/plan/expressions.js";
import { decimalOverflow, rangeCheck } from "../cast/cast.js";
import { wrapAround } from "../cast/legacy.js";
import { asDecimal, castTo } from "../cast/rules.js";
import { areDecimalOperands, arithmeticOperands, decimalOperand, mismatch, unifyOperands } from "../coercion.js";
import {
  callOf,
  type Family,
  failure,
  infix,
  type Kernel,
  type ScalarDefinition,
  type Site,
  shorthand,
  synonym,
} from "../definition.js";
import { fitsDigits, largestSafe, magnitude, negate } from "../exact.js";
import { emitOnHalves } from "../halves.js";
import { coerce, firstType, NUMERIC, type TypeClass, typed } from "../signature.js";
import {
  datetimeArithmetic,
  datetimeKernel,
  datetimeText,
  inlineDatetime,
  isSpan,
  negatedSpan,
  spanKernel,
} from "../time/arithmetic.js";
import { intervalOverflow } from "../time/span.js";
import { decimalOperation, decimalResult, INTEGER_OPERATIONS, type Operator } from "./decimal.js";

const DOUBLE_OPERATIONS: Partial<Record<Operator, (a: number, b: number) => number>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  pmod: (a, b) => (a % b < 0 ? ((a % b) + b) % b : a % b),
};

function divides(operator: Operator): boolean {
  return operator !== "+" && operator !== "-" && operator !== "*";
}

export function overflow(type: DataType, operation: string, errorClass = "ARITHMETIC_OVERFLOW"): SparkError {
  const reason = `${type.kind === "int" ? "integer" : type.kind} overflow: ${operation} does not fit ${typeName(type)}.`;
  const hint = "Cast to a wider type first, or use a try_ function to get NULL instead.";
  return sparkError("SparkArithmeticException", errorClass, reason, hint);
}

function byZero(operator: Operator): SparkError {
  const [errorClass, what, alternative] =
    operator === "%" || operator === "pmod"
      ? ["REMAINDER_BY_ZERO", "Remainder", "try_mod"]
      : ["DIVIDE_BY_ZERO", "Division", "try_divide"];
  return sparkError(
    "SparkArithmeticException",
    errorClass,
    `${what} by zero.`,
    `Use ${alternative} to get NULL instead.`,
  );
}

export function wrongOperands(site: Site, wanted: string, [{ type: a }, { type: b }]: readonly Expression[]): Error {
  const reason = `its operands must be ${wanted}, not ${quotedType(a)} and ${quotedType(b)}.`;
  return mismatch(sameType(a, b) ? "BINARY_OP_WRONG_TYPE" : "BINARY_OP_DIFF_TYPES", site, reason);
}

function resolveOperator(operator: Operator, given: readonly Expression[], site: Site): Expression {
  const nullable = divides(operator) || site.name.startsWith("try_") || undefined;
  const operands = areDecimalOperands(given) ? given.map(decimalOperand) : unifyOperands(given, site).args;
  const { type } = operands[0];
  if (type.kind === "decimal") {
    const result = operator === "div" ? LONG : decimalResult(operator, type, asDecimal(operands[1].type));
    return callOf(site.name, operands, result, nullable || !site.ansi || undefined);
  }
  if (operator === "div" ? !isIntegral(type) && type.kind !== "null" : !isNumeric(type) && type.kind !== "null") {
    throw wrongOperands(site, operator === "div" ? "integral or decimal" : "numeric", given);
  }
  const result = operator === "div" ? LONG : operator === "/" || type.kind === "null" ? DOUBLE : type;
  const direct = given.every((operand) => isNumeric(operand.type)) ? given : operands;
  const args = direct.map((operand) => castTo(operand, result));
  return callOf(site.name, args, result, nullable);
}

function uncheckedForZero(operator: Operator, call: Call): (a: Whole, b: Whole) => Whole | null {
  const { type } = call;
  const [left, right] = call.args.map((argument) => asDecimal(argument.type).scale);
  if (isFloating(type)) {
    const operate = DOUBLE_OPERATIONS[operator] as (a: Whole, b: Whole) => number;
    return type.kind === "double" ? operate : (a, b) => Math.fround(operate(a, b));
  }
  if (type.kind === "decimal") {
    const operate = decimalOperation(operator, left, right, type.scale);
    const fail = failure(call, (result: Whole) => decimalOverflow([result, type.scale], type));
    return (a, b) => {
      const result = operate(a, b);
      return fitsDigits(result, type.precision) ? result : fail(result);
    };
  }
  const operate = operator === "div" ? decimalOperation(operator, left, right, 0) : INTEGER_OPERATIONS[operator];
  if (call.legacy) {
    const wrap = wrapAround(type);
    return (a, b) => wrap(operate(a, b));
  }
  const checked = rangeCheck(type);
  const errorClass = type.kind === "byte" || type.kind === "short" ? "BINARY_ARITHMETIC_OVERFLOW" : undefined;
  const fail = failure(call, (a: Whole, b: Whole) => overflow(type, `${a} ${operator} ${b}`, errorClass));
  return (a, b) => checked(operate(a, b)) ?? fail(a, b);
}

function operatorKernel(operator: Operator, call: Call): Kernel {
  const operate = uncheckedForZero(operator, call);
  if (!divides(operator)) return operate;
  const fail = failure(call, () => byZero(operator));
  return (a: Whole, b: Whole) => (b === 0 ? fail() : operate(a, b));
}

/** The common case as source, so that each use gets type feedback of its own. The kernel takes all the rest. */
function inlineOperator(
  operator: Operator,
  call: Call,
  [a, b]: readonly string[],
  kernel: () => string,
): string | undefined {
  const { type } = call;
  if (call.legacy && type.kind === "int" && !divides(operator))
    return operator === "*" ? `Math.imul(${a}, ${b})` : `(${a} ${operator} ${b}) | 0`;
  if (type.kind === "double") {
    if (!divides(operator)) return `${a} ${operator} ${b}`;
    return operator === "/" ? `${b} !== 0 ? ${a} / ${b} : ${kernel()}(${a}, ${b})` : undefined;
  }
  const [left, right] = call.args.map((argument) => asDecimal(argument.type).scale);
  const { scale } = asDecimal(type);
  const common = operator === "*" ? left + right : Math.max(left, right);
  if (common !== scale || operator === "/" || !["int", "long", "decimal"].includes(type.kind)) return undefined;
  const numbers = `typeof ${a} === "number" && typeof ${b} === "number"`;
  const otherwise = `${kernel()}(${a}, ${b})`;
  if (divides(operator)) {
    if (left !== right) return undefined;
    const rest = `${a} - Math.trunc(${a} / ${b}) * ${b}`;
    // Not a branch: the signs of hashes come in no pattern.
    const positive = `${rest} + (${b} & ((${rest}) >> 31))`;
    const result = operator === "div" ? `Math.trunc(${a} / ${b}) + 0` : operator === "%" ? rest : positive;
    const fits = operator === "pmod" ? ` && ${b} <= 0x7fffffff` : "";
    return `${numbers} && ${b} > 0${fits} ? ${result} : ${otherwise}`;
  }
  const limit = type.kind === "int" ? 2 ** 31 - 1 : largestSafe(asDecimal(type).precision);
  if (operator === "*") return `${numbers} && Math.abs(${a} * ${b}) <= ${limit} ? ${a} * ${b} + 0 : ${otherwise}`;
  const [x, y] = [left === scale ? a : `${a} * 1e${scale - left}`, right === scale ? b : `${b} * 1e${scale - right}`];
  const size = left === right ? `Math.abs(${x} ${operator} ${y})` : `Math.abs(${x}) + Math.abs(${y})`;
  return `${numbers} && ${size} <= ${limit} ? ${x} ${operator} ${y} : ${otherwise}`;
}

function binary(operator: Operator, print?: ScalarDefinition["print"]): ScalarDefinition {
  return {
    usage: "a, b",
    resolve: (args, site) =>
      datetimeArithmetic(operator, args, site) ?? resolveOperator(operator, arithmeticOperands(args, site), site),
    inline: (call, args, kernel) =>
      inlineDatetime(operator, call, args, kernel) ?? inlineOperator(operator, call, args, kernel),
    kernel: (call) => datetimeKernel(operator, call) ?? operatorKernel(operator, call),
    print,
  };
}

const infixOrTime: ScalarDefinition["print"] = (parts, style, name, args) =>
  datetimeText(parts, style, name, args) ?? `(${parts[0]} ${name} ${parts[1]})`;

/** With ANSI mode off, an integer wraps around, and a decimal that overflows or a division by zero gives null. */
function operator(symbol: Operator, print?: ScalarDefinition["print"]): ScalarDefinition {
  return { ...binary(symbol, print), withoutAnsi: "value" };
}

/** A number, or an interval that `accepts` takes. */
export function numberOr(accepts: (type: DataType) => boolean): TypeClass {
  return { description: '"NUMERIC" or "INTERVAL"', choose: (type) => (accepts(type) ? type : NUMERIC.choose(type)) };
}

/** Changing the sign overflows for the least value of an integral type or an interval. */
function signChange(
  operand: TypeClass,
  onDouble: (value: number) => number,
  onWhole: (value: Whole) => Whole,
): ScalarDefinition {
  return {
    usage: "x",
    withoutAnsi: "value",
    resolve: typed([operand], firstType),
    kernel(call) {
      if (call.type.kind === "calendar_interval") return spanKernel(call, negatedSpan);
      if (isInterval(call.type)) {
        const checked = rangeCheck(call.type);
        return (value: Whole) => {
          const result = checked(onWhole(value));
          if (result !== null) return result;
          throw intervalOverflow(`\`${call.name}\``);
        };
      }
      if (!isIntegral(call.type)) return isFloating(call.type) ? onDouble : onWhole;
      if (call.legacy) {
        const wrap = wrapAround(call.type);
        return (value: Whole) => wrap(onWhole(value));
      }
      const checked = rangeCheck(call.type);
      const fail = failure(call, (value: Whole) => overflow(call.type, `${call.name}(${value})`));
      return (value: Whole) => checked(onWhole(value)) ?? fail(value);
    },
  };
}

export const arithmetic: Family = {
  "+": operator("+", infixOrTime),
  "-": operator("-", infixOrTime),
  "*": operator("*", infixOrTime),
  "/": operator("/", infixOrTime),
  "%": { ...operator("%", infix()), emit: emitOnHalves },
  div: operator("div", infix()),
  pmod: { ...operator("pmod"), emit: emitOnHalves },
  mod: synonym("%", "a, b"),
  try_add: binary("+"),
  try_subtract: binary("-"),
  try_multiply: binary("*"),
  try_divide: binary("/"),
  try_mod: binary("%"),
  abs: signChange(numberOr(isInterval), Math.abs, magnitude),
  negative: {
    ...signChange(numberOr(isSpan), (value) => -value, negate),
    print: ([x], style) => (style === "plan" ? `-${x}` : `negative(${x})`),
  },
  // The operator gives its column another name than the function does.
  unary_minus: { ...synonym("negative", "x"), print: ([x]) => `(- ${x})`, internal: true },
  positive: {
    ...shorthand("x", (args, site) => coerce(args, [numberOr(isSpan)], site)[0]),
    print: ([x]) => `(+ ${x})`,
  },
};
