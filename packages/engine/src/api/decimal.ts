import { sparkError } from "../common/errors.js";
import type { DecimalType } from "../data/types.js";
import type { Whole } from "../data/whole.js";
import { formatDecimal } from "../functions/text.js";
import { decimalLiteral } from "../sql/literals.js";

/** An exact decimal number of up to 38 digits: what a `decimal` column holds. */
export class Decimal {
  /** The value is `unscaled` divided by ten to the power `scale`. */
  constructor(
    readonly unscaled: bigint,
    readonly scale: number,
  ) {}

  /** Reads text such as `"12.50"`. */
  static parse(text: string): Decimal {
    const parsed = decimalLiteral(text.trim());
    if (parsed) return new Decimal(BigInt(parsed.value as Whole), (parsed.type as DecimalType).scale);
    throw sparkError(
      "SparkNumberFormatException",
      "CAST_INVALID_INPUT",
      `"${text}" is not a decimal of up to 38 digits.`,
    );
  }

  /** Every digit, with trailing zeros up to the scale. */
  toString(): string {
    return formatDecimal(this.unscaled, this.scale);
  }

  /** The nearest double. */
  valueOf(): number {
    return Number(this.toString());
  }

  /** A number if that loses no digit, and otherwise the text. */
  toJSON(): number | string {
    const digits = (text: string): string => text.replace(/e.*|\D/g, "").replace(/^0+|0+$/g, "");
    return digits(String(this.valueOf())) === digits(String(this.unscaled)) ? this.valueOf() : this.toString();
  }

  /** How `console.log` shows it. */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return `Decimal(${this})`;
  }
}
