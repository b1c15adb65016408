"""Records Spark's answers to queries.sql: spark-submit --master 'local[1]' record.py"""
import json
import re
from pathlib import Path

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

here = Path(__file__).parent
settings = {"spark.sql.session.timeZone": "UTC", "spark.sql.shuffle.partitions": "2", "spark.ui.enabled": "false"}
spark = SparkSession.builder.config(map=settings).getOrCreate()
spark.sparkContext.setLogLevel("OFF")


def answer(sql):
    try:
        frame = spark.sql(sql)
        return {"types": [kind for _, kind in frame.dtypes], "table": frame._show_string(1000, False)}
    except PySparkException as error:
        return {"error": error.getCondition() or "unclassified"}
    except Py4JJavaError as error:
        return {"error": (re.findall(r"\[([A-Z_.]+)\]", str(error)) or ["unclassified"])[0]}


statements = [line for line in (here / "queries.sql").read_text().splitlines() if not line.startswith("--")]
lines = [json.dumps({"sql": sql, **answer(sql)}, ensure_ascii=False) for sql in statements]
(here / "answers.spark.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")

frame = spark.sql(r"""SELECT * FROM VALUES (1, '東京\n', array(1.5, NULL), map('k', named_struct('b', X'0A1B'))),
  (NULL, 'a text of more than twenty characters', NULL, NULL) t(n, `the text`, xs, m)""")
calls = [[20, True, False], [1, True, False], [0, True, False], [5, 3, False], [1, 8, True], [5, False, True], [0, True, True]]
printed = {"schema": frame._jdf.schema().treeString(), "shows": [[call, frame._show_string(*call)] for call in calls]}
(here / "printed.spark.json").write_text(json.dumps(printed, ensure_ascii=False, indent=1) + "\n")
