/** One row for each family of everyday functions. Only Spark has them all by these names. */
import { LIBRARIES, type Suite, type Workload } from "../workload.js";
import { computed } from "./expressions.js";
import { TABLES } from "./tables.js";

const family = (name: string, table: string, ...terms: string[]): Workload => computed(name, table, terms, LIBRARIES);

const grouped = (name: string, terms: string): Workload => ({
  name,
  sql: `SELECT g, ${terms} FROM narrow GROUP BY g`,
  without: LIBRARIES,
});

const JSON_TEXT = `concat('{"id":', id, ',"user":{"name":"', name, '","tags":["a","b"]}}')`;
const NUMBERS = "array(id, k, id + k, id - k, 7)";

export const FUNCTIONS: Suite = {
  name: "functions",
  tables: TABLES,
  workloads: [
    family("JSON paths", "wide", `get_json_object(${JSON_TEXT}, '$.user.name')`),
    family("from_json", "wide", `from_json(${JSON_TEXT}, 'id BIGINT, user STRUCT<name: STRING>').user.name`),
    family("to_json", "wide", "to_json(struct(id, name, city))"),
    family(
      "CSV text",
      "wide",
      "from_csv(concat(id, ',', name), 'id BIGINT, name STRING').name",
      "to_csv(struct(id, city))",
    ),
    family(
      "URLs",
      "wide",
      "parse_url(concat('https://example.org/', name, '?id=', id), 'QUERY', 'id')",
      "url_encode(city)",
    ),
    family(
      "lambdas",
      "narrow",
      `aggregate(filter(transform(${NUMBERS}, x -> x * 2), x -> x % 3 > 0), 0L, (a, x) -> a + x)`,
    ),
    family("try functions", "narrow", "try_divide(v, g)", "try_add(id, k)", "try_cast(CAST(k AS STRING) AS INT)"),
    family("number formats", "narrow", "format_number(v, 2)", "to_char(k, '999,999,999')"),
    family("date formats", "wide", "date_format(sold, 'dd MMM yyyy')", "extract(WEEK FROM sold)"),
    family("intervals", "wide", "hour(timestamp(sold) + make_dt_interval(0, int(id % 50)))", "sold + INTERVAL 2 MONTH"),
    { name: "stack", sql: "SELECT id, stack(2, 1, k, 2, id) AS (n, x) FROM narrow", without: LIBRARIES },
    grouped("statistics", "round(corr(v, k), 6) AS r, round(skewness(v), 6) AS s, round(regr_slope(v, id), 6) AS b"),
    grouped("exact percentiles", "median(v) AS m, percentile(k, 0.9) AS p"),
    grouped("approximate percentiles", "percentile_approx(k % 100, 0.505) AS p"),
    grouped("approximate distinct", "approx_count_distinct(k) AS n"),
    grouped("sketches", "hll_sketch_estimate(hll_sketch_agg(k)) AS n"),
  ],
};
