/**
 * Many disks ignore case, so the folders `country=US` and `country=us` would be one, and its rows would all read back
 * with one of the two values. The later of the two has its letters escaped, which Spark and we read as the same value.
 */
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { analysisError } from "../core/common/errors.js";
import { MAX_NAME_BYTES, percentDecoded, percentEncoded } from "./finding/partitions.js";

/** What a name stands for, however it is spelled. Column names ignore case on any disk. */
function meaningOf(name: string): string {
  const value = name.indexOf("=") + 1;
  return name.slice(0, value).toLowerCase() + name.slice(value).replace(/%([46][1-9A-F]|[57][0-9A])/g, percentDecoded);
}

/** The `key=value` folders inside one folder. */
export class FolderNames {
  private readonly names: Map<string, string>;

  constructor(private readonly parent: string) {
    this.names = new Map(readdirSync(parent).map((name) => [meaningOf(name), name]));
  }

  /** The path that has, or is to have, the rows of this value. */
  pathOf(name: string): string {
    const meaning = meaningOf(name);
    const chosen = this.names.get(meaning) ?? this.freeSpelling(name);
    this.names.set(meaning, chosen);
    return join(this.parent, chosen);
  }

  private freeSpelling(name: string): string {
    const isFree = (spelling: string): boolean => !existsSync(join(this.parent, spelling));
    if (isFree(name)) return name;
    const escaped = name.replace(/=.*/s, (value) => value.replace(/(?<!%[0-9A-F]?)[a-zA-Z]/g, percentEncoded));
    if (Buffer.byteLength(escaped) <= MAX_NAME_BYTES && isFree(escaped)) return escaped;
    const reason = `This disk takes the folder ${name} for that of another value, which differs only in case or accents.`;
    throw analysisError("INVALID_PARTITION_VALUE", reason, "Partition by lower(column), or write to another disk.");
  }
}
