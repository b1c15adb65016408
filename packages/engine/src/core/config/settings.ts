/** Every setting that Spillway models, with Spark's key and default. Keys under `spark.sql.` can change at run time. */
import { StorageLevel, type StorageLevelName } from "../plan/storage-level.js";
import { duration, flag, integer, oneOf, type Parser, pattern, real, size, text, timeZone } from "./parsers.js";

export interface Setting<Value> {
  readonly parser: Parser<Value>;
  readonly fallback: string | undefined;
  readonly doc: string;
}

function setting<Value>(parser: Parser<Value>, fallback: string, doc: string): Setting<Value> {
  return { parser, fallback, doc };
}

function optional<Value>(parser: Parser<Value>, doc: string): Setting<Value | undefined> {
  return { parser, fallback: undefined, doc };
}

/** The most partitions that a shuffle or a scan may be asked for. */
export const MAX_PARTITIONS = 1_000_000;

const count = integer(1);
const partitions = integer(1, MAX_PARTITIONS);
const share = real(0, 1);
const bytes = size();
const someBytes = size("b", 1);
const threshold = size("b", Number.NEGATIVE_INFINITY);
const MAX_INT = "2147483647";
const MAX_ARRAY = "2147483632";
const MAX_LONG = "9223372036854775807";
const JAVA = "org.apache.spark.serializer.JavaSerializer";
export const KRYO = "org.apache.spark.serializer.KryoSerializer";
const calendars = oneOf("CORRECTED", "LEGACY", "EXCEPTION");
const levels = oneOf(...(Object.keys(StorageLevel) as StorageLevelName[]));

// biome-ignore format: one setting to a line reads as a table
export const SETTINGS = {
  "spark.app.name": setting(text, "Spillway", "The name in the event log."),
  "spark.master": optional(text, "`local[N]`, `local[*]` (the default) or `local-cluster[executors,cores,MiB]`."),
  "spark.remote": optional(text, "A Spark Connect server to run on, as `sc://host:port`. See [Running on Spark](../guides/remote.md)."),
  "spark.local.dir": optional(text, "Where spill, shuffle and cache files go. Unset: the system's temporary folder."),
  "spark.checkpoint.dir": optional(text, "Where `checkpoint()` saves rows, unless `setCheckpointDir` was called."),
  "spark.default.parallelism": optional(partitions, "Unset: the total number of cores."),
  "spark.eventLog.enabled": setting(flag, "false", "Whether to write an event log. The command line turns it on."),
  "spark.eventLog.dir": setting(text, ".spillway/events", "The folder for event logs."),
  "spark.redaction.regex": setting(pattern, "(?i)secret|password|token|access[.]?key", "Settings whose key or value matches are hidden in the event log, as are those that look like secrets."),

  "spark.driver.memory": setting(size("m"), "1g", "The driver's heap, which under `local[N]` is also the executor's."),
  "spark.driver.maxResultSize": setting(bytes, "1g", "The most that one stage may return to the driver. 0 is no limit."),
  "spark.executor.memory": optional(size("m"), "Each executor's heap under `local-cluster`. Unset: the size in the master."),
  "spark.executor.cores": optional(count, "Each executor's cores under `local-cluster`."),
  "spark.cores.max": optional(count, "The cores of all executors together."),
  "spark.executor.memoryOverhead": optional(size("m"), "The container's room beyond the heap."),
  "spark.executor.memoryOverheadFactor": setting(real(0), "0.1", "The overhead as a share of the heap, when it is not set."),
  "spark.executor.minMemoryOverhead": setting(size("m"), "384m", "The least overhead, when it is not set."),
  "spark.executor.pyspark.memory": optional(size("m"), "Room in the container for Python workers, each of which gets one core's share. Unset: they use the overhead."),
  "spark.task.cpus": setting(count, "1", "The cores that each task takes."),
  "spark.task.maxFailures": setting(count, "4", "Failures of one task that abort its job, under `local-cluster`."),
  "spark.stage.maxConsecutiveAttempts": setting(count, "4", "Fetch failures of one stage that abort its job."),
  "spark.executor.heartbeatInterval": setting(duration("ms"), "10s", "How often an executor reports that it is alive."),
  "spark.network.timeout": setting(duration("s"), "120s", "The silence after which an executor counts as lost, or a remote server (then `20s` by default)."),

  "spark.memory.fraction": setting(share, "0.6", "The share of the heap, less 300 MiB, for execution and storage."),
  "spark.memory.storageFraction": setting(share, "0.5", "The part of that region from which execution cannot evict."),
  "spark.memory.offHeap.enabled": setting(flag, "false", "Whether execution uses the off-heap pool in place of the heap's."),
  "spark.memory.offHeap.size": setting(bytes, "0", "The size of the off-heap pool."),
  "spark.buffer.pageSize": optional(size("b", 1024), "Unset: derived from the execution pool and the cores."),
  "spark.testing.memory": optional(someBytes, "Replaces the heap size, so that tiny data spills."),
  "spark.testing.reservedMemory": setting(bytes, "300m", "Replaces the reserved 300 MiB."),
  "spark.storage.unrollMemoryThreshold": setting(bytes, "1m", "What a block reserves before it is computed."),
  "spark.storage.unrollMemoryCheckPeriod": setting(count, "16", "The elements between checks of a growing block."),
  "spark.storage.unrollMemoryGrowthFactor": setting(real(1), "1.5", "How far ahead of its size a growing block reserves."),
  "spark.serializer": setting(oneOf(JAVA, KRYO), JAVA, "How RDDs' objects become bytes. For DataFrames it only changes a serialized cache's overhead."),

  "spark.shuffle.compress": setting(flag, "true", "Whether shuffle files are compressed with LZ4."),
  "spark.shuffle.spill.compress": setting(flag, "true", "Whether spill files are compressed with LZ4."),
  "spark.rdd.compress": setting(flag, "false", "Whether serialized cache blocks are compressed with LZ4."),
  "spark.io.compression.lz4.blockSize": setting(size("b", 64), "32k", "How many bytes are compressed at a time."),
  "spark.shuffle.file.buffer": setting(size("k", 1), "32k", "The buffer that the heap is charged for each open file of the bypass writer."),
  "spark.shuffle.sort.bypassMergeThreshold": setting(integer(0), "200", "Up to this many partitions, the shuffle writer does not sort."),
  "spark.shuffle.sort.initialBufferSize": setting(integer(4), "4096", "The entries in a sorter's first pointer array."),
  "spark.shuffle.sort.useRadixSort": setting(flag, "true", "Whether the shuffle writer keeps half of its array free for a radix sort."),
  "spark.shuffle.spill.initialMemoryThreshold": setting(bytes, "5m", "What an RDD's map may hold before it asks for memory."),
  "spark.shuffle.spill.numElementsForceSpillThreshold": setting(count, MAX_INT, "A sorter spills at this many records."),
  "spark.shuffle.spill.maxSizeInBytesForSpillThreshold": setting(someBytes, MAX_LONG, "A sorter spills at this many bytes."),
  "spark.shuffle.minNumPartitionsToHighlyCompress": setting(count, "2000", "Above this many partitions, most block sizes are reported as a mean."),
  "spark.shuffle.accurateBlockThreshold": setting(bytes, "100m", "A block of this size is never reported as the mean."),

  "spark.sql.shuffle.partitions": setting(partitions, "200", "The partitions after a shuffle."),
  "spark.sql.leafNodeDefaultParallelism": optional(partitions, "Unset: `spark.default.parallelism`."),
  "spark.sql.ansi.enabled": setting(flag, "true", "Off, as in Spark 3, integers wrap around, and bad input gives null instead of an error."),
  "spark.sql.variable.substitute": setting(flag, "true", "Whether SQL text can refer to [variables](sql.md#variables)."),
  "spark.sql.session.timeZone": optional(timeZone, "The zone in which timestamps are read and shown. Unset: the machine's."),
  "spark.sql.mapKeyDedupPolicy": setting(oneOf("EXCEPTION", "LAST_WIN"), "EXCEPTION", "What a key that comes twice in a new map does."),
  "spark.sql.pivotMaxValues": setting(count, "10000", "The most columns that a pivot makes when its values are not listed."),
  "spark.sql.cteRecursionLevelLimit": setting(integer(-1), "100", "The most rounds of a recursive CTE. -1 is no limit."),
  "spark.sql.cteRecursionRowLimit": setting(integer(-1), "1000000", "The most rows of a recursive CTE. -1 is no limit."),
  "spark.sql.files.maxPartitionBytes": setting(someBytes, "128m", "The most that one task reads of files."),
  "spark.sql.files.openCostInBytes": setting(bytes, "4m", "What each file counts for when files are packed into tasks."),
  "spark.sql.files.minPartitionNum": optional(partitions, "The fewest tasks that a scan aims for."),
  "spark.sql.files.maxPartitionNum": optional(partitions, "The most tasks that a scan aims for."),
  "spark.sql.files.maxRecordsPerFile": setting(integer(0), "0", "The most rows in a written file. 0 is no limit."),
  "spark.sql.files.ignoreCorruptFiles": setting(flag, "false", "On skips the rest of a file that cannot be decoded, with a warning."),
  "spark.sql.files.ignoreMissingFiles": setting(flag, "false", "On skips a file that has gone since it was listed, with a warning."),
  "spark.sql.sources.partitionOverwriteMode": setting(oneOf("STATIC", "DYNAMIC"), "STATIC", "`DYNAMIC` overwrites only the `key=value` folders that a job writes."),
  "spark.sql.warehouse.dir": setting(text, "spark-warehouse", "The folder of the [catalog](../guides/tables.md) and its tables."),
  "spark.sql.sources.bucketing.enabled": setting(flag, "true", "Whether a scan may use a table's buckets to save a shuffle."),
  "spark.sql.sources.bucketing.autoBucketedScan.enabled": setting(flag, "true", "Whether a scan ignores the buckets when they save none."),
  "spark.sql.sources.partitionColumnTypeInference.enabled": setting(flag, "true", "Off reads the values in folder names as strings."),
  "spark.sql.columnNameOfCorruptRecord": setting(text, "_corrupt_record", "The column that gets the text of a malformed record."),
  "spark.sql.jsonGenerator.ignoreNullFields": setting(flag, "true", "Whether null fields are left out of JSON."),
  "spark.sql.parquet.compression.codec": setting(text, "snappy", "For writing: `snappy`, `gzip`, `zstd` or `none`."),
  "spark.sql.parquet.mergeSchema": setting(flag, "true", "Off takes the schema of the first file alone."),
  "spark.sql.parquet.datetimeRebaseModeInRead": setting(calendars, "CORRECTED", "The calendar of a file that does not say. `LEGACY` is that of Spark 2 and Hive."),
  "spark.sql.parquet.int96RebaseModeInRead": setting(calendars, "CORRECTED", "The same for INT96 timestamps."),
  "spark.sql.sources.fileCompressionFactor": setting(real(0), "1.0", "Scales the size estimate of files."),
  "spark.sql.autoBroadcastJoinThreshold": setting(threshold, "10m", "A join side estimated at most this is broadcast. -1 disables."),
  "spark.sql.maxBroadcastTableSize": setting(someBytes, "8g", "A larger broadcast fails."),
  "spark.sql.broadcastTimeout": setting(duration("s"), "300", "How long a broadcast may take."),
  "spark.sql.join.preferSortMergeJoin": setting(flag, "true", "Off lets the planner choose a shuffled hash join."),
  "spark.sql.shuffledHashJoinFactor": setting(count, "3", "How many times smaller a shuffled hash join's build side must be."),
  "spark.sql.requireAllClusterKeysForCoPartition": setting(flag, "true", "Whether a join needs its sides hashed on all keys."),
  "spark.sql.maxSinglePartitionBytes": setting(bytes, "128m", "Single-partition join sides up to this size are not shuffled."),
  "spark.sql.exchange.reuse": setting(flag, "true", "Whether identical exchanges run once."),
  "spark.sql.optimizer.excludedRules": setting(text, "", "Optimizer rules to skip, separated by commas."),
  "spark.sql.optimizer.dynamicPartitionPruning.enabled": setting(flag, "true", "Whether a join's filtered side chooses the folders that the other side reads."),
  "spark.sql.optimizer.dynamicPartitionPruning.reuseBroadcastOnly": setting(flag, "true", "Off also prunes for a shuffled join, by computing the filtered side twice."),
  "spark.sql.optimizer.dynamicPartitionPruning.fallbackFilterRatio": setting(real(0), "0.5", "The share of a table that such pruning is taken to save."),
  "spark.sql.optimizer.runtime.bloomFilter.enabled": setting(flag, "true", "Whether a Bloom filter of a join's small side may thin the large one before its shuffle."),
  "spark.sql.optimizer.runtime.bloomFilter.creationSideThreshold": setting(bytes, "10m", "The small side's largest estimate."),
  "spark.sql.optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold": setting(bytes, "10g", "The large side needs a scan of at least this."),
  "spark.sql.optimizer.runtime.bloomFilter.expectedNumItems": setting(count, "1000000", "The keys that a filter is made for."),
  "spark.sql.optimizer.runtime.bloomFilter.maxNumItems": setting(count, "4000000", "A cap on that."),
  "spark.sql.optimizer.runtime.bloomFilter.numBits": setting(count, "8388608", "A filter's size."),
  "spark.sql.optimizer.runtime.bloomFilter.maxNumBits": setting(integer(1, 2 ** 31 - 64), "67108864", "A cap on that."),
  "spark.sql.optimizer.runtimeFilter.number.threshold": setting(integer(0), "10", "The most Bloom filters in a query."),
  "spark.sql.optimizer.windowGroupLimitThreshold": setting(integer(-1), "1000", "The largest rank filter that is applied before the shuffle."),
  "spark.sql.optimizer.canChangeCachedPlanOutputPartitioning": setting(flag, "false", "Whether AQE may coalesce a cached plan's last stage."),
  "spark.sql.execution.topKSortFallbackThreshold": setting(integer(0), MAX_ARRAY, "A sort with a smaller limit becomes top-k."),
  "spark.sql.execution.rangeExchange.sampleSizePerPartition": setting(count, "100", "Keys sampled for each range partition."),
  "spark.sql.execution.sortBeforeRepartition": setting(flag, "true", "Whether round robin sorts first, so that a retry gives the same partitions."),
  "spark.sql.execution.useObjectHashAggregateExec": setting(flag, "true", "Off runs `collect_list` and its kin as sort aggregates."),
  "spark.sql.execution.arrow.maxRecordsPerBatch": setting(integer(0), "10000", "The most rows that a Python function gets at a time. 0 is no limit."),
  "spark.sql.limit.initialNumPartitions": setting(count, "1", "The partitions that a limit scans first."),
  "spark.sql.limit.scaleUpFactor": setting(count, "4", "How fast a limit's rounds grow."),
  "spark.sql.sort.enableRadixSort": setting(flag, "true", "Whether a one-key numeric sort keeps half of its array free for a radix sort."),
  "spark.sql.codegen.wholeStage": setting(flag, "true", "Off leaves the `*(1)` marks out of plans, and the fast map out of hash aggregates."),
  "spark.sql.codegen.maxFields": setting(integer(0), "100", "The same for an operator with more columns than this."),
  "spark.sql.codegen.aggregate.map.twolevel.enabled": setting(flag, "true", "Whether a hash aggregate has a fast map in front of its main one."),
  "spark.sql.codegen.aggregate.map.twolevel.partialOnly": setting(flag, "true", "Whether only partial aggregates have the fast map."),
  "spark.sql.codegen.aggregate.fastHashMap.capacityBit": setting(integer(10, 24), "16", "The fast map holds 2 to this power groups."),
  "spark.sql.objectHashAggregate.sortBased.fallbackThreshold": setting(count, "128", "The groups after which an object aggregate sorts."),
  "spark.sql.sortMergeJoinExec.buffer.in.memory.threshold": setting(integer(0), MAX_ARRAY, "Rows of one key that a join keeps on the heap."),
  "spark.sql.sortMergeJoinExec.buffer.spill.threshold": setting(count, MAX_INT, "Buffered rows of one key that force a spill."),
  "spark.sql.windowExec.buffer.in.memory.threshold": setting(integer(0), "4096", "Rows of one window partition kept on the heap."),
  "spark.sql.windowExec.buffer.spill.threshold": setting(count, MAX_INT, "Buffered rows of one window partition that force a spill."),
  "spark.sql.cartesianProductExec.buffer.in.memory.threshold": setting(integer(0), "4096", "Rows of the right partition kept on the heap."),
  "spark.sql.cartesianProductExec.buffer.spill.threshold": setting(count, MAX_INT, "Buffered rows of the right partition that force a spill."),
  "spark.sql.defaultCacheStorageLevel": setting(levels, "MEMORY_AND_DISK", "The level of `cache()`."),
  "spark.sql.inMemoryColumnarStorage.batchSize": setting(count, "10000", "The most rows in a cached batch."),
  "spark.sql.inMemoryColumnarStorage.partitionPruning": setting(flag, "true", "Whether a filter skips cached batches by their least and greatest values."),
  "spark.sql.inMemoryColumnarStorage.compressed": setting(flag, "true", "Whether cached columns are compressed."),

  "spark.sql.adaptive.enabled": setting(flag, "true", "Whether plans are revised as their stages finish."),
  "spark.sql.adaptive.advisoryPartitionSizeInBytes": setting(someBytes, "64m", "The size that coalescing and splitting aim for."),
  "spark.sql.adaptive.coalescePartitions.enabled": setting(flag, "true", "Whether small neighbouring partitions are read by one task."),
  "spark.sql.adaptive.coalescePartitions.parallelismFirst": setting(flag, "true", "Whether coalescing leaves a task for every core."),
  "spark.sql.adaptive.coalescePartitions.minPartitionSize": setting(someBytes, "1m", "The smallest coalesced partition."),
  "spark.sql.adaptive.coalescePartitions.minPartitionNum": optional(partitions, "The fewest coalesced partitions."),
  "spark.sql.adaptive.coalescePartitions.initialPartitionNum": optional(partitions, "Replaces `spark.sql.shuffle.partitions` under AQE."),
  "spark.sql.adaptive.skewJoin.enabled": setting(flag, "true", "Whether skewed join partitions are split."),
  "spark.sql.adaptive.skewJoin.skewedPartitionFactor": setting(real(0), "5.0", "A skewed partition is more than this many times the median."),
  "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes": setting(bytes, "256m", "A skewed partition is also larger than this."),
  "spark.sql.adaptive.forceOptimizeSkewedJoin": setting(flag, "false", "Whether to split even when that adds a shuffle."),
  "spark.sql.adaptive.optimizeSkewsInRebalancePartitions.enabled": setting(flag, "true", "Whether REBALANCE splits large partitions."),
  "spark.sql.adaptive.rebalancePartitionsSmallPartitionFactor": setting(share, "0.2", "A slice below this share of the advisory size is merged."),
  "spark.sql.adaptive.autoBroadcastJoinThreshold": optional(threshold, "The threshold for measured sizes. Unset: the ordinary one."),
  "spark.sql.adaptive.nonEmptyPartitionRatioForBroadcastJoin": setting(share, "0.2", "A side with a smaller share of non-empty partitions is not broadcast."),
  "spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold": setting(bytes, "0", "A side whose partitions are all within this is hashed, not sorted."),
  "spark.sql.adaptive.localShuffleReader.enabled": setting(flag, "true", "Whether shuffles are read by map task after a switch to broadcast."),
};

export type SettingKey = keyof typeof SETTINGS;

/** The value of every setting, parsed: sizes in bytes, times in milliseconds. It is plain data, so tasks get it too. */
export type Settings = {
  readonly [Key in SettingKey]: (typeof SETTINGS)[Key] extends Setting<infer Value> ? Value : never;
};
