"""The nearest equivalents in Spark: DataFrames, and an RDD where a function is called."""

import json
import sys
from pathlib import Path
from typing import Any

from callbacks import add_total, is_large
from peer import sync_tree
from spark_session import start

job, file_format, source, target, schemas = sys.argv[1:6]
spark = start({"spark.executorEnv.PYTHONPATH": str(Path(__file__).parent)})


def read(name: str) -> Any:
    schema = ", ".join(f"`{column}` {kind}" for column, kind in json.loads(schemas)[name].items())
    return spark.read.schema(schema).format(file_format).load(f"{source}/{name}")


def mapped(rows: Any) -> Any:
    schema = rows.withColumn("total", rows.price).schema
    return spark.createDataFrame(
        rows.rdd.map(lambda row: add_total(row.asDict())), schema, verifySchema=False
    )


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
    "filter": lambda: spark.createDataFrame(
        orders.rdd.filter(is_large), orders.schema, verifySchema=False
    ),
    "map": lambda: mapped(orders),
}
JOBS[job]().write.parquet(target)
sync_tree(target)
