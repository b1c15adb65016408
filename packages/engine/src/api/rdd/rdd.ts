import { analysisError } from "../../core/common/errors.js";
import { MAX_PARTITIONS } from "../../core/config/settings.js";
import type { Field } from "../../core/data/types.js";
import { newAttribute } from "../../core/plan/expressions.js";
import { outputOf } from "../../core/plan/logical.js";
import type { Lineage } from "../../driver/lineage/lineage.js";
import * as shuffles from "../../driver/lineage/shuffles.js";
import { coalesce, union } from "../../driver/lineage/sources.js";
import { spell } from "../../executor/objects/portable.js";
import type { Aggregator, FunctionStepKind } from "../../executor/rdd/steps.js";
import { callSite, capture } from "../../executor/user/capture.js";
import type { Captures } from "../../executor/user/closure.js";
import { shown } from "../../expressions/values/local-values.js";
import { relationOf } from "../../planning/analyzer/relation.js";
import { DataFrame } from "../dataframe.js";
import { fieldsOf, isNames, localRelation, type Schema } from "../local-data.js";
import type { ActionOptions } from "../session-state.js";
import { RDDActions, wholeNumber } from "./rdd-actions.js";

type Pairs<K, V> = RDD<readonly [K, V]>;
/** A number of partitions, the function's outer variables, or both. */
type ByKeyArguments = [captures?: Captures] | [numPartitions: number | undefined, captures?: Captures];

/** `toDF` without types infers them from this many objects. */
const INFERENCE_SAMPLE = 100;

export function partitionCount(count: unknown): number {
  return wholeNumber(count, "The number of partitions", 1, MAX_PARTITIONS);
}

function lineageOf(other: unknown): Lineage {
  if (other instanceof RDD) return other.lineage;
  const hint = "A DataFrame's is df.rdd, and an array's is sparkContext.parallelize(array).";
  throw analysisError("NOT_RDD", `Expected an RDD, and got ${shown(other)}.`, hint);
}

/**
 * JavaScript objects in partitions. Its functions travel to the executors as source, so each takes the outer variables
 * that it uses as a last argument: `rdd.map((x) => x * factor, { factor })`. A pair is a `[key, value]` array.
 */
export class RDD<T> extends RDDActions<T> {
  // The first form makes TypeScript infer an array of two as a pair, which then needs no annotation.
  /** One new object for each. */
  map<U extends [unknown, unknown]>(change: (item: T) => U, captures?: Captures): RDD<U>;
  map<U>(change: (item: T) => U, captures?: Captures): RDD<U>;
  map<U>(change: (item: T) => U, captures?: Captures): RDD<U> {
    return this.apply("map", change, captures);
  }

  /** Any number of new objects for each. */
  flatMap<U>(expand: (item: T) => Iterable<U>, captures?: Captures): RDD<U> {
    return this.apply("flatMap", expand, captures);
  }

  /** The objects for which the function gives a truthy value. */
  filter(keeps: (item: T) => unknown, captures?: Captures): RDD<T> {
    return this.apply("filter", keeps, captures);
  }

  /** Calls the function once for each partition. A generator function streams; one that builds an array holds it all. */
  mapPartitions<U>(change: (items: IterableIterator<T>) => Iterable<U>, captures?: Captures): RDD<U> {
    return this.apply("mapPartitions", change, captures);
  }

  /** `mapPartitions`, with the partition's number. */
  mapPartitionsWithIndex<U>(
    change: (index: number, items: IterableIterator<T>) => Iterable<U>,
    captures?: Captures,
  ): RDD<U> {
    return this.apply("mapPartitionsWithIndex", change, captures);
  }

  /** Each partition as one array. */
  glom(): RDD<T[]> {
    return this.mapPartitions((items) => [[...items]]);
  }

  /** Pairs each object with a key. */
  keyBy<K>(keyOf: (item: T) => K, captures?: Captures): RDD<[K, T]> {
    return this.apply("keyBy", keyOf, captures);
  }

  /** The partitions of both, without a shuffle. Duplicates stay. */
  union(other: RDD<T>): RDD<T> {
    return this.derive(union(callSite("union"), [this.lineage, lineageOf(other)]));
  }

  /** Joins neighbouring partitions, without a shuffle. */
  coalesce(numPartitions: number): RDD<T> {
    return this.derive(coalesce(callSite("coalesce"), this.lineage, partitionCount(numPartitions)));
  }

  /** Deals the objects out evenly, with a shuffle. */
  repartition(numPartitions: number): RDD<T> {
    return this.derive(shuffles.repartition(callSite("repartition"), this.lineage, partitionCount(numPartitions)));
  }

  /** One of each set of equal objects, with a shuffle. */
  distinct(numPartitions?: number): RDD<T> {
    return this.map((item) => [item, null])
      .reduceByKey(() => null, numPartitions)
      .keys();
  }

  /** The first half of each pair. */
  keys<K, V>(this: Pairs<K, V>): RDD<K> {
    return this.mapValues(() => null).map((pair) => pair[0]);
  }

  /** The second half of each pair. */
  values<K, V>(this: Pairs<K, V>): RDD<V> {
    return this.mapValues((value) => value).map((pair) => pair[1]);
  }

  /** Unlike `map` it cannot change a key, so the pairs need no new shuffle. */
  mapValues<K, V, U>(this: Pairs<K, V>, change: (value: V) => U, captures?: Captures): RDD<[K, U]> {
    return this.apply("mapValues", change, captures);
  }

  /** Any number of values for each, under the same key. */
  flatMapValues<K, V, U>(this: Pairs<K, V>, expand: (value: V) => Iterable<U>, captures?: Captures): RDD<[K, U]> {
    return this.apply("flatMapValues", expand, captures);
  }

  /** Combines each key's values, before the shuffle and again after it. */
  reduceByKey<K, V>(this: Pairs<K, V>, combine: (a: V, b: V) => V, ...rest: ByKeyArguments): RDD<[K, V]> {
    const [wide, captures] = this.byKey("reduceByKey", rest);
    const add = capture(wide.name, combine, captures);
    return this.combine(wide, { kind: "fold", add, merge: add });
  }

  /** As `reduceByKey`, for a total of another type. Each key starts with its own copy of `zero`. */
  aggregateByKey<K, V, U>(
    this: Pairs<K, V>,
    zero: U,
    add: (total: U, value: V) => U,
    merge: (a: U, b: U) => U,
    ...rest: ByKeyArguments
  ): RDD<[K, U]> {
    const [wide, captures] = this.byKey("aggregateByKey", rest);
    const functions = { add: capture(wide.name, add, captures), merge: capture(wide.name, merge, captures) };
    return this.combine(wide, { kind: "fold", zero: { spelled: spell(zero) }, ...functions });
  }

  /** Shuffles every value, and holds all those of one key in memory at once. */
  groupByKey<K, V>(this: Pairs<K, V>, numPartitions?: number): RDD<[K, V[]]> {
    return this.combine(this.wide("groupByKey", numPartitions), { kind: "group" });
  }

  /** Shuffles by the keys' hashes now, so that later steps by key, and joins, do not have to. */
  partitionBy<K, V>(this: Pairs<K, V>, numPartitions: number): RDD<[K, V]> {
    return this.derive(shuffles.partitionBy(this.wide("partitionBy", numPartitions), this.lineage));
  }

  /** Sorts all pairs: a sampling job, a shuffle by range, and a sort of each partition. */
  sortByKey<K, V>(this: Pairs<K, V>, ascending = true, numPartitions?: number): RDD<[K, V]> {
    return this.derive(shuffles.sortByKey(this.wide("sortByKey", numPartitions), this.lineage, ascending));
  }

  /** `sortByKey`, on a key that is computed from each object. */
  sortBy(keyOf: (item: T) => unknown, ascending = true, ...rest: ByKeyArguments): RDD<T> {
    const [{ partitions }, captures] = this.byKey("sortBy", rest);
    return this.keyBy(keyOf, captures).sortByKey(ascending, partitions).values();
  }

  /** Each key of either RDD, with its values from both. */
  cogroup<K, V, W>(this: Pairs<K, V>, other: Pairs<K, W>, numPartitions?: number): RDD<[K, [V[], W[]]]> {
    return this.grouped("cogroup", other, numPartitions);
  }

  /** Every pairing of values that have the same key. */
  join<K, V, W>(this: Pairs<K, V>, other: Pairs<K, W>, numPartitions?: number): RDD<[K, [V, W]]> {
    return this.grouped<K, V, W>("join", other, numPartitions).flatMapValues(function* ([left, right]) {
      for (const a of left) for (const b of right) yield [a, b] as [V, W];
    });
  }

  /** As `join`, but a value without a partner is paired with null. */
  leftOuterJoin<K, V, W>(this: Pairs<K, V>, other: Pairs<K, W>, numPartitions?: number): RDD<[K, [V, W | null]]> {
    return this.grouped<K, V, W>("leftOuterJoin", other, numPartitions).flatMapValues(function* ([left, right]) {
      for (const a of left) for (const b of right.length > 0 ? right : [null]) yield [a, b] as [V, W | null];
    });
  }

  /** An action: the pairs, by key. Of several with one key, the last stays. */
  async collectAsMap<K, V>(this: Pairs<K, V>, options?: ActionOptions): Promise<Map<K, V>> {
    return new Map(await this.mapValues((value) => value).collect(options));
  }

  /** An action: how many pairs each key has. */
  countByKey<K, V>(this: Pairs<K, V>, options?: ActionOptions): Promise<Map<K, number>> {
    return this.mapValues(() => 1)
      .reduceByKey((a, b) => a + b)
      .collectAsMap(options);
  }

  /** An action: how often each object occurs. */
  countByValue(options?: ActionOptions): Promise<Map<T, number>> {
    return this.map((item) => [item, null]).countByKey(options);
  }

  /**
   * The objects as rows: each is an object, an array in the columns' order, or one plain value. Without types the
   * result is a promise, since a job must first fetch some objects to infer them from.
   */
  toDF(schema: Schema): DataFrame;
  toDF(names?: readonly string[]): Promise<DataFrame>;
  toDF(schema?: Schema | readonly string[]): DataFrame | Promise<DataFrame> {
    if (schema !== undefined && !isNames(schema)) return this.asRows(fieldsOf(schema));
    return this.take(INFERENCE_SAMPLE).then((sample) =>
      this.asRows(outputOf(localRelation(sample, schema, this.session.timeZone).plan)),
    );
  }

  private asRows(fields: readonly Field[]): DataFrame {
    const output = fields.map(({ name, type, nullable }) => newAttribute(name, type, nullable));
    return new DataFrame(this.session, relationOf({ kind: "LogicalRDD", output, rdd: this.lineage.reference() }));
  }

  private derive<U>(lineage: Lineage): RDD<U> {
    return new RDD(this.session, lineage);
  }

  private apply<U>(kind: FunctionStepKind, code: unknown, captures?: Captures): RDD<U> {
    const site = callSite(kind);
    return this.derive(this.lineage.transform(site, { kind, code: capture(site, code, captures) }));
  }

  private wide(verb: string, numPartitions: unknown): shuffles.Wide {
    const partitions = numPartitions === undefined ? undefined : partitionCount(numPartitions);
    return { name: callSite(verb), partitions, settings: this.session.conf.settings };
  }

  private byKey(verb: string, [first, second]: ByKeyArguments): [shuffles.Wide, Captures | undefined] {
    return typeof first === "object" ? [this.wide(verb, undefined), first] : [this.wide(verb, first), second];
  }

  private combine<U>(wide: shuffles.Wide, aggregator: Aggregator): RDD<U> {
    return this.derive(shuffles.combineByKey(wide, this.lineage, aggregator));
  }

  private grouped<K, V, W>(verb: string, other: Pairs<K, W>, numPartitions?: number): RDD<[K, [V[], W[]]]> {
    return this.derive(shuffles.cogroup(this.wide(verb, numPartitions), [this.lineage, lineageOf(other)]));
  }
}
