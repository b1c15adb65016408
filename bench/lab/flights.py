"""The twin of examples/flights for Apache Spark. Arguments: bad, good or best, and the data's folder."""
import json
import sys

from pyspark import StorageLevel
from pyspark.sql import SparkSession
from pyspark.sql.functions import avg, broadcast, count, desc, round

name, folder = sys.argv[1:]


def start(settings):
    # PySpark turns on the compression of cached blocks, which is off in Spark itself.
    return SparkSession.builder.config(map={"spark.rdd.compress": False, **settings}).getOrCreate()


def with_cities(spark, schema=None, prepare=broadcast):
    flights = spark.read.json(f"{folder}/flights_json", schema)
    airports = prepare(spark.read.json(f"{folder}/airport_dim"))
    return flights.join(airports, flights["arr_airport"] == airports["airport"])


def bad():
    spark = start({
        "spark.serializer": "org.apache.spark.serializer.JavaSerializer",
        "spark.sql.adaptive.enabled": False,
        "spark.sql.autoBroadcastJoinThreshold": -1,
        "spark.sql.shuffle.partitions": 400,
    })
    joined = with_cities(spark, prepare=lambda airports: airports).cache()
    joined.count()
    return joined.orderBy(desc("fare_usd"))


def good():
    spark = start({
        "spark.serializer": "org.apache.spark.serializer.KryoSerializer",
        "spark.sql.adaptive.enabled": True,
        "spark.sql.adaptive.skewJoin.enabled": True,
        "spark.sql.shuffle.partitions": 400,
    })
    # PySpark's MEMORY_ONLY is not deserialized, so it is Scala's MEMORY_ONLY_SER.
    joined = with_cities(spark).persist(StorageLevel.MEMORY_ONLY)
    joined.count()
    return joined.repartition("city").sortWithinPartitions(desc("fare_usd"))


def best():
    return with_cities(start({}), "arr_airport string, fare_usd double")


rows = {"bad": bad, "good": good, "best": best}[name]()
fares = rows.groupBy("city").agg(count("*").alias("flights"), round(avg("fare_usd"), 2))
print(json.dumps(fares.orderBy(desc("flights")).collect()))
rows.sparkSession.stop()
