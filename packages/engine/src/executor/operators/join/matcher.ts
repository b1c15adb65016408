import { sparkError } from "../../../core/common/errors.js";
import { memoize } from "../../../core/common/memoize.js";
import { BATCH_ROWS, type Batch, type Batches, batchOf, ColumnStore, sideBySide } from "../../../core/data/batch.js";
import { RowPicker } from "../../../core/data/picking.js";
import { BOOLEAN } from "../../../core/data/types.js";
import { NO_INDEXES, Vector, withRoom } from "../../../core/data/vector.js";
import { type Attribute, typesOf } from "../../../core/plan/expressions.js";
import { isPreserved, type JoinExec, streamSideOf } from "../../../core/plan/physical.js";
import { compilePredicate, keepPassing } from "../../../expressions/codegen/index.js";
import type { OutputQueue } from "./output-queue.js";

export const NO_ROW = -1;
/** In place of the links, if no two rows have the same key. */
export const ONLY_ONE = new Int32Array(0);

const FEW_ROWS = 64;

/** Rows of the side that is held in memory. */
export interface BuildRows {
  readonly rows: Batch;
  /** Each row's next with the same key, or NO_ROW. Without it, every row is a candidate for every streamed row. */
  readonly next?: Int32Array;
  /** Flags the rows that found a partner, when the join type needs to know. */
  readonly matched?: Uint8Array;
}

const bothSides = memoize((node: JoinExec): Attribute[] => [...node.left.output, ...node.right.output]);

/**
 * What every join strategy has in common. A strategy only finds each streamed row's first candidate among the build
 * rows; this class follows the candidates, applies the condition, and emits what the join type calls for.
 */
export class JoinMatcher {
  /** For the strategy to fill in: each streamed row's first candidate, or NO_ROW. */
  first = NO_INDEXES;
  readonly tracksBuildRows: boolean;
  private readonly tracksStreamRows: boolean;
  /** Semi, anti and existence joins give a verdict on each left row, and no pairs. */
  private readonly givesVerdicts: boolean;
  private readonly condition: ((batch: Batch, picks: Int32Array) => number) | undefined;
  private stream: Batch;
  private readonly noStreamRows: Batch;
  private readonly noBuildRows: BuildRows;
  private streamMatched = new Uint8Array(0);
  /** The place reached among the candidates. */
  private row = 0;
  private candidate = NO_ROW;
  private streamPicks = NO_INDEXES;
  private buildPicks = NO_INDEXES;
  private passing = NO_INDEXES;
  private readonly streamPicker = new RowPicker();
  private readonly buildPicker = new RowPicker();
  private readonly verdicts = new Vector(BOOLEAN);

  constructor(
    private readonly node: JoinExec,
    partition: number,
    private readonly queue?: OutputQueue,
  ) {
    this.tracksStreamRows = isPreserved(node, streamSideOf(node));
    this.tracksBuildRows = isPreserved(node, node.buildSide);
    this.givesVerdicts = ["LeftSemi", "LeftAnti", "Existence"].includes(node.joinType);
    this.condition = node.condition && compilePredicate(node.condition, bothSides(node), partition);
    this.stream = this.noStreamRows = new ColumnStore(typesOf(node[streamSideOf(node)].output));
    this.noBuildRows = { rows: new ColumnStore(typesOf(node[node.buildSide].output)) };
  }

  /** Whether one partner is all that a streamed row needs. */
  get needsOneMatch(): boolean {
    return this.givesVerdicts && this.tracksStreamRows && !this.condition;
  }

  track(rows: Batch, next?: Int32Array): BuildRows {
    return { rows, next, matched: this.tracksBuildRows ? new Uint8Array(rows.count) : undefined };
  }

  begin(stream: Batch): void {
    this.stream = stream;
    this.first = withRoom(this.first, stream.count);
    this.makeRoom(stream.count + BATCH_ROWS);
    if (this.streamMatched.length < stream.count) this.streamMatched = new Uint8Array(2 * stream.count);
    else if (this.tracksStreamRows) this.streamMatched.fill(0, 0, stream.count);
  }

  /** Joins streamed rows `from` up to `to` with their candidates. Unless `more` follow, they are then settled. */
  *probe(from: number, to: number, build = this.noBuildRows, more = false): Batches {
    const settles = this.tracksStreamRows && !more;
    this.row = from;
    this.candidate = this.first[from];
    while (this.row < to) {
      const begun = this.row;
      let count = this.applyCondition(build, this.listPairs(to, build));
      this.markMatches(build, count);
      if (this.givesVerdicts) continue;
      if (settles) count = this.addUnmatched(count, begun, this.row);
      if (count === 0) continue;
      const pairs = this.pairs(this.stream, build.rows, count);
      this.queue?.watch(pairs, this.streamPicks);
      yield pairs;
    }
    this.queue?.clear();
    if (settles && this.givesVerdicts) yield* this.giveVerdicts(this.stream, this.streamMatched, from, to);
  }

  /** Joins streamed rows `from` up to `to` with every one of these build rows. */
  *probeAll(from: number, to: number, builds: Iterable<BuildRows>): Batches {
    for (const build of builds) {
      this.first.fill(build.rows.count > 0 ? 0 : NO_ROW, from, to);
      yield* this.probe(from, to, build, true);
    }
    this.first.fill(NO_ROW, from, to);
    if (this.tracksStreamRows) yield* this.probe(from, to);
  }

  /** Settles build rows once no more streamed rows can match them. */
  *finish({ rows, matched }: BuildRows, from = 0, to = rows.count): Batches {
    if (!matched) return;
    this.makeRoom(BATCH_ROWS);
    for (let start = from; start < to; start += BATCH_ROWS) {
      const end = Math.min(to, start + BATCH_ROWS);
      if (this.givesVerdicts) {
        yield* this.giveVerdicts(rows, matched, start, end);
        continue;
      }
      const count = pickFlagged(matched, 0, start, end, this.buildPicks);
      this.streamPicks.fill(NO_ROW, 0, count);
      if (count > 0) yield this.pairs(this.noStreamRows, rows, count);
    }
  }

  private makeRoom(pairs: number): void {
    this.streamPicks = withRoom(this.streamPicks, pairs);
    this.buildPicks = withRoom(this.buildPicks, pairs);
    if (this.condition) this.passing = withRoom(this.passing, pairs);
  }

  /** Lists about a batch of candidate pairs, and moves `row` past the streamed rows that have no more. */
  private listPairs(to: number, { rows, next }: BuildRows): number {
    if (next === ONLY_ONE) return this.listFirsts(to);
    const { first, streamPicks, buildPicks, streamMatched, needsOneMatch } = this;
    const skipsMatched = this.givesVerdicts && this.tracksStreamRows;
    if (!next && !skipsMatched && rows.count <= FEW_ROWS && this.candidate === 0) return this.listGrid(to, rows.count);
    const last = rows.count - 1;
    let { row, candidate } = this;
    let count = 0;
    while (row < to && count < BATCH_ROWS) {
      if (skipsMatched && streamMatched[row] === 1) candidate = NO_ROW;
      if (candidate !== NO_ROW) {
        streamPicks[count] = row;
        buildPicks[count++] = candidate;
        if (needsOneMatch) candidate = NO_ROW;
        else candidate = next ? next[candidate] : candidate < last ? candidate + 1 : NO_ROW;
      }
      if (candidate === NO_ROW && ++row < to) candidate = first[row];
    }
    this.row = row;
    this.candidate = candidate;
    return count;
  }

  /** Pairs streamed rows with each of a few build rows. */
  private listGrid(to: number, builds: number): number {
    const { streamPicks, buildPicks, row } = this;
    this.row = Math.min(to, row + ((BATCH_ROWS / builds) | 0));
    const count = (this.row - row) * builds;
    for (let build = 0; build < builds; build++) {
      /* unroll */ for (let at = build, streamed = row; at < count; at += builds) {
        streamPicks[at] = streamed++;
        buildPicks[at] = build;
      }
    }
    return count;
  }

  private listFirsts(to: number): number {
    const { first, streamPicks, buildPicks } = this;
    let count = 0;
    /* unroll */ for (let { row } = this; row < to; row++) {
      streamPicks[count] = row;
      buildPicks[count] = first[row];
      count += Number(first[row] !== NO_ROW);
    }
    this.row = to;
    return count;
  }

  private applyCondition(build: BuildRows, candidates: number): number {
    if (!this.condition || candidates === 0) return candidates;
    const { streamPicks, buildPicks, passing } = this;
    const count = this.condition(this.pairs(this.stream, build.rows, candidates), passing);
    keepPassing(streamPicks, passing, count);
    keepPassing(buildPicks, passing, count);
    return count;
  }

  private markMatches({ matched }: BuildRows, count: number): void {
    const { streamPicks, buildPicks, streamMatched } = this;
    if (matched) /* unroll */ for (let pair = 0; pair < count; pair++) matched[buildPicks[pair]] = 1;
    if (!this.tracksStreamRows) return;
    const allowsOne = this.node.joinType === "LeftSingle";
    for (let pair = 0; pair < count; pair++) {
      if (allowsOne && streamMatched[streamPicks[pair]] === 1) {
        const reason = "More than one row returned by a subquery used as an expression.";
        throw sparkError("SparkRuntimeException", "SCALAR_SUBQUERY_TOO_MANY_ROWS", reason);
      }
      streamMatched[streamPicks[pair]] = 1;
    }
  }

  /** Pairs each unmatched row with nulls, in its place, so that the output keeps the streamed side's order. */
  private addUnmatched(pairs: number, from: number, to: number): number {
    const { streamPicks, buildPicks, streamMatched } = this;
    let total = pairs;
    /* unroll */ for (let row = from; row < to; row++) total += 1 - streamMatched[row];
    for (let at = total - 1, pair = pairs - 1, row = to - 1; at > pair; at--) {
      while (streamMatched[row] === 1) row--;
      const isPair = pair >= 0 && streamPicks[pair] > row;
      buildPicks[at] = isPair ? buildPicks[pair] : NO_ROW;
      streamPicks[at] = isPair ? streamPicks[pair--] : row--;
    }
    return total;
  }

  private pairs(stream: Batch, build: Batch, count: number): Batch {
    const { node, streamPicks } = this;
    const streamed = isIdentity(streamPicks, count, stream.count)
      ? stream
      : this.streamPicker.pick(stream, streamPicks, count, this.tracksBuildRows);
    const built = this.buildPicker.pick(build, this.buildPicks, count, this.tracksStreamRows);
    const [left, right] = node.buildSide === "right" ? [streamed, built] : [built, streamed];
    return sideBySide(left, node.left.output.length, right);
  }

  private *giveVerdicts(left: Batch, matched: Uint8Array, from: number, to: number): Batches {
    const { node, streamPicks } = this;
    const picker = node.buildSide === "right" ? this.streamPicker : this.buildPicker;
    if (from === to) return;
    if (node.joinType === "Existence") {
      const { words } = this.verdicts.reset(to - from);
      /* unroll */ for (let row = from; row < to; row++) words[2 * (row - from)] = matched[row];
      yield sideBySide(picker.range(left, from, to), node.left.output.length, batchOf([this.verdicts], to - from));
      return;
    }
    const count = pickFlagged(matched, Number(node.joinType === "LeftSemi"), from, to, streamPicks);
    if (count > 0) yield picker.pick(left, streamPicks, count);
  }
}

function pickFlagged(flags: Uint8Array, wanted: number, from: number, to: number, picks: Int32Array): number {
  let count = 0;
  /* unroll */ for (let row = from; row < to; row++) if (flags[row] === wanted) picks[count++] = row;
  return count;
}

/** Each row matching exactly once is the usual case, and needs no copy of the streamed columns. */
function isIdentity(picks: Int32Array, count: number, rows: number): boolean {
  if (count !== rows) return false;
  /* unroll */ for (let row = 0; row < count; row++) if (picks[row] !== row) return false;
  return true;
}
