"""Runs the queries that engines.ts sends, in one warm Spark."""
import json
import sys

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
spark.sparkContext.setLogLevel("ERROR")
for line in sys.stdin:
    query = json.loads(line)
    table = spark.read.format(query["reads"]).schema(query["schema"]).load(query["input"])
    if "writes" in query:
        table.write.format(query["writes"]).save(query["output"])
        row = []
    else:
        table.createOrReplaceTempView("t")
        row = list(spark.sql(query["sql"]).first())
    print(json.dumps(row), flush=True)
