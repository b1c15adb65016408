import { Bytes } from "../../core/data/bytes.js";
import { highWord, lowWord, type Whole } from "../../core/data/whole.js";
import { hashBytes } from "./hashing/murmur3.js";

const SEED_HASH = 0x3c074a61;
const seedBytes = Bytes.allocate(8);

/** A fair choice below `bound`, from draws of 31 bits. */
export function boundedInt(bound: number, draw: () => number): number {
  if ((bound & (bound - 1)) === 0) return Math.floor((bound * draw()) / 2 ** 31);
  for (;;) {
    const drawn = draw();
    const value = drawn % bound;
    if (drawn - value + bound - 1 < 2 ** 31) return value;
  }
}

/** Spark's generator, bit for bit. Its 64 bits of state are two halves, so that a step needs no BigInt. */
export class XorShiftRandom {
  private readonly state = new Int32Array(2);
  private spareGaussian: number | undefined;

  constructor(seed: Whole) {
    seedBytes.view.setInt32(0, highWord(seed));
    seedBytes.view.setInt32(4, lowWord(seed));
    this.state[0] = hashBytes(seedBytes, 0, 8, SEED_HASH);
    this.state[1] = hashBytes(seedBytes, 0, 8, this.state[0]);
  }

  nextDouble(): number {
    return ((this.step() & 0x3ffffff) * 2 ** 27 + (this.step() & 0x7ffffff)) / 2 ** 53;
  }

  nextInt(bound: number): number {
    return boundedInt(bound, () => this.step() & 0x7fffffff);
  }

  /** Marsaglia's polar method, which gives two values at a time. */
  nextGaussian(): number {
    const spare = this.spareGaussian;
    this.spareGaussian = undefined;
    if (spare !== undefined) return spare;
    for (;;) {
      const x = 2 * this.nextDouble() - 1;
      const y = 2 * this.nextDouble() - 1;
      const square = x * x + y * y;
      if (square >= 1 || square === 0) continue;
      const scale = Math.sqrt((-2 * Math.log(square)) / square);
      this.spareGaussian = y * scale;
      return x * scale;
    }
  }

  /** XORs the state with itself shifted left 21, right 35 and left 4, and returns the low half. */
  step(): number {
    const { state } = this;
    let low = state[0];
    const high = state[1] ^ ((state[1] << 21) | (low >>> 11));
    low ^= (low << 21) ^ (high >>> 3);
    state[1] = high ^ ((high << 4) | (low >>> 28));
    state[0] = low ^ (low << 4);
    return state[0];
  }
}
