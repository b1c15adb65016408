import { sparkError } from "../../core/common/errors.js";
import { StorageLevel, type StorageLevelName } from "../../core/plan/storage-level.js";
import { type Lineage, objectPlan } from "../../driver/lineage/lineage.js";
import { QueryRunner } from "../../driver/scheduler/query-runner.js";
import { spell, unspell } from "../../executor/objects/portable.js";
import { unpackObjects } from "../../executor/objects/serializer.js";
import { END } from "../../executor/objects/source.js";
import type { Folding } from "../../executor/rdd/steps.js";
import { callSite, capture } from "../../executor/user/capture.js";
import type { Captures } from "../../executor/user/closure.js";
import { shown } from "../../expressions/values/local-values.js";
import type { ActionOptions, SessionState } from "../session-state.js";

/** Each round of `take` reads this many times as many partitions. */
const SCALE_UP = 4;

export function wholeNumber(value: unknown, what: string, least: number, most = Number.MAX_SAFE_INTEGER): number {
  if (Number.isSafeInteger(value) && (value as number) >= least && (value as number) <= most) return value as number;
  const limits = least === Number.MIN_SAFE_INTEGER ? "" : ` from ${least} to ${most}`;
  const reason = `${what} must be a whole number${limits}, and is ${shown(value)}.`;
  throw sparkError("SparkIllegalArgumentException", "INVALID_PARAMETER_VALUE", reason);
}

/** The half of an RDD that caches and runs it. A function's outer variables go in `captures`: `{ factor }`. */
export class RDDActions<T> {
  constructor(
    /** @internal */ readonly session: SessionState,
    /** @internal */ readonly lineage: Lineage,
  ) {}

  /** The number in its blocks' names: `rdd_7_0`. */
  get id(): number {
    return this.lineage.id;
  }

  /** Names it on the Storage page. */
  setName(name: string): this {
    this.lineage.name = String(name);
    return this;
  }

  /** Keeps its partitions once they are computed. The default, `MEMORY_ONLY`, keeps them as live objects. */
  persist(level: StorageLevel | StorageLevelName = "MEMORY_ONLY"): this {
    const [old, wanted] = [this.lineage.level, this.session.storageLevel(level)];
    if ((old.useMemory || old.useDisk) && JSON.stringify(old) !== JSON.stringify(wanted)) {
      const reason = "Cannot change storage level of an RDD after it was already assigned a level.";
      throw sparkError("SparkUnsupportedOperationException", "STORAGE_LEVEL_SET", reason, "Await unpersist() first.");
    }
    this.lineage.level = wanted;
    return this;
  }

  /** `persist("MEMORY_ONLY")` */
  cache(): this {
    return this.persist();
  }

  /** Drops its blocks from memory and disk. */
  async unpersist(): Promise<void> {
    this.lineage.level = StorageLevel.NONE;
    await this.lineage.cluster.dropCache(this.id);
  }

  /** The level at which it is cached, or `StorageLevel.NONE`. */
  getStorageLevel(): StorageLevel {
    return this.lineage.level;
  }

  /** After `sortByKey` or `df.rdd` this runs the jobs that decide the number. */
  getNumPartitions(options?: ActionOptions): Promise<number> {
    return this.runner(callSite("getNumPartitions"), options).partitionCount(objectPlan(this.lineage.reference()));
  }

  /** Brings every object to the driver. */
  async collect(options?: ActionOptions): Promise<T[]> {
    return this.fetch(this.lineage, callSite("collect"), options);
  }

  /** The first objects. It reads one partition, and then more only as needed. */
  async take(count: number, options?: ActionOptions): Promise<T[]> {
    const site = callSite("take");
    wholeNumber(count, "The count of take", 0);
    const partitions = await this.getNumPartitions(options);
    let found: T[] = [];
    for (let from = 0; from < partitions && found.length < count; ) {
      const to = Math.min(partitions, from + Math.max(1, SCALE_UP * from));
      const limited = this.lineage.transform(site, { kind: "take", limit: count - found.length });
      const round = Array.from({ length: to - from }, (_, at) => from + at);
      found = found.concat(await this.fetch<T>(limited, site, options, round));
      from = to;
    }
    return found.slice(0, count);
  }

  /** The first object. It is an error if there is none. */
  async first(options?: ActionOptions): Promise<T> {
    return atLeastOne(await this.take(1, options), "first")[0];
  }

  /** Whether there are no objects. */
  async isEmpty(options?: ActionOptions): Promise<boolean> {
    return (await this.take(1, options)).length === 0;
  }

  /** The number of objects. */
  async count(options?: ActionOptions): Promise<number> {
    const site = callSite("count");
    const add = capture(site, (count: number) => count + 1);
    return (await this.totals<number>(site, { zero: { spelled: 0 }, add }, options)).reduce(plus, 0);
  }

  /** The total of an RDD of numbers. */
  async sum(this: RDDActions<number>, options?: ActionOptions): Promise<number> {
    const site = callSite("sum");
    const add = capture(site, (total: number, item: unknown) => {
      if (typeof item !== "number")
        throw new TypeError(`sum adds numbers, and met a value of the type ${typeof item}.`);
      return total + item;
    });
    return (await this.totals<number>(site, { zero: { spelled: 0 }, add }, options)).reduce(plus, 0);
  }

  /** Combines the objects two at a time: within each partition, and then on the driver. */
  async reduce(combine: (a: T, b: T) => T, captures?: Captures, options?: ActionOptions): Promise<T> {
    const site = callSite("reduce");
    const totals = await this.totals<T>(site, { add: capture(site, combine, captures) }, options);
    return atLeastOne(totals, "reduce").reduce((a, b) => combine(a, b));
  }

  /** Each partition adds its objects to a copy of `zero`, and the driver merges those totals into one more copy. */
  async aggregate<U>(
    zero: U,
    add: (total: U, item: T) => U,
    merge: (a: U, b: U) => U,
    captures?: Captures,
    options?: ActionOptions,
  ): Promise<U> {
    const site = callSite("aggregate");
    const spelled = spell(zero);
    const totals = await this.totals<U>(site, { zero: { spelled }, add: capture(site, add, captures) }, options);
    return totals.reduce((a, b) => merge(a, b), unspell(spelled) as U);
  }

  /** `reduce` with a starting value, so that it also works on nothing. */
  fold(zero: T, combine: (a: T, b: T) => T, captures?: Captures, options?: ActionOptions): Promise<T> {
    return this.aggregate(zero, combine, combine, captures, options);
  }

  /** Runs a function on the executors for each object, such as one that adds to an accumulator. */
  async foreach(visit: (item: T) => void, captures?: Captures, options?: ActionOptions): Promise<void> {
    const site = callSite("foreach");
    await this.fetch(
      this.lineage.transform(site, { kind: "foreach", code: capture(site, visit, captures) }),
      site,
      options,
    );
  }

  private totals<U>(site: string, folding: Folding, options?: ActionOptions): Promise<U[]> {
    return this.fetch(this.lineage.transform(site, { kind: "fold", ...folding }), site, options);
  }

  private runner(site: string, options?: ActionOptions): QueryRunner {
    const { description = site, signal } = this.session.action(site.split(" ")[0], options);
    return new QueryRunner(this.lineage.cluster, this.session.conf.settings, { description, signal });
  }

  private async fetch<U>(lineage: Lineage, site: string, options?: ActionOptions, partitions?: number[]): Promise<U[]> {
    const items: U[] = [];
    for (const { frames } of await this.runner(site, options).fetchPartitions(
      objectPlan(lineage.reference()),
      partitions,
    )) {
      const source = unpackObjects(frames, this.session.conf.settings);
      for (let item = source(); item !== END; item = source()) items.push(item as U);
    }
    return items;
  }
}

function plus(a: number, b: number): number {
  return a + b;
}

function atLeastOne<T>(items: T[], action: string): T[] {
  if (items.length > 0) return items;
  throw sparkError(
    "SparkUnsupportedOperationException",
    "EMPTY_COLLECTION",
    `${action} was called on an empty collection.`,
  );
}
