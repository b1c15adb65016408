"""Runs the workload that each line of its input names, and answers with a line: "= keys total"."""
import sys
from operator import add

from pyspark import SparkContext

text, records = sys.argv[1], int(sys.argv[2])
sc = SparkContext.getOrCreate()
for line in iter(sys.stdin.readline, ""):
    workload, *arguments = line.split()
    if workload == "words":
        pairs = sc.textFile(text, 4).flatMap(lambda line: line.split(" ")).map(lambda word: (word, 1))
    else:
        keys = int(arguments[0])
        pairs = sc.range(0, records, 1, 4).map(lambda n: (n * 7919 % keys, n % 100))
    totals = pairs.reduceByKey(add).values()
    count, total = totals.aggregate((0, 0), lambda a, n: (a[0] + 1, a[1] + n), lambda a, b: (a[0] + b[0], a[1] + b[1]))
    print("=", count, total, flush=True)
sc.stop()
