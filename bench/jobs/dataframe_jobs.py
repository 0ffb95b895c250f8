"""Three usual DataFrame jobs. Mastic and Spark run this same script."""

import json
import sys
from typing import Any

from peer import sync_tree
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

job, file_format, source, target, schemas = sys.argv[1:6]
if "mastic" in sys.modules:
    spark = SparkSession.builder.getOrCreate()
else:
    from spark_session import start

    spark = start({"spark.sql.ansi.enabled": "false", "spark.sql.session.timeZone": "UTC"})


def read(name: str) -> Any:
    schema = ", ".join(f"`{column}` {kind}" for column, kind in json.loads(schemas)[name].items())
    return spark.read.schema(schema).format(file_format).load(f"{source}/{name}", header=True)


orders = read("orders")
if job == "clean":
    size = F.when(F.col("units") < 100, "small").when(F.col("units") < 500, "medium")
    result = (
        orders.filter((F.col("units") > 0) & (F.col("status") != "lost"))
        .withColumn("user", F.regexp_replace("user", "^user_", "").cast("long"))
        .withColumn("status", F.upper(F.trim("status")))
        .withColumn("price", F.col("price").cast("decimal(10,2)"))
        .withColumn("created", F.to_timestamp("created"))
        .withColumn("ymd", F.to_date("ymd", "yyyyMMdd"))
        .withColumn("size", size.otherwise("large"))
    )
elif job == "join":
    result = (
        orders.filter("active")
        .join(read("users"), "user")
        .groupBy("segment", "status", "ymd")
        .agg(F.count("*"), F.sum("units"), F.max("price"), F.avg("age"))
        .toDF("segment", "status", "ymd", "orders", "units", "dearest", "age")
    )
else:
    latest_first = Window.partitionBy("user").orderBy(F.desc("created"), "id")
    result = orders.withColumn("n", F.row_number().over(latest_first)).filter("n = 1").drop("n")
result.write.parquet(target)
if "mastic" not in sys.modules:
    sync_tree(target)
