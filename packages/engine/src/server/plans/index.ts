/**
 * A client sends a DataFrame's whole plan with every request. Each part of it is resolved once and remembered, so that,
 * as in classic PySpark, a DataFrame lists its files and infers their schema only once.
 */

import { isDeepStrictEqual } from "node:util";
import { LRUCache } from "lru-cache";
import type { Column } from "../../api/column.js";
import { DataFrame } from "../../api/dataframe.js";
import type { ActionOptions } from "../../api/session-state.js";
import { leftOut, SparkError } from "../../core/common/errors.js";
import { KiB } from "../../core/common/units.js";
import { withFreshIds } from "../../planning/analyzer/identity.js";
import type { Answers, Handlers, Operators, Sources } from "../messages.js";
import { dispatch, kindOf, type RelationMessage, required } from "../messages.js";
import type { Session } from "../session.js";
import { ANSWERS } from "./answers.js";
import { columnsOf } from "./expressions.js";
import { OPERATORS } from "./operators.js";
import { type Resolved, type Scope, withEnvironment } from "./scope.js";
import { SOURCES } from "./sources.js";

const RELATIONS: Handlers<Sources & Operators & Answers, Scope, DataFrame | Promise<DataFrame>> = {
  ...SOURCES,
  ...OPERATORS,
  ...ANSWERS,
};

/** How many relations are remembered. One that holds rows counts as many. */
const REMEMBERED = 8192;

function weightOf({ message: { localRows, uploadedRows } }: Resolved): number {
  return 1 + Math.floor((localRows?.arrow?.length ?? 0) / (16 * KiB)) + (uploadedRows ? REMEMBERED / 16 : 0);
}

/** A relation with a name that its inputs lack. That is an error, unless it is a subquery and the name is the outer query's. */
interface Pending {
  readonly message: RelationMessage;
  readonly inputs: readonly (Resolved | Pending)[];
  readonly references: Scope["references"];
  readonly failure: SparkError;
}

function isPending(node: Resolved | Pending): node is Pending {
  return "failure" in node;
}

function inputsOf(message: RelationMessage): RelationMessage[] {
  const kind = required(kindOf<RelationMessage>(message, RELATIONS as never), "a relation");
  const { input, left, right } = message[kind] as Record<string, RelationMessage | undefined>;
  return [input, left, right].filter((one) => one !== undefined);
}

export class Plans {
  private readonly known = new LRUCache<number, Resolved>({ maxSize: REMEMBERED, sizeCalculation: weightOf });

  constructor(private readonly session: Session) {}

  async frameOf(message: RelationMessage | undefined, options: ActionOptions = {}): Promise<DataFrame> {
    const node = await this.resolve(required(message, "a relation"), options);
    if (isPending(node)) throw node.failure;
    return node.frame;
  }

  /** A frame, and the columns of it that a command names. */
  async frameWith(
    message: RelationMessage | undefined,
    columns: Parameters<typeof columnsOf>[0],
    options: ActionOptions,
  ): Promise<{ frame: DataFrame; columns: Column[] }> {
    const node = settled(await this.resolve(required(message, "a relation"), options));
    return { frame: node.frame, columns: columnsOf(columns, this.scopeOver([node], options)) };
  }

  /** The `observe` steps of a plan, each with the query that gives its metrics. */
  async observations(
    message: RelationMessage,
    options: ActionOptions,
  ): Promise<{ name?: string; planId?: number; metrics: DataFrame }[]> {
    const nodes = new Set([settled(await this.resolve(message, options))]);
    for (const { inputs } of nodes) for (const input of inputs) nodes.add(input);
    return [...nodes].flatMap(({ message: { observe, common }, inputs, frame }) => {
      const scope = this.scopeOver(inputs, options);
      return observe
        ? { name: observe.name, planId: common?.planId, metrics: frame.agg(columnsOf(observe.metrics, scope)) }
        : [];
    });
  }

  private scopeOver(inputs: readonly Resolved[], options: ActionOptions, references: Scope["references"] = []): Scope {
    const { session } = this;
    return { session, state: session.state, options, inputs, around: [], references };
  }

  private async resolve(message: RelationMessage, options: ActionOptions): Promise<Resolved | Pending> {
    const id = message.common?.planId;
    const known = id === undefined ? undefined : this.known.get(id);
    // Two clients may share a session, and each counts its plans from 0.
    if (known && isDeepStrictEqual(known.message, message)) return known;

    const root = rootOf(message);
    const inputs: (Resolved | Pending)[] = [];
    for (const input of inputsOf(root)) inputs.push(await this.resolve(input, options));
    const references: Scope["references"][number][] = [];
    for (const reference of message.withSubqueries?.subqueries ?? [])
      references.push(this.referenceTo(await this.resolve(reference, options), options));

    try {
      const scope = this.scopeOver(inputs.map(settled), options, references);
      const node = { message, inputs: scope.inputs, frame: await dispatch(RELATIONS, root, scope, "a relation") };
      if (id !== undefined && !kindOf(root, ANSWERS)) this.known.set(id, node);
      return node;
    } catch (error) {
      if (!(error instanceof SparkError && /^(UNRESOLVED_COLUMN|CANNOT_RESOLVE_DATAFRAME)/.test(error.errorClass)))
        throw error;
      return { message, inputs, references, failure: error };
    }
  }

  private referenceTo(node: Resolved | Pending, options: ActionOptions): Scope["references"][number] {
    const { session } = this;
    return {
      message: node.message,
      resolve(environment, around) {
        const state = withEnvironment(session.state, () => environment);
        return correlated(node, { session, state, options, around }).frame.relation;
      },
    };
  }
}

function rootOf(message: RelationMessage): RelationMessage {
  return message.withSubqueries ? required(message.withSubqueries.root, "the root of a plan") : message;
}

function settled(node: Resolved | Pending): Resolved {
  if (isPending(node)) throw node.failure;
  return node;
}

/** Resolves a subquery again, now that the query around it is known. */
function correlated(node: Resolved | Pending, outer: Omit<Scope, "inputs" | "references">): Resolved {
  // The outer query may read the same DataFrame, and its columns must differ from these.
  if (!isPending(node)) return { ...node, frame: new DataFrame(outer.state, withFreshIds(node.frame.relation)) };
  const { message, references } = node;
  const inputs = node.inputs.map((input) => correlated(input, outer));
  const frame = dispatch(RELATIONS, rootOf(message), { ...outer, inputs, references }, "a relation");
  if (!(frame instanceof Promise)) return { message, inputs, frame };
  frame.catch(() => {});
  throw leftOut("A subquery that uses an outer column in spark.sql(), or below a step that runs a job");
}
