/** One CSV record to a struct and back, by the scanner and the printer of CSV files. */

import { analysisError } from "../../../core/common/errors.js";
import { Slice } from "../../../core/data/bytes.js";
import { getDatum } from "../../../core/data/datum.js";
import { STRING, type StructType, structOf } from "../../../core/data/types.js";
import type { Call } from "../../../core/plan/expressions.js";
import { isNested } from "../cast/rules.js";
import type { Family, Kernel, ScalarDefinition } from "../definition.js";
import { emitOnFields, emitStruct } from "../nested/in-place.js";
import { Classifier, typeOfText } from "../notation/classify.js";
import { csvDialect } from "../notation/csv/dialect.js";
import { FieldScanner } from "../notation/csv/fields.js";
import { fieldPrinter, valuePrinter } from "../notation/csv/print.js";
import { textDialect } from "../notation/dialect.js";
import { Malformed } from "../notation/malformed.js";
import { corruptColumnName } from "../notation/options.js";
import { textParser } from "../notation/parse.js";
import { type Printer, textPrinter } from "../notation/print.js";
import { TextSink } from "../notation/sink.js";
import { Fields, lend } from "../parts.js";
import { coerce, text, unexpectedType } from "../signature.js";
import { formatDatum } from "../text.js";
import { constantSlice } from "../values.js";
import { faultIn } from "./json-text.js";
import {
  callWithOptions,
  constantText,
  firstArgumentOnly,
  forPrinting,
  givenOptions,
  isFailFast,
  optionsOf,
  PARSING_OPTIONS,
  schemaText,
  VALUE_OPTIONS,
  withNulls,
} from "./options.js";
import { ValueLines } from "./value-lines.js";

const PUNCTUATION = [
  "sep",
  "delimiter",
  "quote",
  "escape",
  "nullValue",
  "ignoreLeadingWhiteSpace",
  "ignoreTrailingWhiteSpace",
];

function fieldsKernel(call: Call): (value: Slice) => Fields {
  const [options, dialect] = optionsOf(call, "utf8");
  const type = call.type as StructType;
  const [line, scanner, result] = [new ValueLines(), new FieldScanner(csvDialect(options)), new Fields(type)];
  const { vectors } = result;
  const corrupt = vectors[type.fields.findIndex(({ name }) => name === corruptColumnName(options))];
  const columns = vectors.flatMap((into) =>
    into === corrupt ? [] : { into, parser: into.type.kind === "string" ? undefined : textParser(into.type, dialect) },
  );
  let read = 0;
  let misfits = 0;
  const store = (ordinal: number): void => {
    read++;
    if (ordinal >= columns.length) return;
    const { into, parser } = columns[ordinal];
    if (scanner.length === 0 || scanner.isNull(line.bytes.u8)) into.setNull(0);
    else if (!parser) lend(into, line.bytes, scanner.start, scanner.length);
    else if (!parser.parse(line.bytes, scanner.start, scanner.length, into, 0)) {
      into.setNull(0);
      misfits++;
    }
  };
  const scan = (): number => scanner.forEach(line, 0, store);
  return (value: Slice) => {
    for (let field = 0; field < vectors.length; field++) vectors[field].reset(1);
    corrupt?.setNull(0);
    read = misfits = 0;
    line.load(value);
    if (faultIn(scan) || misfits > 0 || read !== columns.length) {
      for (const { into } of columns.slice(read)) into.setNull(0);
      if (isFailFast(options)) throw line.failure(new Malformed(0, `'${value}' does not fit the schema`));
      corrupt?.reset(1).setSlice(0, value.bytes, value.start, value.length);
    }
    return result;
  };
}

function toCsv(call: Call): Kernel {
  const [given, dialect] = optionsOf(call, "utf8");
  const options = { ignoreleadingwhitespace: "true", ignoretrailingwhitespace: "true", ...given };
  const { separator, nullValue } = csvDialect(options);
  const [between, forNull] = [separator, nullValue].map((bytes) => constantSlice(bytes.toString()));
  const [printField, printing] = [fieldPrinter(options), forPrinting(dialect)];
  const printers = (call.args[0].type as StructType).fields.map(({ type }) => {
    const nested: Printer = (out, values) => out.text(formatDatum(getDatum(values, 0), type, dialect.zone, "cast"));
    if (type.kind === "string") return undefined;
    return valuePrinter(type, isNested(type) ? nested : textPrinter(type, printing), options, printing);
  });
  const [out, result] = [new TextSink(), new Slice()];
  return ({ vectors }: Fields) => {
    out.size = 0;
    for (let field = 0; field < vectors.length; field++) {
      const values = vectors[field];
      const print = printers[field];
      if (field > 0) out.append(between.bytes, between.start, between.length);
      if (values.nulls[0] === 1) out.append(forNull.bytes, forNull.start, forNull.length);
      else if (print) print(out, values, 0);
      else printField(out, values.bytes, values.words[1], values.words[0]);
    }
    return result.point(out.bytes, 0, out.size);
  };
}

export const csvRecords: Family = {
  from_csv: {
    usage: "csv, schema, options?",
    about:
      "Parses one CSV record into a struct. A field that cannot be read is NULL, unless the option `mode` is `FAILFAST`.",
    constants: ["schema"],
    zoned: true,
    print: firstArgumentOnly,
    resolve([csv, schema, options], site) {
      const written = constantText(schema, site, "INVALID_SCHEMA.NON_STRING_LITERAL");
      const type = withNulls(site.parseType(written));
      if (type.kind !== "struct")
        throw analysisError("INVALID_SCHEMA.NON_STRUCT_TYPE", "The schema of from_csv must be a struct.");
      if (type.fields.some((field) => isNested(field.type)))
        throw analysisError("UNSUPPORTED_DATATYPE", "CSV cannot hold arrays, maps or structs.");
      const args = [...coerce([csv], [STRING], site), text(written)];
      return {
        ...callWithOptions(site, args, givenOptions(options, [...PARSING_OPTIONS, ...PUNCTUATION], site), type),
        nullable: csv.nullable,
      };
    },
    fieldsBy: "csv_fields",
    emit: emitStruct,
  },
  to_csv: {
    usage: "struct, options?",
    about: "A struct as one CSV record.",
    zoned: true,
    print: firstArgumentOnly,
    resolve([x, options], site) {
      if (x.type.kind !== "struct") throw unexpectedType(site, 0, '"STRUCT"', x.type);
      return callWithOptions(
        site,
        [x],
        givenOptions(options, [...VALUE_OPTIONS, ...PUNCTUATION, "quoteAll"], site),
        STRING,
      );
    },
    kernel: toCsv,
    emit: emitOnFields,
  },
  schema_of_csv: {
    usage: "csv, options?",
    about: "The schema of a constant CSV record, as `from_csv` takes it.",
    constants: ["csv"],
    print: firstArgumentOnly,
    resolve([example, given], site) {
      const options = givenOptions(given, [...VALUE_OPTIONS, ...PUNCTUATION], site);
      const line = new ValueLines().load(Slice.of(constantText(example, site, "DATATYPE_MISMATCH.NON_FOLDABLE_INPUT")));
      const scanner = new FieldScanner(csvDialect(options));
      const classifier = new Classifier(
        textDialect(options, { "spark.sql.session.timeZone": site.timeZone || undefined }, "utf8"),
      );
      const fields: StructType["fields"][number][] = [];
      const fault = faultIn(() =>
        scanner.forEach(line, 0, (ordinal) => {
          const evidence = { seen: 0, digits: 0 };
          classifier.note(evidence, line.bytes, scanner.start, scanner.length);
          fields.push({ name: `_c${ordinal}`, type: typeOfText(evidence), nullable: true });
        }),
      );
      if (fault) throw line.failure(fault);
      return text(schemaText(structOf(fields)));
    },
  },
};

/** Only generated code calls it. To that, its result is an object like any other. */
export const csvFields: ScalarDefinition = {
  usage: "csv, schema, options?",
  resolve: csvRecords.from_csv.resolve,
  kernel: (call) => fieldsKernel(call) as unknown as Kernel,
};
