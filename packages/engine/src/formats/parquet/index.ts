/** hyparquet reads and writes the metadata. Values go between pages and vectors without becoming objects. */
import { mergedSchema } from "../evolution.js";
import type { FileFormat } from "../format.js";
import { readFooter } from "./footer.js";
import { fieldOf, readParquet } from "./read.js";
import { parquetWriter, writeSettings } from "./write.js";

const EXTENSIONS = { SNAPPY: ".snappy.parquet", GZIP: ".gz.parquet", UNCOMPRESSED: ".parquet" };

export const format: FileFormat = {
  readOptions: ["mergeSchema"],
  writeOptions: ["compression", "parquet.block.size"],
  async resolve(source, given) {
    return {
      schema: given ?? mergedSchema(source, (file) => readFooter(file).nodes.map(fieldOf)),
      options: source.options,
    };
  },
  read: readParquet,
  prepareWrite: (schema, options) => EXTENSIONS[writeSettings(schema, options).codec],
  openWriter: parquetWriter,
};
