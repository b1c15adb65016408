"""Apache Spark behind the requests of host.ts, in one JVM. Python starts it, as spark-submit would keep stdin back."""
import datetime
import json
import sys
import time

from pyspark.sql import SparkSession

setup = json.loads(sys.argv[1])
spark = SparkSession.builder.master(f"local[{setup['threads']}]").config(map={
    "spark.driver.memory": setup["memory"],
    "spark.local.dir": setup["scratch"],
    "spark.ui.enabled": False,
    "spark.ui.showConsoleProgress": False,
    # PySpark turns on the compression of cached blocks, which is off in Spark itself.
    "spark.rdd.compress": False,
    # With room for every query's classes, the JVM's compiled code for them lasts the whole run.
    "spark.sql.codegen.cache.maxEntries": 10_000,
    **setup["settings"],
}).getOrCreate()
spark.sparkContext.setLogLevel("OFF")


def read(file_format, columns, folder):
    return spark.read.load(folder, file_format, ", ".join(map(" ".join, columns)))


def load(name, sql, kept, columns, folder=None):
    spark.sql(f"DROP VIEW IF EXISTS {name}")
    table = spark.sql(sql) if kept in ("memory", "nowhere") else read(kept, columns, folder)
    table.createTempView(name)
    if kept == "memory":
        spark.sql(f"CACHE TABLE {name}")


def run(sql, sink, columns, checksum, output, **_):
    """Does the timed work, and returns a function that gives the answer."""
    result = spark.sql(f"SELECT {', '.join(checksum)} FROM ({sql})" if checksum else sql)
    if checksum or sink == "rows":
        rows = result.collect()
        return lambda: rows
    # Large results stay in the JVM, as a Scala program has them. Copying them to Python would take longer.
    if sink == "collect":
        count = result._jdf.collectAsList().size()
        return lambda: [[count]]
    if sink == "toArrow":
        result._jdf.toArrowBatchRdd().collect()
        return lambda: [[result.count()]]
    if sink == "cache":
        count = result.cache().count()

        def release():
            result.unpersist(blocking=True)
            return [[count]]

        return release
    result.write.save(output, sink)
    return lambda: [[read(sink, columns, output).count()]]


def serve(request):
    if "load" in request:
        load(**request["load"])
        return {}
    start = time.perf_counter()
    answer = run(**request["run"])
    return {"ms": (time.perf_counter() - start) * 1000, "answer": answer()}


def plain_value(value):
    return value.isoformat() if isinstance(value, datetime.date) else float(value)


for line in sys.stdin:
    try:
        reply = serve(json.loads(line))
    except Exception as error:
        reply = {"error": " ".join(str(error).splitlines()[:2])}
    print(json.dumps(reply, default=plain_value), flush=True)
spark.stop()
