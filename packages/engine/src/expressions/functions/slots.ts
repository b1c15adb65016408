/** Source that reads and writes one slot of a vector. `vector` names it, and `bindArrays` must have run for it. */
import { type DataType, layoutOf } from "../../core/data/types.js";
import { NEVER, type Operand } from "./definition.js";
import { formOf } from "./values.js";

export function bindArrays(vector: string): string {
  return `const ${vector}w = ${vector}.words, ${vector}d = ${vector}.doubles, ${vector}n = ${vector}.nulls, ${vector}h = +${vector}.hasNulls | 0;`;
}

function wordsOf(vector: string, index: string): [string, string] {
  return [`${vector}w[${index} << 1]`, `${vector}w[(${index} << 1) | 1]`];
}

/** `slice` gives the name of a Slice to reuse. It also needs a variable named `low`. */
export function readSlot(type: DataType, vector: string, index: string, slice: () => string): string {
  const [first, second] = wordsOf(vector, index);
  switch (formOf(type)) {
    case "boolean":
      return `${first} !== 0`;
    case "int":
      return first;
    case "double":
      return `${vector}d[${index}]`;
    case "slice":
      return `${slice()}.point(${vector}.bytes, ${second}, ${first})`;
    case "whole":
      if (layoutOf(type) === "slice") return `${first} === 0 ? 0 : ${vector}.getWhole(${index})`;
      return `(low = ${first}) >> 31 === ${second} ? low : fromWords(low, ${second})`;
  }
}

function writeValue(type: DataType, vector: string, index: string, value: string): string {
  const [first, second] = wordsOf(vector, index);
  switch (formOf(type)) {
    case "boolean":
      return `${first} = ${value} ? 1 : 0;`;
    case "int":
      return `${first} = ${value};`;
    case "double":
      return `${vector}d[${index}] = ${value};`;
    case "slice":
      return `${vector}.setSlice(${index}, ${value}.bytes, ${value}.start, ${value}.length);`;
    case "whole": {
      const general = `${vector}.setWhole(${index}, ${value});`;
      if (layoutOf(type) === "slice") return general;
      const high = `(${value} | 0) === ${value} ? ${value} >> 31 : Math.floor(${value} / 4294967296)`;
      return `if (typeof ${value} === "number") { ${first} = ${value}; ${second} = ${high}; } else ${general}`;
    }
  }
}

function orNull(vector: string, index: string, { isNull }: Operand, write: string): string {
  return isNull === NEVER ? write : `if (${isNull}) ${vector}.setNull(${index}); else { ${write} }`;
}

/** Writes to a vector that has just been reset. */
export function writeSlot(type: DataType, vector: string, index: string, operand: Operand): string {
  return orNull(vector, index, operand, writeValue(type, vector, index, operand.value));
}

/** Adds one to a long. */
export function incrementSlot(vector: string, index: string): string {
  return `if ((${vector}w[${index} << 1] = (${vector}w[${index} << 1] + 1) | 0) === 0) ${vector}w[(${index} << 1) | 1]++;`;
}

/** Replaces a value. A wide decimal keeps its 16 bytes, so that a running total leaves no garbage. */
export function overwriteSlot(type: DataType, vector: string, index: string, operand: Operand): string {
  let write = writeValue(type, vector, index, operand.value);
  if (type.kind === "decimal" && layoutOf(type) === "slice") {
    const inPlace = `writeWide(${vector}.bytes.view, ${vector}w[2 * ${index} + 1], ${operand.value});`;
    write = `if (${vector}n[${index}] === 0) ${inPlace} else ${write}`;
  }
  return orNull(vector, index, operand, `${write} ${vector}n[${index}] = 0;`);
}
