"""Prints the result of the query in the first argument, as `spillway sql -e` does."""
import sys

from pyspark.sql import SparkSession

SparkSession.builder.getOrCreate().sql(sys.argv[1]).show()
