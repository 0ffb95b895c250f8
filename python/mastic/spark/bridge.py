"""Turns Spark's DataFrames into the engine's relations, and back."""

from __future__ import annotations

import json
from collections.abc import Callable
from importlib import import_module
from typing import Any

from mastic import _native
from mastic.spark.host import Host, Overrides, arrow_types, by_places

spark_errors: Any = import_module("pyspark.errors")

# The settings that our readers and writers follow.
_FOLLOWED = [
    "spark.sql.session.timeZone",
    "spark.sql.caseSensitive",
    "spark.sql.legacy.timeParserPolicy",
    "spark.sql.sources.partitionOverwriteMode",
    "spark.sql.sources.partitionColumnTypeInference.enabled",
    "spark.sql.parquet.compression.codec",
    "spark.sql.parquet.mergeSchema",
    "spark.sql.jsonGenerator.ignoreNullFields",
    "spark.sql.files.maxRecordsPerFile",
]


class Bridge:
    """Of one run."""

    def __init__(self, run: _native.Run) -> None:
        self.run = run
        self.host = Host()
        self.driver = _native.Driver(run, self.host)
        self.native = _native.Spark(run)

    def follow_settings(self) -> None:
        for key in _FOLLOWED:
            self.native.set(key, self.host.session.conf.get(key))

    def show(self, what: str) -> list[dict[str, str]]:
        """The rows of a SHOW statement on the engine's catalog."""
        lines = self.native.sql(f"SHOW {what}", {}).to_frame().show(2**62)
        return [json.loads(line) for line in lines.splitlines()]

    def relation_of(self, rows: Any) -> _native.Relation:
        return self.driver.from_dataframe(by_places(rows), no_rows(rows.schema))

    def dataframe_of(self, relation: _native.Relation) -> Any:
        return self.driver.to_dataframe(relation).toDF(*relation.names)

    def write_foreign(
        self, rows: Any, target: str, replaces: bool, write: Callable[[], Any]
    ) -> Any:
        """Returns what `write` does, or None if there was nothing new to write."""
        outcome: list[Any] = []

        def write_with(overrides: Overrides) -> object:
            try:
                with self.host.action(overrides):
                    outcome.append(write())
            except spark_errors.AnalysisException as refusal:
                return refusal
            return None

        self.driver.write_foreign(rows, target, replaces, write_with)
        return next(iter(outcome), None)


def no_rows(schema: Any) -> Any:
    import pyarrow

    return pyarrow.RecordBatch.from_pylist([], arrow_types.to_arrow_schema(schema))
