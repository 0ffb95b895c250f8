"""The {name} placeholders of `spark.sql`."""

from __future__ import annotations

import os
from string import Formatter

from mastic._native import Expr
from pyspark.conf import current_spark
from pyspark.sql.column import value_expr
from pyspark.sql.dataframe import DataFrame


class Placeholders(Formatter):
    """Makes a view of each DataFrame for as long as it is open, and a parameter of all else."""

    def __init__(self, parameters: dict[str, Expr]) -> None:
        self._parameters = parameters
        self._views: dict[int, str] = {}

    def format_field(self, value: object, format_spec: str) -> str:
        name = f"_placeholder_{os.urandom(8).hex()}"
        if isinstance(value, DataFrame):
            value.createOrReplaceTempView(self._views.setdefault(id(value), name))
            return self._views[id(value)]
        self._parameters[name] = value_expr(value)
        return f":{name}"

    def __enter__(self) -> Placeholders:
        return self

    def __exit__(self, *failure: object) -> None:
        for name in self._views.values():
            current_spark().drop_view(name)
