import { writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { serialize } from "node:v8";
import { sparkError } from "../../core/common/errors.js";
import type { LogicalPlan } from "../../core/plan/logical.js";
import { newNodeId } from "../../core/plan/physical.js";
import type { OpenQuery } from "../../driver/execution/query.js";
import * as sources from "../../driver/lineage/sources.js";
import { spell } from "../../executor/objects/portable.js";
import { sizeOf } from "../../executor/objects/size.js";
import { addModule } from "../../executor/task/user-modules.js";
import { Accumulator } from "../../executor/user/accumulator.js";
import { Broadcast } from "../../executor/user/broadcast.js";
import { callSite } from "../../executor/user/capture.js";
import { shown, toText } from "../../expressions/values/local-values.js";
import type { Row } from "../../expressions/values/results.js";
import type { SessionState } from "../session-state.js";
import { partitionCount, RDD } from "./rdd.js";
import { wholeNumber } from "./rdd-actions.js";

let lastAccumulator = 0;

/** Makes RDDs, and the variables that their functions share. */
export class SparkContext {
  /** Use `spark.sparkContext`. */
  constructor(private readonly session: SessionState) {}

  /** The number of partitions of `parallelize` and `range`: `spark.default.parallelism`, or else the cores. */
  get defaultParallelism(): number {
    return this.session.backend.defaultParallelism;
  }

  /** Where `df.checkpoint()` saves rows. */
  setCheckpointDir(folder: string): void {
    this.session.checkpointDir = folder;
  }

  /** Copies the driver's objects into partitions. */
  parallelize<T extends [unknown, unknown]>(items: Iterable<T>, numPartitions?: number): RDD<T>;
  parallelize<T>(items: Iterable<T>, numPartitions?: number): RDD<T>;
  parallelize<T>(items: Iterable<T>, numPartitions = this.defaultParallelism): RDD<T> {
    if (!(Symbol.iterator in Object(items))) {
      const reason = `parallelize takes an array or another iterable, and was given ${shown(items)}.`;
      throw sparkError("SparkIllegalArgumentException", "INVALID_PARAMETER_VALUE", reason);
    }
    const { backend, conf } = this.session;
    const slices = partitionCount(numPartitions);
    return new RDD(
      this.session,
      sources.parallelize(backend.cluster, callSite("parallelize"), [...items], slices, conf.settings),
    );
  }

  /** The numbers from `start` up to but not including `end`. One argument is the end. */
  range(start: number, end?: number, step = 1, numPartitions = this.defaultParallelism): RDD<number> {
    const [from, to, by] = (end === undefined ? [0, start, step] : [start, end, step]).map((value) =>
      wholeNumber(value, "An argument of range", Number.MIN_SAFE_INTEGER),
    );
    if (by === 0)
      throw sparkError("SparkIllegalArgumentException", "INVALID_PARAMETER_VALUE", "The step of a range cannot be 0.");
    const count = Math.max(0, Math.ceil((to - from) / by));
    const numbers = { kind: "range", start: from, step: by, count, slices: partitionCount(numPartitions) } as const;
    return new RDD(this.session, sources.range(this.session.backend.cluster, callSite("range"), numbers));
  }

  /** The lines of UTF-8 files. A path may be a folder or a glob, and a file may be gzipped. */
  textFile(paths: string | readonly string[], minPartitions = Math.min(2, this.defaultParallelism)): RDD<string> {
    const { cluster } = this.session.backend;
    return new RDD(
      this.session,
      sources.textFile(
        cluster,
        callSite("textFile"),
        [paths].flat().map((path) => toText(path, "A path")),
        partitionCount(minPartitions),
      ),
    );
  }

  /** Shares a copy of a large value. Pass the result to a function, and read its `value` there. */
  broadcast<T>(value: T): Broadcast<T> {
    this.session.action("broadcast");
    const { cluster } = this.session.backend;
    const id = newNodeId();
    const path = join(cluster.folder, `broadcast_${id}`);
    writeFileSync(path, serialize(spell(value)));
    return new Broadcast({ id, path, size: sizeOf(value) }, async () => {
      await rm(path, { force: true });
      await cluster.dropBroadcastVariable(id);
    });
  }

  /** A sum that tasks add to. It is a JavaScript number, and so exact up to 2^53. */
  longAccumulator(): Accumulator {
    return new Accumulator(++lastAccumulator);
  }

  /** The same as `longAccumulator`, since JavaScript has one kind of number. */
  doubleAccumulator(): Accumulator {
    return this.longAccumulator();
  }

  /** A list that tasks add to. */
  collectionAccumulator<T>(): Accumulator<T, T[]> {
    return new Accumulator(-++lastAccumulator);
  }

  /**
   * Has the executors import a module too: `await sc.addModule(import.meta.resolve("./geo.ts"))`. The module, and each
   * function that it exports, can then be passed as a variable, and keeps its own surroundings.
   */
  async addModule<Module = Record<string, unknown>>(module: string | URL): Promise<Module> {
    const name = String(module);
    const url = isBuiltin(name) || name.startsWith("file:") ? name : pathToFileURL(name).href;
    const namespace = await addModule(url).catch((error: Error) => {
      const hint = 'Name a package, or a file beside your program, with import.meta.resolve("./file.js").';
      throw sparkError("SparkException", "MODULE_NOT_LOADED", `Could not import ${name}: ${error.message}`, hint);
    });
    this.session.backend.cluster.modules.add(url);
    return namespace as Module;
  }

  /** @internal */
  rowsOf(plan: LogicalPlan): RDD<Row> {
    const { session } = this;
    const open = (): Promise<OpenQuery> => session.backend.engine.prepare(plan).open(session.action("rdd"));
    return new RDD(session, sources.rowsOf(session.backend.cluster, callSite("rdd"), open));
  }
}
