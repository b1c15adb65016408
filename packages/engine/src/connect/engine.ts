/**
 * Prepares queries for the server, and keeps the plans that this session has cached. All sessions of a server share one
 * cache, which outlives them. So we drop our own plans when we stop, and never anybody else's.
 */

import type { LogicalPlan } from "../core/plan/logical.js";
import type { StorageLevel } from "../core/plan/storage-level.js";
import { fingerprintOf } from "../planning/fingerprint.js";
import type { Message } from "./protocol.js";
import { RemoteQuery, type Server } from "./query.js";

export class RemoteEngine {
  private readonly cached = new Map<string, Message>();

  constructor(private readonly server: Server) {}

  /** The requests that drop this session's caches, newest first. */
  get evictions(): Message[] {
    return [...this.cached.values()].reverse().map((relation) => ({ unpersist: { relation } }));
  }

  prepare(plan: LogicalPlan): RemoteQuery {
    return new RemoteQuery(this.server, plan);
  }

  /** Caching a plan that is already cached changes nothing, not even its level. */
  cache(plan: LogicalPlan, level: StorageLevel): void {
    const present = this.storageLevelOf(plan);
    if (present.useMemory || present.useDisk || !(level.useMemory || level.useDisk)) return;
    const { relation } = this.server.encoder.encode(plan);
    this.server.client.wait("AnalyzePlan", { persist: { relation, level: { ...level, copies: 1 } } });
    this.cached.set(fingerprintOf(plan), relation);
  }

  async uncache(plan: LogicalPlan): Promise<void> {
    if (this.cached.size > 0) this.drop(fingerprintOf(plan));
  }

  storageLevelOf(plan: LogicalPlan): StorageLevel {
    const relation = this.cached.get(fingerprintOf(plan)) ?? this.server.encoder.encode(plan).relation;
    const { level } = this.server.client.wait("AnalyzePlan", { storageLevel: { relation } }).storageLevel;
    const { useDisk = false, useMemory = false, useOffHeap = false, deserialized = false } = level;
    return { useDisk, useMemory, useOffHeap, deserialized };
  }

  async clearCache(): Promise<void> {
    for (const key of [...this.cached.keys()].reverse()) this.drop(key);
  }

  private drop(key: string): void {
    const relation = this.cached.get(key);
    if (relation) this.server.client.wait("AnalyzePlan", { unpersist: { relation } });
    this.cached.delete(key);
  }
}
