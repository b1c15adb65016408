import type { Slice } from "../../../core/data/bytes.js";
import { BINARY, type DataType, INT, LONG, STRING } from "../../../core/data/types.js";
import type { Call } from "../../../core/plan/expressions.js";
import { containsKind, isNested } from "../cast/rules.js";
import { mismatch } from "../coercion.js";
import type { Emitter, Halves, Operand } from "../definition.js";
import { callOf, type Family, type Kernel, NEVER, type ScalarDefinition, synonym } from "../definition.js";
import { declareHalves, joined } from "../halves.js";
import type { HashAlgorithm } from "../hashing/hasher.js";
import { hasherOf } from "../hashing/hasher.js";
import { MURMUR3 } from "../hashing/murmur3.js";
import { seedXxhash, XXHASH64, xxhashWords } from "../hashing/xxhash64.js";
import { resultOf } from "../nested/in-place.js";
import { typed } from "../signature.js";
import { digester } from "../string/digests.js";
import { viewOf } from "../values.js";

const SEED = 42;

/** Each argument in turn is hashed with the hash so far as its seed. The kernel is one such step. */
function chained<Hash>(type: DataType, algorithm: HashAlgorithm<Hash>): ScalarDefinition {
  // V8 compiles a kernel's surroundings in as constants if all tasks call the very same one.
  const stateless = new Map<string, Kernel>();
  return {
    usage: "x, more...",
    takesNulls: true,
    print: (args, style, name) => `${name}(${args.join(", ")}${style === "plan" ? `, ${SEED}` : ""})`,
    resolve(args, site) {
      if (args.some((argument) => containsKind(argument.type, "map"))) {
        throw mismatch("HASH_MAP_TYPE", site, "equal maps can have different hashes, so maps are refused.");
      }
      return callOf(site.name, args, type, false);
    },
    kernel({ args: [{ type: hashed }] }) {
      const kernel = stateless.get(hashed.kind) ?? (hasherOf(hashed, algorithm) as Kernel);
      if (!isNested(hashed) && hashed.kind !== "decimal") stateless.set(hashed.kind, kernel);
      return kernel;
    },
  };
}

function emitMurmur(call: Call, code: Emitter): Operand {
  const { value: hash } = code.variable(INT);
  code.line(`${hash} = ${SEED};`);
  for (const argument of call.args) {
    const { value, isNull } = code.evaluate(argument);
    code.line(`if (!${isNull}) ${hash} = ${code.kernel({ ...call, args: [argument] })}(${value}, ${hash});`);
  }
  return { value: hash, isNull: NEVER };
}

/** The hash so far has one place in each thread, so all the arguments are computed first: one may be another hash. */
function xxhashHalves(call: Call, code: Emitter): Halves {
  const operands = call.args.map((argument) => code.evaluate(argument));
  const [words, halves] = [code.scratch(() => xxhashWords), declareHalves(code)];
  code.line(`${code.scratch(() => seedXxhash)}(${SEED});`);
  for (const [at, { value, isNull }] of operands.entries())
    code.line(`if (!${isNull}) ${code.kernel({ ...call, args: [call.args[at]] })}(${value});`);
  code.line(`${halves.low} = ${words}[0]; ${halves.high} = ${words}[1];`);
  return halves;
}

function digest(algorithm: string): ScalarDefinition {
  return {
    usage: "bytes",
    resolve: typed([BINARY], STRING),
    kernel() {
      const digestOf = digester();
      return (input: Slice) => digestOf(algorithm, input);
    },
  };
}

const SHA2_ALGORITHMS = new Map([0, 224, 256, 384, 512].map((size) => [size, `sha${size || 256}`]));

export const hashes: Family = {
  hash: { ...chained(INT, MURMUR3), emit: emitMurmur },
  xxhash64: {
    ...chained(LONG, XXHASH64),
    halves: xxhashHalves,
    emit: (call, code) =>
      resultOf(call, code, (give) => give({ value: joined(xxhashHalves(call, code)), isNull: NEVER })),
  },
  md5: digest("md5"),
  sha1: digest("sha1"),
  sha: synonym("sha1", "bytes"),
  sha2: {
    usage: "bytes, bits",
    resolve: typed([BINARY, INT], STRING, { nullable: true }),
    kernel() {
      const digestOf = digester();
      return (input: Slice, size: number) => {
        const algorithm = SHA2_ALGORITHMS.get(size);
        return algorithm === undefined ? null : digestOf(algorithm, input);
      };
    },
  },
  crc32: {
    usage: "bytes",
    resolve: typed([BINARY], LONG),
    kernel() {
      const { crc32 } = process.getBuiltinModule("node:zlib");
      return (input: Slice) => crc32(viewOf(input));
    },
  },
};
