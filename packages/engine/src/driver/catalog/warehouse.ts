/**
 * The catalog on disk, with no server: Spark's ExternalCatalog. A table is a folder that holds its definition, so the one
 * rename that puts its data in place also creates it.
 *
 *     WAREHOUSE/sales/_spillway_table.json       the table `sales` of the database `default`, beside its data
 *     WAREHOUSE/shop.db/orders/...               the table `shop.orders`
 *
 * An external table's folder has only the definition.
 */
import { randomUUID } from "node:crypto";
import {
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { analysisError } from "../../core/common/errors.js";
import type { Field } from "../../core/data/types.js";
import type { Buckets, FileOptions } from "../../core/plan/files.js";
import { createStaging, discardAbandoned, discardStaging } from "../../formats/writing/staging.js";

const VERSION = 1;
const DEFINITION = "_spillway_table.json";
const STATISTICS = "_spillway_statistics.json";

export interface TableName {
  readonly database: string;
  readonly name: string;
}

export interface TableDefinition {
  readonly format: string;
  /** The partition columns come last. */
  readonly schema: readonly Field[];
  readonly partitionBy: readonly string[];
  readonly buckets?: Buckets;
  readonly options: FileOptions;
  /** What was found out about an external table's files, such as their separator. */
  readonly readOptions?: FileOptions;
  /** Set for an external table. */
  readonly location?: string;
  readonly comment?: string;
}

export interface TableStatistics {
  /** They hold only for the files of which this is the digest. */
  readonly listing: string;
  readonly bytes: number;
  readonly rows?: number;
}

/** As on Spark, a name has only letters, digits and underscores. So it can never lead out of the warehouse. */
export function isValidName(name: string): boolean {
  return /^\w{1,128}$/.test(name);
}

function checked(name: string): string {
  if (isValidName(name)) return name;
  throw analysisError(
    "INVALID_SCHEMA_OR_RELATION_NAME",
    `\`${name}\` is not a valid name for a table or a database. Use letters, digits and _.`,
  );
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).sort() : [];
}

function readJson<Contents>(path: string): Contents | undefined {
  if (!existsSync(path)) return undefined;
  try {
    const { version, ...contents } = JSON.parse(readFileSync(path, "utf8"));
    if (version === VERSION) return contents;
    throw new Error(`it has version ${version}, and this Spillway reads version ${VERSION}`);
  } catch (error) {
    throw analysisError("INVALID_TABLE_DEFINITION", `Cannot read ${path}: ${(error as Error).message}.`);
  }
}

function versioned(contents: object): string {
  return `${JSON.stringify({ version: VERSION, ...contents }, undefined, 2)}\n`;
}

/** `place` is a link, which fails if the file exists, or a rename, which replaces it. Either shows it whole. */
function publish(folder: string, name: string, contents: object, place: typeof renameSync): void {
  const draft = join(folder, `.${name}-${randomUUID()}`);
  writeFileSync(draft, versioned(contents));
  try {
    place(draft, join(folder, name));
  } finally {
    rmSync(draft, { force: true });
  }
}

export class Warehouse {
  constructor(private readonly root: string) {}

  get databases(): string[] {
    const made = namesIn(this.root).flatMap((entry) => /^(\w+)\.db$/.exec(entry)?.[1] ?? []);
    return [...new Set(["default", ...made])].sort();
  }

  databaseFolder(database: string): string {
    return database === "default" ? this.root : join(this.root, `${checked(database)}.db`);
  }

  folderOf({ database, name }: TableName): string {
    return join(this.databaseFolder(database), checked(name));
  }

  tablesIn(database: string): string[] {
    const folder = this.databaseFolder(database);
    // A writer that was killed while it replaced a table has left the old one in its staging folder.
    for (const entry of namesIn(folder)) {
      const name = /^\.(\w+)\.spillway-/.exec(entry)?.[1];
      if (name) discardAbandoned(join(folder, name));
    }
    return namesIn(folder).filter((name) => existsSync(join(folder, name, DEFINITION)));
  }

  read(table: TableName): TableDefinition | undefined {
    if (!isValidName(table.name) || !isValidName(table.database)) return undefined;
    discardAbandoned(this.folderOf(table));
    return readJson(join(this.folderOf(table), DEFINITION));
  }

  /** The definition as a file that a write puts in place with the data. */
  markerFor(definition: TableDefinition): { name: string; text: string } {
    return { name: DEFINITION, text: versioned(definition) };
  }

  /** Files that are not a table's must never be taken over by one, since dropping it would delete them. */
  checkVacant(table: TableName): void {
    const folder = this.folderOf(table);
    if (namesIn(folder).every((name) => name.startsWith("."))) return;
    throw analysisError(
      "LOCATION_ALREADY_EXISTS",
      `Cannot create the table \`${table.name}\`, since ${folder} holds other files.`,
      "Choose another name, or make it an external table with LOCATION.",
    );
  }

  /** Creates a table without writing any data. */
  register(table: TableName, definition: TableDefinition, replaces = false): void {
    mkdirSync(this.folderOf(table), { recursive: true });
    publish(this.folderOf(table), DEFINITION, definition, replaces ? renameSync : linkSync);
  }

  drop(table: TableName, { location }: TableDefinition): void {
    const folder = this.folderOf(table);
    if (location) {
      for (const name of [DEFINITION, STATISTICS]) rmSync(join(folder, name), { force: true });
      if (namesIn(folder).length === 0) rmdirSync(folder);
      return;
    }
    const staging = createStaging(folder);
    renameSync(folder, join(staging, "old"));
    discardStaging(staging);
  }

  createDatabase(database: string): void {
    mkdirSync(this.databaseFolder(database), { recursive: true });
  }

  /** Its tables must have been dropped. What then remains is not the catalog's, and keeps the folder from going. */
  dropDatabase(database: string): void {
    const folder = this.databaseFolder(database);
    if (namesIn(folder).length === 0) rmdirSync(folder);
    else
      throw analysisError(
        "SCHEMA_NOT_EMPTY",
        `${folder} holds files that belong to no managed table.`,
        "Move them away first.",
      );
  }

  statistics(table: TableName): TableStatistics | undefined {
    return readJson(join(this.folderOf(table), STATISTICS));
  }

  setStatistics(table: TableName, statistics: TableStatistics): void {
    publish(this.folderOf(table), STATISTICS, statistics, renameSync);
  }
}
