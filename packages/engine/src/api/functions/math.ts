/** Arithmetic, rounding and random numbers. */
import type { Column } from "../column.js";
import { fixed, type Input } from "./define.js";

/** The absolute value. */
export const abs: (x: Input) => Column = fixed("abs");
/** `-x` */
export const negative: (x: Input) => Column = fixed("negative");
/** The same as `negative`. */
export const negate: typeof negative = fixed("negative");
/** `+x` */
export const positive: (x: Input) => Column = fixed("positive");
/** -1, 0 or 1. */
export const sign: (x: Input) => Column = fixed("sign");
/** The same as `sign`. */
export const signum: typeof sign = fixed("signum");
/** The remainder, with the sign of `x`. */
export const mod: (x: Input, divisor: Input) => Column = fixed("mod");
/** The remainder, never negative for a positive divisor. */
export const pmod: (x: Input, divisor: Input) => Column = fixed("pmod");
/** The whole part of the quotient. */
export const div: (x: Input, divisor: Input) => Column = fixed("div");
/** The sum, or null for an overflow. */
export const try_add: (x: Input, y: Input) => Column = fixed("try_add");
/** The difference, or null for an overflow. */
export const try_subtract: (x: Input, y: Input) => Column = fixed("try_subtract");
/** The product, or null for an overflow. */
export const try_multiply: (x: Input, y: Input) => Column = fixed("try_multiply");
/** The quotient, or null for a divisor of zero. */
export const try_divide: (x: Input, divisor: Input) => Column = fixed("try_divide");
/** The remainder, or null for a divisor of zero. */
export const try_mod: (x: Input, divisor: Input) => Column = fixed("try_mod");
/** Rounds to that many decimal places, with halves away from zero. */
export const round: (x: Input, digits?: Input) => Column = fixed("round");
/** Rounds to that many decimal places, with halves to even. */
export const bround: (x: Input, digits?: Input) => Column = fixed("bround");
/** The nearest whole double, with halves to even. */
export const rint: (x: Input) => Column = fixed("rint");
/** Rounds down. */
export const floor: (x: Input, digits?: Input) => Column = fixed("floor");
/** Rounds up. */
export const ceil: (x: Input, digits?: Input) => Column = fixed("ceil");
/** The same as `ceil`. */
export const ceiling: typeof ceil = fixed("ceiling");
/** The square root. */
export const sqrt: (x: Input) => Column = fixed("sqrt");
/** The cube root. */
export const cbrt: (x: Input) => Column = fixed("cbrt");
/** `x` to a power. */
export const pow: (x: Input, exponent: Input) => Column = fixed("pow");
/** The same as `pow`. */
export const power: typeof pow = fixed("power");
/** e to the power `x`. */
export const exp: (x: Input) => Column = fixed("exp");
/** `exp(x) - 1` */
export const expm1: (x: Input) => Column = fixed("expm1");
/** The natural logarithm, or null unless `x` is positive. */
export const ln: (x: Input) => Column = fixed("ln");
/** The natural logarithm, or with two arguments, the one to that base. */
export const log: (baseOrX: Input, x?: Input) => Column = fixed("log");
/** The logarithm to base 10. */
export const log10: (x: Input) => Column = fixed("log10");
/** The logarithm to base 2. */
export const log2: (x: Input) => Column = fixed("log2");
/** `ln(1 + x)` */
export const log1p: (x: Input) => Column = fixed("log1p");
/** The length of the vector. */
export const hypot: (x: Input, y: Input) => Column = fixed("hypot");
/** The sine. */
export const sin: (x: Input) => Column = fixed("sin");
/** The cosine. */
export const cos: (x: Input) => Column = fixed("cos");
/** The tangent. */
export const tan: (x: Input) => Column = fixed("tan");
/** The inverse sine. */
export const asin: (x: Input) => Column = fixed("asin");
/** The inverse cosine. */
export const acos: (x: Input) => Column = fixed("acos");
/** The inverse tangent. */
export const atan: (x: Input) => Column = fixed("atan");
/** The angle of the point. */
export const atan2: (y: Input, x: Input) => Column = fixed("atan2");
/** The hyperbolic sine. */
export const sinh: (x: Input) => Column = fixed("sinh");
/** The hyperbolic cosine. */
export const cosh: (x: Input) => Column = fixed("cosh");
/** The hyperbolic tangent. */
export const tanh: (x: Input) => Column = fixed("tanh");
/** Radians as degrees. */
export const degrees: (x: Input) => Column = fixed("degrees");
/** Degrees as radians. */
export const radians: (x: Input) => Column = fixed("radians");
/** The number π. */
export const pi: () => Column = fixed("pi");
/** Euler's number. */
export const e: () => Column = fixed("e");
/** The factorial, or null outside 0 to 20. */
export const factorial: (x: Input) => Column = fixed("factorial");
/** `~x` */
export const bitwise_not: (x: Input) => Column = fixed("~");
/** `x << bits` */
export const shiftleft: (x: Input, bits: Input) => Column = fixed("shiftleft");
/** `x >> bits` */
export const shiftright: (x: Input, bits: Input) => Column = fixed("shiftright");
/** `x >>> bits` */
export const shiftrightunsigned: (x: Input, bits: Input) => Column = fixed("shiftrightunsigned");
/** The number of bits that are set. */
export const bit_count: (x: Input) => Column = fixed("bit_count");
/** A uniform double from 0 up to 1. A seed gives the numbers that it gives on Spark. */
export const rand: (seed?: Input) => Column = fixed("rand");
/** The same as `rand`. */
export const random: typeof rand = fixed("random");
/** A standard normal double. */
export const randn: (seed?: Input) => Column = fixed("randn");
