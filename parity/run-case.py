"""Apache Spark's side of a case."""
import json
import os
import signal
import sys
from pathlib import Path

from pyspark.sql import SparkSession

case_file, rows_file = map(Path, sys.argv[1:])
case = json.loads(case_file.read_text())
*setup, query = case["statements"]
rows = []
spark = SparkSession.builder.getOrCreate()
try:
    spark.sparkContext.setLogLevel("ERROR")
    for statement in setup:
        spark.sql(statement).collect()
    frame = spark.sql(query)
    if case["sink"] == "noop":
        frame.write.format("noop").mode("overwrite").save()
    elif case["sink"] == "driver":
        frame._jdf.collectAsList()  # The rows stay on the JVM's heap, as they would in a Scala program.
    else:
        rows = frame.collect()
except Exception as error:
    print(error, file=sys.stderr, flush=True)
    os.kill(os.getppid(), signal.SIGKILL)  # The parent is the JVM, which may be past stopping in good order.
    os._exit(1)
spark.stop()
rows_file.write_text(json.dumps(rows, default=float))
