/** Compiles expressions to loops over batches. Compiling happens once for each thread, so tiny tasks pay little. */

export { type Accumulator, createAccumulator } from "./aggregates/accumulator.js";
export { compilePredicate, keepPassing } from "./predicate.js";
export {
  compileProjection,
  evaluateConstant,
  type KeyedRows,
  type Projection,
  withKeys,
} from "./projection.js";
