/** Arrow IPC: files (Feather version 2) and streams are read, and files are written. */
import { RecordBatchFileWriter, type RecordBatchReader, util } from "apache-arrow";
import { BATCH_BYTES, type Batches, ColumnStore } from "../../core/data/batch.js";
import { conform, mergedSchema, ordinalOf, readingFile } from "../evolution.js";
import type { FileFormat } from "../format.js";
import type { OutputFile } from "../writing/output-file.js";
import { batchesFromArrow, fieldFromArrow } from "./from-arrow.js";
import { openBatches } from "./messages.js";
import { batchToArrow, schemaToArrow } from "./to-arrow.js";

/** Each record batch costs the library and every reader some work, so ours are gathered into larger ones. */
const RECORD_BATCH_BYTES = 16 * BATCH_BYTES;

export const format: FileFormat = {
  readOptions: ["mergeSchema"],
  writeOptions: [],

  async resolve(source, given) {
    const schema =
      given ??
      mergedSchema(
        source,
        (file) => openBatches({ file, start: 0, length: 0 })?.schema.fields.map(fieldFromArrow) ?? [],
      );
    return { schema, options: source.options };
  },

  *read({ counts }, piece, columns): Batches {
    const reader = readingFile(piece.file, () => openBatches(piece, counts));
    if (!reader) return;
    const fields = readingFile(piece.file, () => reader.schema.fields);
    const names = fields.map(({ name }) => ({ name: name ?? "" }));
    const ordinals = columns.map(({ name }) => ordinalOf(names, name)).filter((ordinal) => ordinal >= 0);
    const batches = readColumns(reader, ordinals);
    yield* conform(
      piece.file,
      batches,
      ordinals.map((ordinal) => fieldFromArrow(fields[ordinal])),
      columns,
    );
  },

  prepareWrite: () => ".arrow",

  openWriter(file, fields, _options, settings) {
    const schema = schemaToArrow(fields, settings["spark.sql.session.timeZone"]);
    const writer = new DirectWriter(file).reset(undefined, schema);
    const store = new ColumnStore(fields.map((field) => field.type));
    function flush(): void {
      if (store.count > 0) writer.write(batchToArrow(schema, store));
      store.clear();
    }
    return {
      write(batch): void {
        store.append(batch);
        if (store.vectors.reduce((bytes, vector) => bytes + vector.ownBytes + 8 * store.count, 0) > RECORD_BATCH_BYTES)
          flush();
      },
      finish(): void {
        flush();
        writer.finish();
      },
    };
  },
};

function* readColumns(reader: RecordBatchReader, ordinals: readonly number[]): Batches {
  for (const { data, numRows } of reader) {
    yield* batchesFromArrow(
      ordinals.map((ordinal) => data.children[ordinal]),
      numRows,
    );
  }
}

/** The library's writer queues its output for an asynchronous reader. This one sends it straight to the file. */
class DirectWriter extends RecordBatchFileWriter {
  constructor(private readonly file: OutputFile) {
    super();
  }

  protected override _write(chunk: Parameters<typeof util.toUint8Array>[0]): this {
    this.file.write(util.toUint8Array(chunk));
    this._position = this.file.size;
    return this;
  }
}
