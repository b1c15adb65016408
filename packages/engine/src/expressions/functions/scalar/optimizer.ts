/** Functions that only the optimizer writes. No query can name them. */
import { analysisError } from "../../../core/common/errors.js";
import type { DecimalType } from "../../../core/data/types.js";
import type { Whole } from "../../../core/data/whole.js";
import { decimalOverflow } from "../cast/cast.js";
import { type Family, failure, type ScalarDefinition } from "../definition.js";
import { fitsDigits } from "../exact.js";

export const unnamed: ScalarDefinition = {
  usage: "arguments...",
  resolve(_, { name }) {
    throw analysisError("UNRESOLVED_ROUTINE", `There is no function \`${name}\`.`);
  },
};

export const optimizerFunctions: Family = {
  /** A decimal's digits as a long, which is how it is held anyway. */
  unscaled_value: { ...unnamed, print: ([x]) => `UnscaledValue(${x})`, inline: (_, [x]) => x },
  make_decimal: {
    ...unnamed,
    print: (args) => `MakeDecimal(${args})`,
    kernel(call) {
      const type = call.type as DecimalType;
      const overflow = failure(call, (digits: Whole) => decimalOverflow([digits, type.scale], type));
      return (digits: Whole) => (fitsDigits(digits, type.precision) ? digits : overflow(digits));
    },
  },
  /** Whether a key is among those of a join's other side. Only the driver computes it: see `formats/pruning.ts`. */
  dynamicpruningexpression: { ...unnamed, print: (args, _, name) => `${name}(${args.join(" IN ")})` },
  /** Never computed: it becomes a join. See `planning/optimizer/joined-subquery.ts`. */
  joined_subquery: {
    ...unnamed,
    takesNulls: true,
    print: ([subquery, ...args]) => `${subquery} of (${args.join(", ")})`,
  },
};
