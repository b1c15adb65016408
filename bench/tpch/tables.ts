/** A seeded generator for TPC-H's eight tables, in its proportions. `rows` is the size of lineitem: 6m is scale 1. */
import { drawn, numbered, type Table } from "../peers/workload.js";

const LINES_PER_ORDER = 4;
const SUPPLIERS_PER_PART = 4;
const REGIONS = ["AFRICA", "AMERICA", "ASIA", "EUROPE", "OCEANIA"];
/** Nation n lies in region n % 5. */
const NATIONS = `KENYA BRAZIL INDIA FRANCE FIJI GHANA CANADA JAPAN NORWAY SAMOA EGYPT PERU NEPAL POLAND TONGA
  MALI CHILE LAOS SPAIN PALAU TOGO CUBA OMAN ITALY NAURU`.split(/\s+/);
const COLOURS = "amber azure coral ebony green ivory jade lilac ochre olive pearl plum rose ruby sand teal".split(" ");
const WORDS = "urgent parcel late refund quiet account request special regular deposit complaint final".split(" ");

const ordersOf = (rows: number): number => Math.ceil(rows / LINES_PER_ORDER);
const customersOf = (rows: number): number => Math.ceil(rows / 40);
const partsOf = (rows: number): number => Math.ceil(rows / 30);
const suppliersOf = (rows: number): number => Math.max(100, Math.ceil(rows / 600));

const listed = (words: readonly string[]): string => `array(${words.map((word) => `'${word}'`).join(", ")})`;
const oneOf = (words: readonly string[], seed: number): string => `${listed(words)}[int(${drawn(words.length, seed)})]`;
const phrase = (lists: readonly (readonly string[])[], seed: number): string =>
  `concat_ws(' ', ${lists.map((words, n) => oneOf(words, seed * 100 + n)).join(", ")})`;
const remark = (seed: number): string => phrase([WORDS, WORDS, WORDS, WORDS], seed);
const money = (cents: string): string => `CAST(CAST(${cents} AS DECIMAL(15, 0)) * 0.01 AS DECIMAL(15, 2))`;
const balance = (seed: number): string => money(`${drawn(1_100_000, seed)} - 100000`);
const orderDate = (order: string): string => `date_add(DATE '1992-01-01', pmod(hash(${order}, 40), 2400))`;
const supplierOf = (part: string, choice: string, rows: number): string =>
  `(${part} + ${choice} * ${Math.floor(suppliersOf(rows) / SUPPLIERS_PER_PART)}) % ${suppliersOf(rows)}`;

function lineitem(rows: number): string {
  // Orders have one to seven lines: each pair of them divides eight lines at a drawn place.
  const order = "id DIV 8 * 2 + IF(id % 8 > pmod(hash(id DIV 8, 50), 7), 1, 0)";
  const drawnFirst = `SELECT id, ${order} AS l_orderkey, ${drawn(partsOf(rows), 51)} AS l_partkey,
    1 + ${drawn(50, 52)} AS units FROM ${numbered(rows)}`;
  return `SELECT l_orderkey, l_partkey, ${supplierOf("l_partkey", drawn(SUPPLIERS_PER_PART, 53), rows)} AS l_suppkey,
    ${money("units * 100")} AS l_quantity, ${money("units * (90000 + l_partkey * 37 % 110000)")} AS l_extendedprice,
    ${money(drawn(11, 54))} AS l_discount, ${money(drawn(9, 55))} AS l_tax,
    IF(shipped > DATE '1995-06-01', 'N', ${oneOf(["A", "R"], 56)}) AS l_returnflag,
    IF(shipped > DATE '1995-06-17', 'O', 'F') AS l_linestatus, shipped AS l_shipdate,
    date_add(${orderDate("l_orderkey")}, int(30 + ${drawn(61, 57)})) AS l_commitdate,
    date_add(shipped, int(1 + ${drawn(30, 58)})) AS l_receiptdate,
    ${oneOf(["BY HAND", "ON DELIVERY", "RETURN", "NONE"], 59)} AS l_shipinstruct,
    ${oneOf(["AIR", "BARGE", "COURIER", "MAIL", "RAIL", "SHIP", "TRUCK"], 60)} AS l_shipmode
    FROM (SELECT *, date_add(${orderDate("l_orderkey")}, int(1 + ${drawn(121, 61)})) AS shipped FROM (${drawnFirst}))`;
}

/** Every third customer orders nothing. */
function orders(rows: number): string {
  return `SELECT id AS o_orderkey, ${drawn(Math.ceil(customersOf(rows) / 3), 41)} * 3 + ${drawn(2, 42)} AS o_custkey,
    IF(${orderDate("id")} < DATE '1995-03-01', 'F', 'O') AS o_orderstatus, ${money(drawn(5e7, 43))} AS o_totalprice,
    ${orderDate("id")} AS o_orderdate, ${oneOf(["1-URGENT", "2-HIGH", "3-MEDIUM", "4-LOW", "5-NONE"], 44)} AS o_orderpriority,
    int(${drawn(2, 45)}) AS o_shippriority, ${remark(46)} AS o_comment FROM ${numbered(ordersOf(rows))}`;
}

/** The columns that customers and suppliers share. A phone number starts with its nation's code. */
function party(prefix: string, title: string, seed: number): string {
  const nation = drawn(NATIONS.length, seed);
  return `concat('${title} ', lpad(string(id), 9, '0')) AS ${prefix}_name, hex(xxhash64(id, ${seed})) AS ${prefix}_address,
    ${nation} AS ${prefix}_nationkey, concat(10 + ${nation}, '-', 1000000 + ${drawn(9e6, seed + 1)}) AS ${prefix}_phone,
    ${balance(seed + 2)} AS ${prefix}_acctbal, ${remark(seed + 3)} AS ${prefix}_comment`;
}

function customer(rows: number): string {
  return `SELECT id AS c_custkey, ${party("c", "Customer", 30)},
    ${oneOf(["BUILDING", "FARMING", "HEALTH", "RETAIL", "TRANSPORT"], 35)} AS c_mktsegment FROM ${numbered(customersOf(rows))}`;
}

function part(rows: number): string {
  const grades = ["BASIC", "BUDGET", "HEAVY", "LIGHT", "PROMO", "STANDARD"];
  const finishes = ["BRUSHED", "COATED", "MATT", "PLATED", "POLISHED"];
  const metals = ["BRASS", "COPPER", "IRON", "STEEL", "ZINC"];
  const packs = [["SMALL", "MEDIUM", "LARGE", "BULK", "GIFT"], "BAG BOX CAN CASE CRATE DRUM JAR TUBE".split(" ")];
  return `SELECT id AS p_partkey, ${phrase([COLOURS, COLOURS, COLOURS], 10)} AS p_name,
    concat('Maker ', ${drawn(5, 11)}) AS p_mfgr, concat('Brand ', ${drawn(25, 12)}) AS p_brand,
    ${phrase([grades, finishes, metals], 13)} AS p_type, int(1 + ${drawn(50, 14)}) AS p_size,
    ${phrase(packs, 15)} AS p_container FROM ${numbered(partsOf(rows))}`;
}

function partsupp(rows: number): string {
  const key = `(id DIV ${SUPPLIERS_PER_PART})`;
  return `SELECT ${key} AS ps_partkey, ${supplierOf(key, `(id % ${SUPPLIERS_PER_PART})`, rows)} AS ps_suppkey,
    int(1 + ${drawn(9999, 16)}) AS ps_availqty, ${money(`100 + ${drawn(1e5, 17)}`)} AS ps_supplycost
    FROM ${numbered(partsOf(rows) * SUPPLIERS_PER_PART)}`;
}

export const TABLES: readonly Table[] = [
  { name: "lineitem", sql: lineitem },
  { name: "orders", sql: orders },
  { name: "customer", sql: customer },
  { name: "part", sql: part },
  { name: "partsupp", sql: partsupp },
  {
    name: "supplier",
    sql: (rows) => `SELECT id AS s_suppkey, ${party("s", "Supplier", 20)} FROM ${numbered(suppliersOf(rows))}`,
  },
  {
    name: "nation",
    sql: () => `SELECT id AS n_nationkey, ${listed(NATIONS)}[int(id)] AS n_name, id % ${REGIONS.length} AS n_regionkey
      FROM ${numbered(NATIONS.length, 1)}`,
  },
  {
    name: "region",
    sql: () => `SELECT id AS r_regionkey, ${listed(REGIONS)}[int(id)] AS r_name FROM ${numbered(REGIONS.length, 1)}`,
  },
];
