"""Apache Spark's side of some cases. Each is a folder with a case.json, and gets a rows.json or an error.txt."""
import json
import os
import signal
import sys
from pathlib import Path

from pyspark.sql import SparkSession


def run(spark, case):
    spark.sparkContext.setLogLevel("ERROR")
    *setup, query = case["statements"]
    for statement in setup:
        spark.sql(statement).collect()
    frame = spark.sql(query)
    if case["sink"] == "collect":
        return frame.collect()
    if case["sink"] == "noop":
        frame.write.format("noop").mode("overwrite").save()
    else:
        frame._jdf.collectAsList()  # The rows stay on the JVM's heap, as they would in a Scala program.
    return []


for folder in map(Path, sys.argv[1:]):
    case = json.loads((folder / "case.json").read_text())
    spark = SparkSession.Builder().config(map=case.get("settings", {})).getOrCreate()
    try:
        (folder / "rows.json").write_text(json.dumps(run(spark, case), default=float))
    except Exception as error:
        if "settings" not in case:
            print(error, file=sys.stderr, flush=True)
            os.kill(os.getppid(), signal.SIGKILL)  # The parent is the JVM, which may be past stopping in good order.
            os._exit(1)
        (folder / "error.txt").write_text(str(error))
    spark.stop()
