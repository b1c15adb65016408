/** AnalyzePlan: the questions about a plan that need no job. */
import { pathToFileURL } from "node:url";
import { crc32 } from "node:zlib";
import type { DataFrame } from "../api/dataframe.js";
import { schemaText } from "../api/show.js";
import { EXPLAIN_MODES } from "../connect/declarations.js";
import { type Message, nameIn } from "../connect/protocol.js";
import { encodeType } from "../connect/types.js";
import { leftOut } from "../core/common/errors.js";
import { sourcesOf } from "../driver/execution/listings.js";
import { fingerprintOf } from "../planning/fingerprint.js";
import { typeFromText } from "../planning/sql/type-text.js";
import type { Handlers, Level, PlanMessage, RelationMessage } from "./messages.js";
import { ddlOf, fieldsOfType } from "./schemas.js";
import type { Session } from "./session.js";
import { levelFrom } from "./storage-levels.js";

/** The Spark whose behaviour we reproduce. */
const SPARK_VERSION = "4.1.2";
const EXPLAIN_CODEGEN = 3;
const TREE_INDENT = "    |".length;

type Describe = { readonly plan?: PlanMessage; readonly mode?: number };
type Cached = { readonly relation?: RelationMessage; readonly level?: Level };

export interface Questions {
  schema: Describe;
  explain: Describe;
  tree: Describe;
  isLocal: Describe;
  isStreaming: Describe;
  inputFiles: Describe;
  semanticHash: Describe;
  sameSemantics: Describe & { readonly other?: PlanMessage };
  version: object;
  parseType: { readonly text?: string };
  toDdl: { readonly text?: string };
  persist: Cached;
  unpersist: Cached;
  storageLevel: Cached;
}

type Question = Describe & Cached;

function about<Asked extends Question>(
  answer: (frame: DataFrame, question: Asked, session: Session) => Message | Promise<Message>,
): (question: Asked, session: Session) => Promise<Message> {
  return async (question, session) =>
    answer(await session.plans.frameOf(question.plan?.root ?? question.relation), question, session);
}

export const QUESTIONS: Handlers<Questions, Session, Message | Promise<Message>> = {
  version: () => ({ version: { text: SPARK_VERSION } }),
  parseType: ({ text = "" }) => ({ parseType: { type: encodeType(typeFromText(text), true) } }),
  toDdl: ({ text = "" }) => ({ toDdl: { text: ddlOf(fieldsOfType(typeFromText(text))) } }),
  schema: about(({ schema }) => ({ schema: { type: encodeType(schema, true) } })),
  isLocal: about(({ plan }) => ({ isLocal: { value: plan.kind === "LocalRelation" } })),
  isStreaming: about(() => ({ isStreaming: { value: false } })),
  semanticHash: about(({ plan }) => ({ semanticHash: { value: crc32(fingerprintOf(plan)) | 0 } })),
  storageLevel: about(({ storageLevel }) => ({ storageLevel: { level: { ...storageLevel, copies: 1 } } })),
  unpersist: about((frame) => frame.unpersist().then(() => ({ unpersist: {} }))),

  persist: about((frame, { level }: Cached) => {
    frame.persist(level && levelFrom(level));
    return { persist: {} };
  }),

  sameSemantics: about(async ({ plan }, { other }: Questions["sameSemantics"], { plans }) => ({
    sameSemantics: { value: fingerprintOf(plan) === fingerprintOf((await plans.frameOf(other?.root)).plan) },
  })),

  inputFiles: about(({ plan }) => {
    const paths = sourcesOf(plan).flatMap(({ files }) => files.map(({ path }) => pathToFileURL(path).href));
    return { inputFiles: { keys: [...new Set(paths)] } };
  }),

  explain: about((frame, { mode }: Describe, session) => {
    if (mode === EXPLAIN_CODEGEN) throw leftOut("The explain mode codegen");
    return { explain: { text: session.queryOf(frame).explain(nameIn(EXPLAIN_MODES, mode, "explain mode")) } };
  }),

  tree: about(({ schema }, { mode: levels = 0 }: Describe) => {
    const lines = schemaText(schema.fields).split("\n");
    return {
      tree: { text: lines.filter((line) => levels <= 0 || line.indexOf("--") < TREE_INDENT * levels).join("\n") },
    };
  }),
};
