/**
 * Generated code for longs that pass 2^53, as hashes and the products of modular arithmetic do. As a `Whole`, each would
 * be a `bigint` that V8 allocates. On their way to a remainder or a mask they are two 32-bit variables instead.
 *
 * The low half of a sum or a product is ordinary 32-bit arithmetic. A double has the whole result to within a few
 * thousand, which is near enough to give the high half exactly.
 */
import { INT } from "../../core/data/types.js";
import type { Call, Expression } from "../../core/plan/expressions.js";
import type { Emitter, Halves, Operand } from "./definition.js";
import { NEVER } from "./definition.js";
import { SURELY_LONG } from "./longs.js";
import { resultOf } from "./nested/in-place.js";

/** The source of a result's halves. Unless `when` holds, the function's kernel computes it, or fails. */
type Rule = (a: Halves, b: Halves) => Halves & { readonly when: string };

function roughly({ low, high }: Halves): string {
  return `(${high} * 4294967296 + (${low} >>> 0))`;
}

function near(rough: string, low: string): ReturnType<Rule> {
  return { when: `Math.abs(${rough}) < ${SURELY_LONG}`, low, high: `highWordNear(${rough}, ${low})` };
}

function bitwise(operator: string): Rule {
  return (a, b) => ({ when: "true", low: `${a.low} ${operator} ${b.low}`, high: `${a.high} ${operator} ${b.high}` });
}

function remainder(keepsSign: boolean): Rule {
  return (a, b) => {
    const rest = `${keepsSign ? "remainderNear" : "residueNear"}(${roughly(a)}, ${a.low}, ${b.low})`;
    return { when: `${b.high} === 0 && ${b.low} > 0`, low: rest, high: "low >> 31" };
  };
}

const RULES = new Map<string, Rule>([
  ["+", (a, b) => near(`${roughly(a)} + ${roughly(b)}`, `(${a.low} + ${b.low}) | 0`)],
  ["-", (a, b) => near(`${roughly(a)} - ${roughly(b)}`, `(${a.low} - ${b.low}) | 0`)],
  ["*", (a, b) => near(`${roughly(a)} * ${roughly(b)}`, `Math.imul(${a.low}, ${b.low})`)],
  ["abs", (a) => near(`Math.abs(${roughly(a)})`, `((${a.low} ^ (${a.high} >> 31)) - (${a.high} >> 31)) | 0`)],
  ["&", bitwise("&")],
  ["|", bitwise("|")],
  ["^", bitwise("^")],
  ["%", remainder(true)],
  ["pmod", remainder(false)],
]);

/** Parts that lie deeper are computed as usual, and so only once however often they are used. */
const MOST_LEVELS = 4;

function ruleOf({ name, type, args }: Call): Rule | undefined {
  return [type, ...args.map((argument) => argument.type)].every(({ kind }) => kind === "long")
    ? RULES.get(name)
    : undefined;
}

function isOftenLarge(part: Expression, code: Emitter, level: number): part is Call {
  if (part.kind !== "Call" || level > MOST_LEVELS) return false;
  if (code.definitionOf(part).halves) return true;
  if (!ruleOf(part) || part.name === "%" || part.name === "pmod") return false;
  return part.name === "*" || part.args.some((argument) => isOftenLarge(argument, code, level + 1));
}

export function declareHalves(code: Emitter): Halves {
  return { low: code.variable(INT).value, high: code.variable(INT).value };
}

export function joined({ low, high }: Halves): string {
  return `fromWords(${low}, ${high})`;
}

function split(whole: string, { low, high }: Halves): string {
  return `${low} = lowWord(${whole}); ${high} = highWord(${whole});`;
}

/** The code of `use` runs unless the value is null. */
function withHalves(part: Expression, code: Emitter, level: number, use: (halves: Halves) => void): void {
  if (isOftenLarge(part, code, level)) {
    const own = code.definitionOf(part).halves?.(part, code);
    if (own) use(own);
    else withResult(part, code, level, use);
    return;
  }
  const { value, isNull } = code.evaluate(part);
  code.block(`!${isNull}`, () => {
    const halves = declareHalves(code);
    code.line(split(value, halves));
    use(halves);
  });
}

function withResult(call: Call, code: Emitter, level: number, use: (halves: Halves) => void): void {
  const compute = (...operands: Halves[]): void =>
    code.block("true", (leave) => {
      const { when, low, high } = (ruleOf(call) as Rule)(operands[0], operands[1]);
      const result = declareHalves(code);
      code.line(`if (${when}) { ${result.low} = low = ${low}; ${result.high} = ${high}; } else {
        const exact = ${code.kernel(call)}(${operands.map(joined).join(", ")});
        if (exact === null) ${leave} ${split("exact", result)} }`);
      use(result);
    });
  const [first, second] = call.args;
  withHalves(first, code, level + 1, (a) =>
    second ? withHalves(second, code, level + 1, (b) => compute(a, b)) : compute(a),
  );
}

/** The `emit` of a function that makes a large long small again. */
export function emitOnHalves(call: Call, code: Emitter): Operand | undefined {
  if (!ruleOf(call) || !call.args.some((argument) => isOftenLarge(argument, code, 1))) return undefined;
  return resultOf(call, code, (give) =>
    withResult(call, code, 0, (halves) => give({ value: joined(halves), isNull: NEVER })),
  );
}
