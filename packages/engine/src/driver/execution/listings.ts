/**
 * A reader lists its files once. When a session writes a path that it has cached, Spark lists it again in place, so the
 * DataFrames that were made before the write see the new files too. Plans here never change, so this keeps the later
 * listings beside them.
 */
import type { FileSource } from "../../core/plan/files.js";
import type { LogicalPlan } from "../../core/plan/logical.js";
import { mapSubqueries, subqueriesOf } from "../../core/plan/node-expressions.js";
import { nodesOf, transformUp } from "../../core/plan/tree.js";
import { sourceKey } from "../../planning/fingerprint.js";

export function sourcesOf(plan: LogicalPlan): FileSource[] {
  return nodesOf(plan).flatMap((node) =>
    node.kind === "FileRelation" ? [node.source] : subqueriesOf(node).flatMap((subquery) => sourcesOf(subquery.plan)),
  );
}

export class Listings {
  /** For each listing that is out of date, the one that stands for it now. */
  private readonly latest = new Map<string, FileSource>();

  replace(old: FileSource, listed: FileSource): void {
    for (const [key, source] of this.latest) if (sourceKey(source) === sourceKey(old)) this.latest.set(key, listed);
    this.latest.set(sourceKey(old), listed);
  }

  /** A reader has just found these very files, so they are not out of date. */
  confirm(source: FileSource): void {
    if (this.latest.size > 0) this.latest.delete(sourceKey(source));
  }

  upToDate(plan: LogicalPlan): LogicalPlan {
    if (this.latest.size === 0) return plan;
    const relisted = transformUp(plan, (node) => {
      const source = node.kind === "FileRelation" && this.latest.get(sourceKey(node.source));
      return source ? { ...node, source } : node;
    });
    return mapSubqueries(relisted, (subquery) => this.upToDate(subquery));
  }
}
