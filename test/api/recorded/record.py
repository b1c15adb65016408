"""Records what Spark shows for each call of ../recorded-calls.ts: spark-submit --master 'local[2]' record.py"""
import json
from pathlib import Path

from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from pyspark.sql.functions import col, count, count_distinct, expr, lit

here = Path(__file__).parent
spark = SparkSession.builder.config("spark.ui.enabled", "false").getOrCreate()
spark.sparkContext.setLogLevel("OFF")
mixed = spark.sql((here / "mixed.sql").read_text())
many = spark.range(0, 999, 1, 3).selectExpr("hash(id) % 500 AS n", "id", "map(1, id) AS m")
fixtures = here.parent.parent / "formats/fixtures"
pages = spark.read.parquet(str(fixtures / "pyarrow/pages.parquet"))
folders = spark.read.json(str(fixtures / "spark/folders"))
spark.sql("DECLARE cutoff = 3")

CALLS = {
    "describe": lambda: mixed.describe(),
    "describe some": lambda: mixed.describe("text", "score", "flag"),
    "describe no rows": lambda: mixed.filter("id < 0").describe(),
    "summary": lambda: mixed.filter("NOT isnan(score)").summary(),
    "summary no rows": lambda: mixed.filter("id < 0").summary(),
    "summary no columns": lambda: mixed.select("flag").summary(),
    "summary chosen": lambda: many.summary("0%", "7%", "MAX", "count_distinct", "99.9%", "100%"),
    "summary percentile only": lambda: many.summary("50%"),
    "summary unknown": lambda: mixed.summary("mode"),
    "unpivot": lambda: mixed.unpivot(["id", "text"], ["big", "score"], "name", "value"),
    "unpivot expressions": lambda: mixed.unpivot([], [col("id"), (col("id") * 2).alias("twice"), "price"], "k", "v"),
    "unpivot the rest": lambda: mixed.select("id", "big", "ratio").unpivot("id", None, "k", "v"),
    "unpivot an id": lambda: mixed.unpivot("id", "id", "k", "v"),
    "unpivot text and numbers": lambda: mixed.unpivot("id", ["big", "text"], "k", "v"),
    "unpivot nothing": lambda: mixed.select("id").unpivot("id", None, "k", "v"),
    "replace numbers": lambda: mixed.na.replace({1: 2.5, 2: None, float("nan"): 0}),
    "replace text": lambda: mixed.na.replace({"10": "ten", "x": None}, subset=["text", "id"]),
    "replace booleans": lambda: mixed.na.replace({True: False}, subset=["flag"]),
    "replace unknown": lambda: mixed.na.replace({1: 2}, subset=["idd"]),
    "metadata": lambda: folders.selectExpr("day", "substring_index(_metadata.file_path, '/folders', -1) AS path", "left(_metadata.file_path, 6) AS scheme", "_metadata.file_name", "_metadata.file_size", "_metadata.file_block_start", "_metadata.file_block_length", "typeof(_metadata) AS type", "_metadata.file_modification_time < now() AS past").orderBy("day"),
    "metadata below": lambda: folders.select("day").filter("day > '2000'").withColumn("one", lit(1)).select("day", "_metadata.file_size").orderBy("day"),
    "metadata of a self-join": lambda: folders.alias("a").join(folders.alias("b"), expr("a.day < b.day")).selectExpr("a._metadata.file_size AS x", "b._metadata.file_size AS y").orderBy("x", "y"),
    "metadata of two": lambda: folders.crossJoin(pages).select("_metadata"),
    "metadata after an aggregate": lambda: folders.groupBy("day").count().select("_metadata"),
    "metadata is no part of a star": lambda: folders.alias("f").filter("_metadata.file_size > 0").selectExpr("size(array(to_json(struct(f.*)))) AS n", "to_json(struct(f.*)) LIKE '%file_size%' AS shown").distinct(),
    "row indexes": lambda: pages.groupBy("_metadata.file_name").agg(expr("max(_metadata.row_index)"), expr("sum(hash(id, _metadata.row_index)) AS pairs")),
    "row indexes after skipped groups": lambda: pages.filter("id > 3").selectExpr("min(_metadata.row_index)", "sum(hash(id, _metadata.row_index)) AS pairs"),
    "variable": lambda: mixed.filter(col("id") < col("cutoff")).selectExpr("id * cutoff").orderBy("id"),
    "observe": lambda: mixed.observe("rows", count("*")).select("id"),
    "observe a column": lambda: mixed.observe("rows", col("id")),
    "observe distinct": lambda: mixed.observe("rows", count_distinct("id")),
    "observe twice": lambda: mixed.observe("rows", count("*")).observe("rows", count("text")),
    "pivot without values": lambda: mixed.groupBy("flag").pivot("text").count().na.fill(0).orderBy("flag"),
    **{
        f"randomSplit {part}": lambda part=part: many.randomSplit([3.0, 0.0, 1.0, 6.0], 7)[part].selectExpr("count(*) AS n", "sum(hash(id)) AS ids")
        for part in range(4)
    },
}


def answer(call):
    try:
        frame = call()
        return {"types": [kind for _, kind in frame.dtypes], "table": frame._show_string(100, False)}
    except PySparkException as error:
        return {"error": error.getCondition()}


lines = [json.dumps({name: answer(call)})[1:-1] for name, call in CALLS.items()]
(here / "calls.spark.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
