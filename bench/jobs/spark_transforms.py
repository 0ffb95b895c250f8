"""The nearest equivalents in Spark: DataFrames, and an RDD where a function is called."""

import json
import sys
from pathlib import Path
from typing import Any

from callbacks import add_total, is_large
from peer import sync_tree
from pyspark.sql import functions as F
from spark_session import columns_of, start

job, file_format, source, target, schemas = sys.argv[1:6]
spark = start({"spark.executorEnv.PYTHONPATH": str(Path(__file__).parent)})


def read(name: str) -> Any:
    return (
        spark.read.schema(columns_of(json.loads(schemas)[name]))
        .format(file_format)
        .load(f"{source}/{name}")
    )


def mapped(rows: Any) -> Any:
    schema = rows.withColumn("total", rows.price).schema
    return spark.createDataFrame(
        rows.rdd.map(lambda row: add_total(row.asDict())), schema, verifySchema=False
    )


def without_null_columns(rows: Any) -> Any:
    counts = rows.select(*(F.count(name).alias(name) for name in rows.columns)).first()
    return rows.select(*(name for name in rows.columns if counts[name] > 0))


def unnested(rows: Any) -> Any:
    columns = []
    for field in rows.drop("items").schema:
        names = [f"{field.name}.{name}" for name in getattr(field.dataType, "names", [])]
        columns += [F.col(name).alias(name) for name in names or [field.name]]
    return rows.select(*columns)


def checked(rows: Any) -> Any:
    tests = [rows.note.isNotNull(), rows.units < 900, rows.status.isin("new", "paid", "packed")]
    result = F.when(tests[0] & tests[1] & tests[2], "Passed").otherwise("Failed")
    rows.select(*(F.avg(test.cast("int")) for test in tests), F.avg("price")).collect()
    return rows.withColumn("DataQualityEvaluationResult", result)


orders = read("orders")
large = orders.filter("units > 500")
JOBS = {
    "fields": lambda: orders.selectExpr("id", "user AS buyer", "price"),
    "resolve": lambda: orders.withColumns(
        {"account": orders.account.cast("string"), "ymd": orders.ymd.cast("long")}
    ),
    "split": lambda: large,
    "join": lambda: orders.join(read("users"), "user").select(*orders.columns, "segment", "age"),
    "merge": lambda: orders.join(large.select("id"), "id", "left_anti").unionByName(large),
    "union": lambda: orders.unionByName(large),
    "nulls": lambda: without_null_columns(orders),
    "unnest": lambda: unnested(read("events")),
    "relationalize": lambda: read("events").selectExpr("posexplode(items)").select("pos", "col.*"),
    "unbox": lambda: read("boxed").withColumn("box", F.from_json("box", orders.schema)),
    "quality": lambda: checked(orders),
    "partitions": lambda: mapped(orders),
    "filter": lambda: spark.createDataFrame(
        orders.rdd.filter(is_large), orders.schema, verifySchema=False
    ),
    "map": lambda: mapped(orders),
}
JOBS[job]().write.parquet(target)
sync_tree(target)
