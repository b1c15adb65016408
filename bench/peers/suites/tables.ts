/** The tables that the operators work on, and the two shapes of row that each of them meets. */
import { drawn, numbered, type Table } from "../workload.js";

const CITIES = 100;
const usersAmong = (rows: number): number => Math.ceil(rows / 5);
const nameOf = (user: string): string => `concat(hex(hash(${user}) & 65535), '_user_', ${user})`;
const cityOf = (city: string): string => `concat('City number ', ${city})`;

/** Five numbers, of which `opt` is null in one row in ten. A user `k` has five rows on average. */
function narrow(rows: number): string {
  return `SELECT id, ${drawn(usersAmong(rows), 1)} AS k, ${drawn(CITIES, 2)} AS g, ${drawn(1e6, 3)} / 100 AS v,
    IF(${drawn(10, 4)} = 0, NULL, ${drawn(1000, 5)}) AS opt FROM ${numbered(rows)}`;
}

/** Twelve columns, with about 100 bytes of text. */
function wide(rows: number): string {
  return `SELECT *, ${nameOf("k")} AS name, ${cityOf("g")} AS city, ${drawn(1e9, 6)} AS a, ${drawn(50, 7)} AS b,
    ${drawn(1e5, 8)} / 7 AS price, date_add(DATE '2000-01-01', int(${drawn(9000, 9)})) AS sold,
    concat('order ', id, ' ', repeat(concat(hex(hash(id, 10)), ' '), int(4 + ${drawn(5, 11)}))) AS note
    FROM (${narrow(rows)})`;
}

/** A tenth of these users have no rows, and a tenth of the rows have no user here. */
function users(rows: number): string {
  const key = `id + ${Math.floor(usersAmong(rows) / 10)}`;
  return `SELECT ${key} AS user_k, ${nameOf(key)} AS user_name, ${drawn(1e4, 12)} AS score FROM ${numbered(usersAmong(rows))}`;
}

export const TABLES: readonly Table[] = [
  { name: "narrow", sql: narrow },
  { name: "wide", sql: wide },
  { name: "users", sql: users },
  {
    name: "cities",
    sql: () => `SELECT id AS city_g, ${cityOf("id")} AS city_name, id / 8 AS rate FROM range(0, ${CITIES}, 1, 1)`,
  },
  { name: "bands", sql: () => "SELECT id * 2500 AS low, id * 2500 + 2500 AS high FROM range(0, 4, 1, 1)" },
];

/** Narrow rows are grouped, joined and sorted by numbers, and wide rows by strings. */
export interface Shape {
  readonly t: "narrow" | "wide";
  readonly columns: readonly string[];
  /** A key of 100 values, and its match in `cities`. */
  readonly few: string;
  readonly cityKey: string;
  /** A key with a value for every five rows, and its match in `users`. */
  readonly many: string;
  readonly userKey: string;
  readonly measures: readonly string[];
}

const NUMBERS = ["id", "k", "g", "v", "opt"];
const REST = ["name", "city", "a", "b", "price", "sold", "note"];

export const SHAPES: readonly Shape[] = [
  { t: "narrow", columns: NUMBERS, few: "g", cityKey: "city_g", many: "k", userKey: "user_k", measures: ["v"] },
  {
    t: "wide",
    columns: [...NUMBERS, ...REST],
    few: "city",
    cityKey: "city_name",
    many: "name",
    userKey: "user_name",
    measures: ["v", "a", "b", "price"],
  },
];
