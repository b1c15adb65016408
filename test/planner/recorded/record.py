"""Records Spark's physical plans for queries.sql in plans.spark.json.

usage: spark-submit --master 'local[2]' record.py
"""
import json
from pathlib import Path

from pyspark.sql import SparkSession

here = Path(__file__).parent
spark = SparkSession.builder.getOrCreate()
spark.sparkContext.setLogLevel("ERROR")
plans = {}
for statement in (here / "queries.sql").read_text().split(";\n")[:-1]:
    lines = statement.splitlines()
    frame = spark.sql(" ".join(line for line in lines if not line.startswith("--")))
    if "-- run" in lines:
        frame.collect()
    for name in (line.removeprefix("-- name: ") for line in lines if line.startswith("-- name: ")):
        plans[name] = frame._jdf.queryExecution().executedPlan().treeString().splitlines()
        if "-- run" in lines:
            plans[name].append(f"partitions: {frame._jdf.queryExecution().toRdd().getNumPartitions()}")
(here / "plans.spark.json").write_text(json.dumps(plans, indent=1) + "\n")
