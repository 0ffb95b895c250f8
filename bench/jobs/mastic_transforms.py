"""One DynamicFrame transform. No schema is given."""

import sys
from typing import Any

from awsglue.context import GlueContext
from awsglue.transforms import DropNullFields
from awsgluedq.transforms import EvaluateDataQuality
from callbacks import add_total, is_large

job, file_format, source, target = sys.argv[1:5]
glue = GlueContext()


def read(name: str) -> Any:
    return glue.create_dynamic_frame.from_options(
        "s3", {"paths": [f"{source}/{name}"]}, file_format
    )


def split(frame: Any) -> Any:
    return frame.split_rows({"units": {">": 500}}, "large", "small")["large"]


def checked(frame: Any) -> Any:
    rules = """Rules = [IsComplete "note", ColumnValues "units" < 900, Mean "price" > 0,
                        ColumnValues "status" in ["new", "paid", "packed"]]"""
    results = EvaluateDataQuality().process_rows(frame, rules)
    results["ruleOutcomes"].count()
    lists = [f"DataQualityRules{verdict}" for verdict in ("Pass", "Fail", "Skip")]
    return results["rowLevelOutcomes"].drop_fields(lists)


def with_totals(items: Any) -> Any:
    for item in items:
        add_total(item["record"])
        yield item


orders = read("orders")
JOBS = {
    "fields": lambda: (
        orders.drop_fields(["note"])
        .rename_field("user", "buyer")
        .select_fields(["id", "buyer", "price"])
    ),
    "resolve": lambda: orders.resolveChoice([("account", "cast:string"), ("ymd", "cast:long")]),
    "split": lambda: split(orders),
    "join": lambda: orders.join("user", "user", read("users")).drop_fields("`.user`"),
    "merge": lambda: orders.mergeDynamicFrame(split(orders), ["id"]),
    "union": lambda: orders.union(split(orders)),
    "nulls": lambda: DropNullFields.apply(orders),
    "unnest": lambda: read("events").drop_fields("items").unnest(),
    "relationalize": lambda: (
        read("events").relationalize("root", "")["root_items"].drop_fields("id")
    ),
    "unbox": lambda: read("boxed").unbox("box", "json"),
    "quality": lambda: checked(orders),
    "partitions": lambda: orders.mapPartitions(with_totals),
    "filter": lambda: orders.filter(is_large),
    "map": lambda: orders.map(add_total),
}
JOBS[job]().write("s3", {"path": target}, "parquet")
