"""DataFrames and Spark SQL. Only what a script names is loaded, to keep its start quick."""

from __future__ import annotations

import sys

from mastic.unsupported import missing
from pyspark.sql.row import Row
from pyspark.sql.session import SparkSession, SQLContext

_MODULES = {
    "Catalog": "catalog",
    "Column": "column",
    "DataFrame": "dataframe",
    "DataFrameNaFunctions": "nulls",
    "DataFrameReader": "readwriter",
    "DataFrameStatFunctions": "statistics",
    "DataFrameWriter": "readwriter",
    "DataFrameWriterV2": "readwriter",
    "GroupedData": "group",
    "Window": "window",
    "WindowSpec": "window",
}
__all__ = ["Row", "SQLContext", "SparkSession", *_MODULES]  # noqa: PLE0604


def __getattr__(name: str) -> object:
    if name not in _MODULES and name not in ("functions", "types"):
        raise missing(__name__, name)
    path = f"{__name__}.{_MODULES.get(name, name)}"
    __import__(path)
    return getattr(sys.modules[path], name) if name in _MODULES else sys.modules[path]
