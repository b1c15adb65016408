"""Records what Spark shows for each call of ../recorded-calls.ts: spark-submit --master 'local[2]' record.py"""
import json
from pathlib import Path

from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from pyspark.sql.functions import col

here = Path(__file__).parent
spark = SparkSession.builder.config("spark.ui.enabled", "false").getOrCreate()
spark.sparkContext.setLogLevel("OFF")
mixed = spark.sql((here / "mixed.sql").read_text())
many = spark.range(0, 999, 1, 3).selectExpr("hash(id) % 500 AS n", "id", "map(1, id) AS m")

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
