/** ExecutePlan: a relation's rows, or a command's effect. */

import type { ActionOptions } from "../api/session-state.js";
import { SAVE_MODES } from "../connect/declarations.js";
import { type Message, nameIn } from "../connect/protocol.js";
import { constant } from "../connect/terms.js";
import { encodeType } from "../connect/types.js";
import { leftOut } from "../core/common/errors.js";
import { MiB } from "../core/common/units.js";
import { batchesOfData, dataOfBatch } from "../core/data/datum.js";
import { typesOf } from "../core/plan/expressions.js";
import { arrowStreams } from "../formats/arrow/streams.js";
import {
  type Commands,
  dispatch,
  type Handlers,
  type PlanMessage,
  type RelationMessage,
  required,
} from "./messages.js";
import { udfFrom } from "./plans/python.js";
import type { Session } from "./session.js";
import { levelFrom } from "./storage-levels.js";

const INSERT_INTO = 2;
const WRITE_TO_MODES = { create: 1, overwrite: 2, overwritePartitions: 3, append: 4, replace: 5, createOrReplace: 6 };
const BATCH_BYTES = 2 * MiB;

interface Context {
  readonly session: Session;
  readonly options: ActionOptions;
}

const COMMANDS: Handlers<Commands, Context, Promise<Message | undefined>> = {
  async sql({ input }, { session, options }) {
    const id = session.save(await session.plans.frameOf(input && { ...input, common: undefined }, options));
    return { sql: { relation: { saved: { id } } } };
  },

  async createView({ input, name = "", global, replace }, { session, options }) {
    const frame = await session.plans.frameOf(input, options);
    if (global) session.state.globalViews.create(name, () => frame.relation, replace ?? false);
    else frame[replace ? "createOrReplaceTempView" : "createTempView"](name);
    return undefined;
  },

  async write(
    { input, format, path, table, mode, sortBy, partitionBy, buckets, options: given },
    { session, options },
  ) {
    const writer = (await session.plans.frameOf(input, options)).write.options(given).partitionBy(partitionBy);
    if (format) writer.format(format);
    if (mode) writer.mode(nameIn(SAVE_MODES, mode, "save mode"));
    if (buckets) writer.bucketBy(buckets.count ?? 0, buckets.names);
    writer.sortBy(sortBy);
    await (table
      ? writer[table.method === INSERT_INTO ? "insertInto" : "saveAsTable"](table.name ?? "", options)
      : writer.save(path, options));
    return undefined;
  },

  async writeTo({ input, table = "", format, partitionedBy, options: given, mode }, { session, options }) {
    const { frame, columns } = await session.plans.frameWith(input, partitionedBy, options);
    const writer = frame.writeTo(table).options(given).partitionedBy(columns);
    if (format) writer.using(format);
    const method = nameIn(WRITE_TO_MODES, mode, "mode of writeTo");
    await (method === "create" ? writer.create(options) : writer[method === "overwrite" ? "append" : method]());
    return undefined;
  },

  /** A lazy checkpoint is taken at once too, which gives the same rows. */
  async checkpoint({ input, local, level }, { session, options }) {
    const frame = await session.plans.frameOf(input, options);
    const saved = await (local ? frame.localCheckpoint(options) : frame.checkpoint(options));
    if (level) await (await saved.unpersist()).persist(levelFrom(level)).write.format("noop").save(undefined, options);
    return { checkpoint: { saved: { id: session.save(saved) } } };
  },

  async forget({ saved: { id = "" } = {} }, { session }) {
    await session.saved.get(id)?.unpersist();
    session.saved.delete(id);
    return {};
  },

  async register(message, { session }) {
    const udf = udfFrom(message, session);
    session.state.udfs.set(udf.name.toLowerCase(), udf);
    return undefined;
  },
};

async function* rowsOf(root: RelationMessage | undefined, { session, options }: Context): AsyncGenerator<Message> {
  const { state } = session;
  const frame = await session.plans.frameOf(root, options);
  const { plan, schema } = frame;
  const batches =
    plan.kind === "LocalRelation"
      ? batchesOfData(typesOf(plan.output), plan.rows)
      : await session.queryOf(frame).forward(state.action("collect", options));
  let header: Message | undefined = { schema: encodeType(schema, true) };
  for (const batch of arrowStreams(schema.fields, batches, state.timeZone, BATCH_BYTES)) {
    yield { ...header, batch };
    header = undefined;
  }
}

/** Spark gathers observed metrics as the rows pass. Here each observation is a query of its own, run afterwards. */
async function observe(root: RelationMessage | undefined, { session, options }: Context): Promise<Message[]> {
  if (!root || !hasObservation(root)) return [];
  const observations = await session.plans.observations(
    root.show ? required((root.show as { input?: RelationMessage }).input, "an input") : root,
    options,
  );
  return Promise.all(
    observations.map(async ({ name, planId, metrics }) => {
      const [batch] = await session.queryOf(metrics).forward(session.state.action("observe", options));
      const { fields } = metrics.schema;
      const values = dataOfBatch(batch, fields.length)[0].map((datum, at) => constant(datum, fields[at].type).literal);
      if (values.includes(undefined)) throw leftOut("An observed metric of this type");
      return { name, planId, values, keys: metrics.columns };
    }),
  );
}

function hasObservation(message: RelationMessage): boolean {
  return (
    message.observe !== undefined ||
    Object.values(message).some((part) =>
      ["input", "left", "right", "root"].some((side) => side in part && hasObservation(part[side as never])),
    )
  );
}

export async function* execute(
  { root, command }: PlanMessage,
  context: Context,
  saysWhenComplete: boolean,
): AsyncGenerator<Message, void, void> {
  if (command) {
    const response = await dispatch(COMMANDS, command, context, "a command");
    if (response) yield response;
  } else yield* rowsOf(root, context);
  const observed = await observe((command?.write ?? command?.writeTo)?.input ?? root, context);
  if (observed.length > 0) yield { observed };
  if (saysWhenComplete) yield { complete: {} };
}
