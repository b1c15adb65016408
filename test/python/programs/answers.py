"""Prints what a range of PySpark calls give. answers.spark.txt is its output under Spark's own spark-submit."""
import datetime
import decimal
import functools
import operator
import tempfile
from typing import Iterator

import pandas as pd
from pyspark.sql import Observation, SparkSession, Window
from pyspark.sql import functions as F

spark = (SparkSession.builder.master("local[2]").config("spark.sql.shuffle.partitions", 3)
         .config("spark.sql.session.timeZone", "UTC").config("spark.sql.warehouse.dir", tempfile.mkdtemp()).getOrCreate())
spark.sparkContext.setLogLevel("OFF")
sales = spark.createDataFrame(
    [(1, "tea", 2.5, [1, 2], datetime.date(2024, 2, 29), decimal.Decimal("1.25")), (2, "jam", None, [], None, None),
     (3, "tea", 4.0, None, datetime.date(1970, 1, 1), decimal.Decimal("-3.00")), (4, None, -1.0, [None], None, None)],
    "id long, item string, price double, xs array<int>, day date, fee decimal(5,2)")


def show(title, frame):
    print(title, frame.dtypes, sorted(map(str, frame.collect())))


def fails(title, action):
    try:
        action()
    except Exception as error:
        print(title, type(error).__name__, error.getCondition() if title != "python" else "ZeroDivisionError" in str(error))


@F.pandas_udf("double")
def doubled(values: pd.Series) -> pd.Series:
    return values * 2


@F.pandas_udf("long")
def shifted(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
    for values in batches:
        yield values + 100


plus, length = F.udf(lambda x: x + 1, "long"), F.udf(lambda xs: None if xs is None else len(xs), "int")
other = sales.filter("id > 1")
show("self join", sales.alias("a").join(other.alias("b"), F.col("a.id") == F.col("b.id") - 1).select("a.id", "b.item"))
show("window", sales.select("id", F.sum("price").over(Window.partitionBy("item").orderBy("id")).alias("running")))
show("pivot", sales.groupBy().pivot("item").count())
show("lambda", sales.select(F.transform("xs", lambda x: x + F.col("id")).alias("ys")))
show("parameters", spark.sql("SELECT id FROM {sales} WHERE item = :item", {"item": "tea' OR 'a' = 'a"}, sales=sales))
show("udf", sales.select(plus("id"), length("xs"), plus(plus("id")), F.udf(repr)("day"), F.udf(lambda fee: fee, "decimal(5,2)")("fee")))
show("udf of the wrong type", sales.select(F.udf(lambda x: x, "double")("id"), F.udf(lambda x: x, "string")("id")))
show("udf in a filter", sales.filter((plus("id") > 2) & (F.col("item") == "tea")).select("id"))
show("udf around an aggregate", sales.groupBy(plus("id") % 2).agg(plus(F.sum(plus("id")))).toDF("key", "total"))
show("udf in a join", sales.select("id").join(spark.range(3).toDF("n"), F.udf(lambda a, b: a == b, "boolean")("id", "n")))
show("udf in a sort", sales.orderBy(plus(-F.col("id"))).limit(1).select("id"))
show("pandas udfs", sales.select(doubled("price"), shifted("id")))
show("mapInPandas", sales.select("id", "item").mapInPandas(lambda parts: (part[part.id > 2] for part in parts), "id long, item string"))
show("mapInArrow", sales.select("id").mapInArrow(lambda batches: batches, "id long"))
show("applyInPandas", sales.groupBy("item").applyInPandas(lambda key, rows: pd.DataFrame([key + (len(rows),)]), "item string, n long"))
show("many batches", spark.range(0, 25_000, 1, 2).select("id", plus("id").alias("a"), shifted("id").alias("b")).agg(F.sum(F.col("a") * F.col("id")), F.max("b")))
show("large local data", spark.createDataFrame(pd.DataFrame({"n": range(300_000)})).agg(F.sum("n")))
sales.write.bucketBy(2, "id").saveAsTable("sales")
show("table", spark.table("sales").select("id", "fee"))
observation = Observation()
sales.observe(observation, F.count("price").alias("priced")).collect()
print(observation.get, sales.select("id", "price").toPandas().to_dict("list"), sales.repartition(5).rdd.getNumPartitions())
show("named observation", sales.observe("named", F.count("*")).select("id"))
sales.writeTo("by_item").using("parquet").partitionedBy(F.col("item"), F.partitioning.bucket(2, "id")).tableProperty("owner.team", "x").create()
by_item = spark.table("by_item")
show("writeTo", by_item.select("id", by_item.metadataColumn("_metadata").row_index >= 0, F.regexp_extract("_metadata.file_path", r"(item=\w+)/.*(_\d+)\.c000", 1).alias("folder"), F.regexp_extract(by_item["_metadata.file_name"], r"_(\d+)\.c000", 1).alias("bucket")))
fails("create again", lambda: sales.writeTo("by_item").create())
fails("append", lambda: sales.writeTo("by_item").append())
fails("overwrite", lambda: sales.writeTo("missing").overwrite(F.lit(True)))
fails("replace", lambda: sales.writeTo("by_item").createOrReplace())
fails("transform", lambda: sales.writeTo("by_year").partitionedBy(F.partitioning.years("day")).create())
spark.sql("DECLARE least_id = 0")
spark.sql("SET VAR least_id = (SELECT max(id) - 1 FROM by_item)")
show("variable", sales.filter("id >= least_id").select("id", "least_id"))
show("sketch", sales.agg(F.hll_sketch_agg("item").alias("a"), F.hll_sketch_agg("id", 12).alias("b")).select(F.hll_sketch_estimate(F.hll_union("a", "b"))))
spark.sql("DECLARE source = 'by_item'")
show("a variable as a name", spark.sql("SELECT count(*), count(s._metadata.file_name) FROM IDENTIFIER(source) s"))
fails("a file's name in an aggregate", lambda: spark.table("by_item").agg(F.min(F.input_file_name())).collect())
show("a long condition", spark.range(500).filter(functools.reduce(operator.or_, [F.col("id") == 2 * n for n in range(120)])).agg(F.sum("id")))
show("a long chain", functools.reduce(lambda frame, n: frame.withColumn("id", F.col("id") + n), range(120), spark.range(2)))
fails("analysis", lambda: sales.select("prize").collect())
fails("arithmetic", lambda: sales.select(F.col("id") / 0).collect())
fails("python", lambda: sales.select(F.udf(lambda x: 1 / 0)("id")).collect())
spark.stop()
