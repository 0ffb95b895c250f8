"""One DynamicFrame transform. No schema is given."""

import sys
from typing import Any

from awsglue.context import GlueContext
from callbacks import add_total, is_large

job, file_format, source, target = sys.argv[1:5]
glue = GlueContext()


def read(name: str) -> Any:
    return glue.create_dynamic_frame.from_options(
        "s3", {"paths": [f"{source}/{name}"]}, file_format
    )


def split(frame: Any) -> Any:
    return frame.split_rows({"units": {">": 500}}, "large", "small")["large"]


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
    "filter": lambda: orders.filter(is_large),
    "map": lambda: orders.map(add_total),
}
JOBS[job]().write("s3", {"path": target}, "parquet")
