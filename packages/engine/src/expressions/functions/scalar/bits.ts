import { sparkError } from "../../../core/common/errors.js";
import { BYTE, INT, isIntegral, LONG, widthOf } from "../../../core/data/types.js";
import { fromWords, highWord, lowWord, type Whole, whole } from "../../../core/data/whole.js";
import { arithmeticOperands, unifyOperands } from "../coercion.js";
import { callOf, type Family, infix, type ScalarDefinition, synonym } from "../definition.js";
import { divide, multiply, subtract } from "../exact.js";
import { emitOnHalves } from "../halves.js";
import { coerce, firstType, INTEGRAL, oneOf, typed } from "../signature.js";
import { wrongOperands } from "./arithmetic.js";

function bitwise(onWords: (a: number, b: number) => number): ScalarDefinition {
  return {
    usage: "a, b",
    print: infix(),
    resolve(given, site) {
      const { args, type } = unifyOperands(arithmeticOperands(given, site), site);
      if (!isIntegral(type) && type.kind !== "null") throw wrongOperands(site, "integral", given);
      const operands = coerce(args, [INTEGRAL], site);
      return callOf(site.name, operands, operands[0].type);
    },
    emit: emitOnHalves,
    inline: ({ name }, [a, b], kernel) =>
      `typeof ${a} === "number" && typeof ${b} === "number" && (${a} | 0) === ${a} && (${b} | 0) === ${b}
        ? ${a} ${name} ${b} : ${kernel()}(${a}, ${b})`,
    kernel: () => (a: Whole, b: Whole) => fromWords(onWords(lowWord(a), lowWord(b)), onWords(highWord(a), highWord(b))),
  };
}

function shifter(
  onInt: (x: number, bits: number) => number,
  onLong: (x: Whole, bits: number) => Whole,
): ScalarDefinition {
  return {
    usage: "x, bits",
    resolve: typed([oneOf(INT, LONG), INT], firstType),
    kernel: ({ type }) => (type.kind === "int" ? onInt : (x: Whole, bits: number) => onLong(x, bits & 63)),
  };
}

function wrapped(value: Whole): Whole {
  return typeof value === "number" ? value : whole(BigInt.asIntN(64, value));
}

const POWERS_OF_TWO = Array.from({ length: 64 }, (_, exponent) => whole(1n << BigInt(exponent)));

function shiftUnsigned(x: Whole, bits: number): Whole {
  return wrapped(divide(x < 0 ? BigInt.asUintN(64, BigInt(x)) : x, POWERS_OF_TWO[bits], "down"));
}

function countBits(word: number): number {
  let count = 0;
  for (let rest = word; rest !== 0; rest &= rest - 1) count++;
  return count;
}

const bitGet: ScalarDefinition = {
  usage: "x, position",
  about: "One bit, counted from 0 at the right.",
  resolve: typed([INTEGRAL, INT], BYTE),
  kernel:
    ({ args: [{ type }] }) =>
    (x: Whole, position: number) => {
      if (position >= 0 && position < 8 * widthOf(type))
        return ((position < 32 ? lowWord(x) : highWord(x)) >>> position) & 1;
      const reason = `There is no bit ${position} in a value of ${8 * widthOf(type)} bits.`;
      throw sparkError("SparkIllegalArgumentException", "INVALID_PARAMETER_VALUE.BIT_POSITION_RANGE", reason);
    },
};

export const bits: Family = {
  "&": bitwise((a, b) => a & b),
  "|": bitwise((a, b) => a | b),
  "^": bitwise((a, b) => a ^ b),
  "~": {
    usage: "x",
    resolve: typed([INTEGRAL], firstType),
    print: ([x]) => `~${x}`,
    kernel: () => (x: Whole) => subtract(-1, x),
  },
  shiftleft: shifter(
    (x, count) => x << count,
    (x, count) => wrapped(multiply(x, POWERS_OF_TWO[count])),
  ),
  shiftright: shifter(
    (x, count) => x >> count,
    (x, count) => divide(x, POWERS_OF_TWO[count], "floor"),
  ),
  shiftrightunsigned: shifter((x, count) => (x >>> count) | 0, shiftUnsigned),
  "<<": { ...synonym("shiftleft", "x, bits"), print: infix() },
  ">>": { ...synonym("shiftright", "x, bits"), print: infix() },
  ">>>": { ...synonym("shiftrightunsigned", "x, bits"), print: infix() },
  bit_get: bitGet,
  getbit: bitGet,
  bit_count: {
    usage: "x",
    resolve: typed([INTEGRAL], INT),
    kernel: () => (x: Whole) => countBits(lowWord(x)) + countBits(highWord(x)),
  },
};
