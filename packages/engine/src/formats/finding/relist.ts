import { SparkError } from "../../core/common/errors.js";
import type { Settings } from "../../core/config/settings.js";
import type { FileSource } from "../../core/plan/files.js";
import { expandPaths, listFiles } from "./listing.js";
import { discoverPartitions } from "./partitions.js";

/**
 * The files that a source's paths hold now. If they are gone, or no longer in the same `key=value` folders, the source
 * stays as it was, and reading it then says which file is missing.
 */
export function relisted(source: FileSource, settings: Settings): FileSource {
  const { roots, options, schema, partitionColumns = 0 } = source;
  const names = (columns: typeof schema): string => JSON.stringify(columns.map(({ name }) => name.toLowerCase()));
  try {
    const found = expandPaths(roots);
    const { files, fields } = discoverPartitions(listFiles(found, options, settings), found, options, schema, settings);
    const isAlike = files.length === 0 || names(fields) === names(schema.slice(schema.length - partitionColumns));
    return isAlike ? { ...source, files } : source;
  } catch (error) {
    if (error instanceof SparkError) return source;
    throw error;
  }
}
