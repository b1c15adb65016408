import {
  type BroadcastExchangeExec,
  type ExchangeExec,
  newNodeId,
  type PhysicalPlan,
  type ReusedExchangeExec,
} from "../../core/plan/physical.js";
import { fingerprintOf } from "../fingerprint.js";

export type AnyExchange = ExchangeExec | BroadcastExchangeExec;

export function isExchange(node: PhysicalPlan): node is AnyExchange {
  return node.kind === "Exchange" || node.kind === "BroadcastExchange";
}

/** The exchanges of one query, so that an identical one can read the first one's output. */
export class ExchangeRegistry {
  /** Grouped by a cheap outline first, since most exchanges have no twin and need no fingerprint. */
  private readonly byOutline = new Map<string, { first: AnyExchange; byFingerprint?: Map<string, AnyExchange> }>();

  constructor(private readonly enabled: boolean) {}

  /** The exchange itself if it is the first of its kind. */
  reuse(node: AnyExchange): AnyExchange | ReusedExchangeExec {
    if (!this.enabled) return node;
    const outline = `${node.kind} ${node.input.kind} ${node.output.map((column) => column.type.kind)}`;
    const group = this.byOutline.get(outline);
    if (!group) {
      this.byOutline.set(outline, { first: node });
      return node;
    }
    group.byFingerprint ??= new Map([[fingerprintOf(group.first), group.first]]);
    const exchange = group.byFingerprint.get(fingerprintOf(node));
    if (exchange) return { kind: "ReusedExchange", id: newNodeId(), output: node.output, exchange };
    group.byFingerprint.set(fingerprintOf(node), node);
    return node;
  }
}
