/** Whole JSON documents to typed values and back, by the scanner and the printer of JSON files. */

import { CLOSE_BRACKET, OPEN_BRACE, OPEN_BRACKET } from "../../../core/common/ascii.js";
import { memoize } from "../../../core/common/memoize.js";
import { Slice } from "../../../core/data/bytes.js";
import { type Datum, getDatum } from "../../../core/data/datum.js";
import { type DataType, quotedType, STRING, structOf } from "../../../core/data/types.js";
import { Vector } from "../../../core/data/vector.js";
import type { Call } from "../../../core/plan/expressions.js";
import { isNested } from "../cast/rules.js";
import { mismatch } from "../coercion.js";
import type { Family, Kernel } from "../definition.js";
import { emitOnFields } from "../nested/in-place.js";
import type { TextDialect } from "../notation/dialect.js";
import { forEachMember } from "../notation/json/object-scanner.js";
import { objectPrinter, printerFor } from "../notation/json/print.js";
import { emptyShape, Observer, observe, typeOfShape } from "../notation/json/shapes.js";
import { skipComma, skipSpaces, skipValue } from "../notation/json/tokens.js";
import { readerFor } from "../notation/json/values.js";
import { corruptColumnName, flagOption } from "../notation/options.js";
import { TextSink } from "../notation/sink.js";
import type { Fields } from "../parts.js";
import { coerce, text } from "../signature.js";
import { datumToValue, literalValue, Values } from "../values.js";
import { compact, faultIn, JsonText, SYNTAX_OPTIONS } from "./json-text.js";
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

/** Reads valid JSON that does not fit the type. As on Spark, a struct keeps the fields that do. Undefined: nothing fits. */
function salvager(json: JsonText, dialect: TextDialect): (type: DataType, at: number) => Datum | undefined {
  const readerOf = memoize((type: DataType) => ({ read: readerFor(type, dialect), into: new Vector(type) }));
  return function salvage(type, at) {
    const { read, into } = readerOf(type);
    if (!faultIn(() => read(json, at, into.reset(1), 0))) return getDatum(into, 0);
    const { u8 } = json.bytes;
    const [keys, parts]: [string[], (Datum | undefined)[]] = [[], []];
    if (u8[at] === OPEN_BRACE && (type.kind === "struct" || type.kind === "map")) {
      forEachMember(json, skipSpaces(u8, at + 1), (key, value) => {
        const partType = type.kind === "map" ? type.value : type.fields.find(({ name }) => name === key)?.type;
        keys.push(key);
        parts.push(partType ? salvage(partType, value) : null);
        return skipValue(json, value, 0);
      });
      if (type.kind === "struct") return type.fields.map(({ name }) => parts[keys.lastIndexOf(name)] ?? null);
      return parts.includes(undefined) ? undefined : [keys, parts as Datum[]];
    }
    if (u8[at] !== OPEN_BRACKET || type.kind !== "array") return undefined;
    for (
      let next = skipSpaces(u8, at + 1);
      u8[next] !== CLOSE_BRACKET;
      next = skipComma(json, skipValue(json, next, 0), CLOSE_BRACKET)
    )
      parts.push(salvage(type.element, next));
    return parts.includes(undefined) ? undefined : (parts as Datum[]);
  };
}

function fromJson(call: Call): Kernel {
  const { type } = call;
  const [options, given] = optionsOf(call, "base64");
  const dialect = { ...given, respell: compact };
  const [json, result, read] = [new JsonText(options), new Values(type), readerFor(type, dialect)];
  const salvage = salvager(json, dialect);
  const parse = (): number => read(json, json.first, result.vector.reset(1), 0);
  return (value: Slice) => {
    const fault = json.parse(value, parse);
    if (json.first === json.end - 1) return null;
    if (!fault && (result.vector.nulls[0] === 0 || type.kind !== "struct")) return result.get(0);
    const isValid = json.isValid();
    const isLoneElement =
      type.kind === "array" && type.element.kind === "struct" && json.bytes.u8[json.first] === OPEN_BRACE;
    if (isValid && isLoneElement) return datumToValue([salvage(type.element, json.first) ?? null], type);
    if (fault && isFailFast(options)) throw json.failure(fault);
    const kept = (isValid ? salvage(type, json.first) : null) ?? null;
    if (type.kind !== "struct") return datumToValue(kept, type);
    const corrupt = corruptColumnName(options);
    const fields = type.fields.map(({ name }, at) =>
      name === corrupt ? value.toString() : ((kept as Datum[] | null)?.[at] ?? null),
    );
    return datumToValue(fields, type);
  };
}

function toJson(call: Call): Kernel {
  const [options, dialect] = optionsOf(call, "base64");
  const { type } = call.args[0];
  const style = { dialect: forPrinting(dialect), writesNulls: !flagOption(options, "ignoreNullFields", true) };
  const [out, result] = [new TextSink(), new Slice()];
  if (type.kind === "struct") {
    const printObject = objectPrinter(type.fields, style);
    return ({ vectors }: Fields) => {
      out.size = 0;
      printObject(out, vectors, 0);
      return result.point(out.bytes, 0, out.size);
    };
  }
  const [print, vector] = [printerFor(type, style), new Vector(type)];
  const { words } = vector.reset(1);
  return ({ bytes, start, length }: Slice) => {
    vector.bytes = bytes;
    words[0] = length;
    words[1] = start;
    out.size = 0;
    print(out, vector, 0);
    return result.point(out.bytes, 0, out.size);
  };
}

export const jsonDocuments: Family = {
  from_json: {
    usage: "json, schema, options?",
    about:
      "Parses JSON into a struct, an array or a map. What cannot be read is NULL, unless the option `mode` is `FAILFAST`.",
    constants: ["schema"],
    zoned: true,
    print: ([json], style, _, [, schema]) =>
      style === "name" && /^\s*map|^{.*"type":"map"[^{]*}$/i.test(String(literalValue(schema)))
        ? "entries"
        : `from_json(${json})`,
    resolve([json, schema, options], site) {
      const written = constantText(schema, site, "INVALID_SCHEMA.NON_STRING_LITERAL");
      const type = withNulls(site.parseType(written));
      if (!isNested(type))
        throw mismatch(
          "INVALID_JSON_SCHEMA",
          site,
          `the schema must be a struct, an array or a map, not ${quotedType(type)}.`,
        );
      if (type.kind === "map" && type.key.kind !== "string")
        throw mismatch("INVALID_JSON_MAP_KEY_TYPE", site, "a map's keys must be strings.");
      const known = [...PARSING_OPTIONS, ...SYNTAX_OPTIONS, "multiLine"];
      return callWithOptions(
        site,
        [...coerce([json], [STRING], site), text(written)],
        givenOptions(options, known, site),
        type,
      );
    },
    kernel: fromJson,
  },
  to_json: {
    usage: "x, options?",
    about: "A struct, an array or a map as JSON.",
    zoned: true,
    print: firstArgumentOnly,
    resolve([x, options], site) {
      if (!isNested(x.type))
        throw mismatch("INVALID_JSON_SCHEMA", site, `it takes a struct, an array or a map, not ${quotedType(x.type)}.`);
      return callWithOptions(site, [x], givenOptions(options, [...VALUE_OPTIONS, "ignoreNullFields"], site), STRING);
    },
    kernel: toJson,
    emit: emitOnFields,
  },
  schema_of_json: {
    usage: "json, options?",
    about: "The schema of a constant JSON document, as `from_json` takes it.",
    constants: ["json"],
    print: firstArgumentOnly,
    resolve([example, given], site) {
      const options = givenOptions(given, [...SYNTAX_OPTIONS, "primitivesAsString", "dropFieldIfAllNull"], site);
      const json = new JsonText(options);
      let shape = emptyShape();
      const fault = json.parse(Slice.of(constantText(example, site, "DATATYPE_MISMATCH.NON_FOLDABLE_INPUT")), () => {
        shape = emptyShape();
        observe(json, json.first, new Observer(shape, 0, { fields: 0 }));
      });
      if (fault) throw json.failure(fault);
      return text(schemaText(typeOfShape(shape, options) ?? structOf([])));
    },
  },
};
