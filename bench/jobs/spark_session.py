import os
from typing import Any

from pyspark.sql import SparkSession


def type_of(kind: Any) -> str:
    if isinstance(kind, dict):
        return f"struct<{','.join(f'`{name}`:{type_of(inner)}' for name, inner in kind.items())}>"
    return f"array<{type_of(kind[0])}>" if isinstance(kind, list) else str(kind)


def columns_of(schema: dict[str, Any]) -> str:
    return ", ".join(f"`{name}` {type_of(kind)}" for name, kind in schema.items())


def start(settings: dict[str, str]) -> Any:
    common = {
        "spark.master": os.environ.get("MASTER", "local[*]"),
        "spark.driver.memory": "6g",
        "spark.ui.enabled": "false",
        "spark.hadoop.mapreduce.fileoutputcommitter.algorithm.version": "2",
    }
    return SparkSession.builder.config(map=common | settings).getOrCreate()
