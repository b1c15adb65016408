/** The RDDs that have no parent, and those that only regroup their parents' partitions. */
import { sum } from "../../core/common/units.js";
import type { Settings } from "../../core/config/settings.js";
import type { DataFile, FilePiece } from "../../core/plan/files.js";
import { packObjects } from "../../executor/objects/serializer.js";
import { fromArray } from "../../executor/objects/source.js";
import type { Step } from "../../executor/rdd/steps.js";
import type { Split } from "../../executor/task/split.js";
import { listFiles } from "../../formats/finding/listing.js";
import { isPlainText } from "../../formats/text/input.js";
import type { OpenQuery } from "../execution/query.js";
import type { Cluster } from "../scheduler/cluster.js";
import { dataflowOf } from "../scheduler/dataflows.js";
import { coalescing, concatenating, evenShare, starting } from "../scheduler/divisions.js";
import { Lineage } from "./lineage.js";

function source(
  cluster: Cluster,
  name: string,
  step: Step,
  partitions: number,
  split: (index: number) => Split,
): Lineage {
  return new Lineage(cluster, name, [], async () => ({ ...starting(partitions, split), step }));
}

/** The items are serialized at once, so later changes to them change nothing. */
export function parallelize(
  cluster: Cluster,
  name: string,
  items: readonly unknown[],
  slices: number,
  settings: Settings,
): Lineage {
  const packed = Array.from({ length: slices }, (_, slice) =>
    packObjects(fromArray(items.slice(...evenShare(items.length, slices, slice))), settings),
  );
  return packedSource(cluster, name, packed);
}

function packedSource(cluster: Cluster, name: string, packed: readonly Uint8Array[]): Lineage {
  return source(cluster, name, { kind: "parallelize" }, packed.length, (index) => ({ index, objects: packed[index] }));
}

export function range(cluster: Cluster, name: string, step: Step & { kind: "range" }): Lineage {
  return source(cluster, name, step, step.slices, (index) => ({ index }));
}

/** The block size that Hadoop gives a local file. */
const BLOCK_BYTES = 32 * 2 ** 20;
/** A file's last piece may be this much longer than the others. */
const SLOP = 1.1;

/** Cuts files as Hadoop does, which is not as a DataFrame scan does: a partition is one piece of one file. */
export function textFile(cluster: Cluster, name: string, paths: readonly string[], fewest: number): Lineage {
  const files = listFiles(paths, {}, cluster.settings);
  const size = Math.max(1, Math.min(BLOCK_BYTES, Math.floor(sum(files.map(({ length }) => length)) / fewest)));
  const cut = (file: DataFile): FilePiece[] => {
    const pieces: FilePiece[] = [];
    let start = 0;
    for (; isPlainText(file.path, {}) && file.length - start > SLOP * size; start += size)
      pieces.push({ file, start, length: size });
    return [...pieces, { file, start, length: file.length - start }];
  };
  const pieces = files.flatMap(cut);
  return source(cluster, name, { kind: "textFile" }, pieces.length, (index) => ({ index, pieces: [pieces[index]] }));
}

const abandoned = new FinalizationRegistry((query: OpenQuery) => void query.release());

/** A DataFrame's rows. Its stages but the last run once, and their files stay for as long as the RDD does. */
export function rowsOf(cluster: Cluster, name: string, open: () => Promise<OpenQuery>): Lineage {
  let opened: Promise<OpenQuery> | undefined;
  const lineage: Lineage = new Lineage(cluster, name, [], async (context) => {
    opened ??= open().then(
      (query) => {
        abandoned.register(lineage, query);
        return query;
      },
      (error) => {
        opened = undefined;
        throw error;
      },
    );
    const { plan, ...flow } = await dataflowOf((await opened).plan, context);
    return { ...flow, step: { kind: "rows", plan }, isHashed: false };
  });
  return lineage;
}

export function union(name: string, inputs: readonly Lineage[]): Lineage {
  return new Lineage(inputs[0].cluster, name, inputs, async (context) => {
    const flows = await context.together(inputs.map((input) => input.flow(context)));
    return { ...concatenating(flows), step: { kind: "union", inputs: flows.map(({ step }) => step) } };
  });
}

export function coalesce(name: string, input: Lineage, most: number): Lineage {
  return new Lineage(input.cluster, name, [input], async (context) => {
    const flow = await input.flow(context);
    return { ...coalescing(flow, most), step: { kind: "coalesce", input: flow.step } };
  });
}
