import type { FileOptions } from "../plan/files.js";

/** Reader or writer options, under Spark's names, in any case. */
export type Options = Readonly<Record<string, string | number | boolean | undefined>>;

export function mergeOptions(base: FileOptions, more: Options = {}): FileOptions {
  const given = Object.entries(more).filter(([, value]) => value !== undefined);
  return { ...base, ...Object.fromEntries(given.map(([key, value]) => [key.toLowerCase(), String(value)])) };
}

/** What readers and writers both let you choose. */
export class FileOptionsBuilder {
  protected formatName = "parquet";
  protected given: FileOptions = {};

  /** `"json"`, `"csv"`, `"parquet"` (the default) or `"arrow"`; for writing, also `"noop"`. */
  format(name: string): this {
    this.formatName = name.toLowerCase();
    return this;
  }

  /** Sets one option of the format, such as `header`. */
  option(key: string, value: string | number | boolean): this {
    return this.options({ [key]: value });
  }

  /** Sets several options. */
  options(options: Options): this {
    this.given = mergeOptions(this.given, options);
    return this;
  }
}
