import { type Batches, columnsOf } from "../../../core/data/batch.js";
import { ABSENT, findKeys, hasNull } from "../../../core/data/key-lookup.js";
import type { Vector } from "../../../core/data/vector.js";
import { typesOf } from "../../../core/plan/expressions.js";
import { isPreserved, type JoinExec, streamSideOf } from "../../../core/plan/physical.js";
import { compileProjection, withKeys } from "../../../expressions/codegen/index.js";
import { RelationBudget } from "../../../memory/budgets/hash-join.js";
import type { TaskContext } from "../../task/task-context.js";
import { findDense } from "./dense-index.js";
import { JoinMatcher, NO_ROW, ONLY_ONE } from "./matcher.js";
import { nestedLoop } from "./nested-loop.js";
import { JOINED_ROWS, OutputQueue, type QueuedRow } from "./output-queue.js";
import { buildRelation, packsIntoLong, type Relation } from "./relation.js";
import { type BroadcastImage, fromImage } from "./relation-image.js";

/** Loads one partition of the build side into execution memory, where it stays until the task ends. */
export function* shuffledHashJoin(
  node: JoinExec,
  stream: Batches,
  build: Batches,
  partition: number,
  task: TaskContext,
  queued?: QueuedRow,
): Batches {
  const keys = node[`${node.buildSide}Keys`];
  const keepsNullKeys = isPreserved(node, node.buildSide);
  const budget = RelationBudget.inTask(task, node.kind, packsIntoLong(keys) && !keepsNullKeys);
  const columns = node[node.buildSide].output;
  const options = { keys, columns, keepsNullKeys, budget, headroom: task.newHeadroom(typesOf([...keys, ...columns])) };
  const relation = buildRelation(build, options, partition);
  yield* probeRelation(node, stream, relation, matcherFor(node, partition, task, queued), partition);
}

/** The build side is already in the executor's storage memory, so the streamed side needs no shuffle and no sort. */
export function* broadcastJoin(
  node: JoinExec,
  stream: Batches,
  image: BroadcastImage,
  partition: number,
  task: TaskContext,
  queued?: QueuedRow,
): Batches {
  task.untilEnd(task.blocks.holdBroadcast(image.id, image.size, image.piecesSize));
  const relation = fromImage(image);
  const matcher = matcherFor(node, partition, task, queued);
  if (node.kind === "BroadcastNestedLoopJoin") return yield* nestedLoop(stream, relation.rows, matcher);
  // NOT IN is never true beside a null, and always true of an empty list.
  if (node.nullAware && relation.sawNullKey) return;
  yield* probeRelation(node, stream, relation, matcher, partition);
}

function matcherFor(node: JoinExec, partition: number, task: TaskContext, queued?: QueuedRow): JoinMatcher {
  return new JoinMatcher(node, partition, queued && new OutputQueue(JOINED_ROWS, queued, node.output, task));
}

function* probeRelation(
  node: JoinExec,
  stream: Batches,
  relation: Relation,
  matcher: JoinMatcher,
  partition: number,
): Batches {
  const side = streamSideOf(node);
  const keyExpressions = node[`${side}Keys`];
  const projection = compileProjection(keyExpressions, node[side].output, partition);
  const build = matcher.track(relation.rows, hasUniqueKeys(relation) ? ONLY_ONE : relation.next);
  const nullCandidate = node.nullAware && relation.rows.count > 0 ? 0 : NO_ROW;
  for (const { rows, keys } of withKeys(stream, projection)) {
    matcher.begin(rows);
    findCandidates(relation, columnsOf(keys, keyExpressions.length), rows.count, nullCandidate, matcher.first);
    yield* matcher.probe(0, rows.count, build);
  }
  yield* matcher.finish(build);
}

/** Then a key's id is its row's number, as ABSENT is NO_ROW. */
function hasUniqueKeys({ heads, rows }: Relation): boolean {
  return heads.length === rows.count;
}

function findCandidates(
  relation: Relation,
  keys: readonly Vector[],
  count: number,
  nullCandidate: number,
  first: Int32Array,
): void {
  const { index, dense, heads } = relation;
  if (dense.length > 0) findDense(dense, keys[0], count, first);
  else findKeys(index, keys, count, first);
  if (!hasUniqueKeys(relation))
    /* unroll */ for (let row = 0; row < count; row++) if (first[row] !== ABSENT) first[row] = heads[first[row]];
  if (!keys.some((key) => key.hasNulls)) return;
  for (let row = 0; row < count; row++) if (hasNull(keys, row)) first[row] = nullCandidate;
}
