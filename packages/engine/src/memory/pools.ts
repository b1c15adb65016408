/**
 * The arithmetic of Spark's unified region, free of threads and blocks.
 *
 *     |<--------------------- unified --------------------->|
 *     |<---- executionPool ---->|<------ storage pool ------>|
 *     | executionUsed |  free   |   free   |   storageUsed   |
 *
 * The border moves. Storage borrows only what execution has free; execution can also evict, down to `storageRegion`.
 */
export interface Pools {
  readonly unified: number;
  readonly storageRegion: number;
  /** Storage that is always in use and belongs to no block here. It lowers the cap. */
  readonly standing: number;
  executionPool: number;
  executionUsed: number;
  storageUsed: number;
}

/** Evicts blocks that add up to at least `bytes`, or none, and lowers `storageUsed`. Returns what it freed. */
export type Evict = (bytes: number) => number;

export interface Offer {
  readonly grant: number;
  /** The most that one task may hold: 1/N of what execution could ever have. */
  readonly cap: number;
  /** What a task may wait for: 1/2N of what execution has now. */
  readonly floorShare: number;
  readonly mustWait: boolean;
}

function executionFree(pools: Pools): number {
  return pools.executionPool - pools.executionUsed;
}

function storageFree(pools: Pools): number {
  return pools.unified - pools.executionPool - pools.storageUsed;
}

/** Makes what room it can for a request, and says how much of it a task that has `held` may take. */
export function offerExecution(pools: Pools, bytes: number, held: number, activeTasks: number, evict: Evict): Offer {
  // This comes before the cap, as in Spark, so a task that is then refused may already have evicted blocks.
  const borrowed = pools.unified - pools.executionPool - pools.storageRegion;
  const take = Math.min(bytes - executionFree(pools), Math.max(storageFree(pools), borrowed));
  if (take > 0) {
    const unused = Math.min(take, storageFree(pools));
    const evicted = take > unused ? evict(take - unused) : 0;
    pools.executionPool += unused + evicted;
  }
  const unevictable = Math.min(pools.storageUsed + pools.standing, pools.storageRegion);
  const cap = Math.floor((pools.unified - unevictable) / activeTasks);
  const floorShare = Math.floor(pools.executionPool / (2 * activeTasks));
  const grant = Math.min(bytes, Math.max(0, cap - held), executionFree(pools));
  return { grant, cap, floorShare, mustWait: grant < bytes && held + grant < floorShare };
}

/** Storage gets all that it asks for or nothing, and never makes execution spill. */
export function grantStorage(pools: Pools, bytes: number, evict: Evict): boolean {
  if (bytes > pools.unified - pools.executionUsed) return false;
  pools.executionPool -= Math.max(0, Math.min(executionFree(pools), bytes - storageFree(pools)));
  if (bytes > storageFree(pools)) evict(bytes - storageFree(pools));
  if (bytes > storageFree(pools)) return false;
  pools.storageUsed += bytes;
  return true;
}
