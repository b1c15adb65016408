import { type DataFrame, SparkSession } from "spillway";
import { withChecksum } from "../answers.js";
import { workloadNamed } from "../suites/index.js";
import type { Answer, Columns, Engine, Run, Setup } from "../workload.js";

const schemaOf = (columns: Columns): string => columns.map((column) => column.join(" ")).join(", ");

export async function start({ threads, memory, settings, scratch }: Setup): Promise<Engine & { spark: SparkSession }> {
  const spark = await SparkSession.builder()
    .master(`local[${threads}]`)
    .config({ "spark.driver.memory": memory, "spark.local.dir": scratch, "spark.eventLog.dir": scratch, ...settings })
    .create();

  async function query({ suite, name, sql, checksum, throughApi }: Run): Promise<DataFrame> {
    const built = throughApi ? workloadNamed(suite, name).api?.((table) => spark.table(table)) : undefined;
    if (!built) return spark.sql(withChecksum(sql, checksum));
    return checksum.length === 0 ? built : built.selectExpr(...checksum);
  }

  return {
    spark,
    async load({ name, sql, kept, columns, folder }): Promise<void> {
      await spark.sql(`DROP VIEW IF EXISTS ${name}`);
      const isGenerated = kept === "memory" || kept === "nowhere";
      const table = await (isGenerated
        ? spark.sql(sql)
        : spark.read.format(kept).schema(schemaOf(columns)).load(folder));
      table.createTempView(name);
      if (kept === "memory") await spark.sql(`CACHE TABLE ${name}`);
    },

    async run(run): Promise<() => Promise<Answer>> {
      const { sink, output } = run;
      const result = await query(run);
      switch (sink) {
        case "checksum":
        case "ordered":
        case "rows": {
          const rows = await result.collectArrays();
          return async () => rows;
        }
        case "collect":
        case "toArrow": {
          const count = sink === "collect" ? (await result.collect()).length : (await result.toArrow()).numRows;
          return async () => [[count]];
        }
        case "cache": {
          const count = await result.cache().count();
          return () => result.unpersist().then(() => [[count]]);
        }
        default:
          await result.write.format(sink).save(output);
          return async () => [
            [await (await spark.read.format(sink).schema(schemaOf(run.columns)).load(output)).count()],
          ];
      }
    },
  };
}
