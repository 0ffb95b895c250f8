"""DataFrames to and from pandas."""

from __future__ import annotations

import numpy
import pandas

from mastic import _native
from pyspark.conf import current_spark
from pyspark.sql.types import TimestampNTZType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NUMPY_TYPES = {
    "boolean": "bool",
    "byte": "int8",
    "short": "int16",
    "integer": "int32",
    "long": "int64",
    "float": "float32",
    "double": "float64",
    "timestamp_ntz": "datetime64[us]",
    "daytimeinterval": "timedelta64[us]",
}


def _series(kind: str, column: Any) -> Any:
    if isinstance(column, list):
        # From version 3 on, pandas has its own type for text.
        dtype = None if kind == "string" else object
        return pandas.Series(numpy.fromiter(column, object, len(column)), dtype=dtype, copy=False)
    values, flags = column
    series = pandas.Series(numpy.frombuffer(values, _NUMPY_TYPES[kind]), copy=False)
    if flags is not None:
        present = numpy.frombuffer(flags, bool)
        series = (
            series.astype(object).where(present, None)
            if kind == "boolean"
            else series.where(present)
        )
    try:
        return series.dt.as_unit("ns") if series.dtype.kind in "Mm" else series
    except pandas.errors.OutOfBoundsDatetime:
        return series


def to_pandas(rows: _native.Relation) -> Any:
    """Timestamps are as the session's zone shows them, and integers with nulls become floats."""
    columns = zip(rows.all_columns(), rows.schema[5], strict=True)
    wall_clock = TimestampNTZType()._tuple()
    local = rows.select(
        [
            column.cast(wall_clock, "cast") if kind[1] == "timestamp" else column
            for column, kind in columns
        ]
    )
    pairs = zip(local.schema[5], local.collect_for_numpy(), strict=True)
    frame = pandas.DataFrame(
        {place: _series(kind[1], column) for place, (kind, column) in enumerate(pairs)}, copy=False
    )
    frame.columns = rows.names
    return frame


def records_of(frame: Any) -> list[tuple[object, ...]]:
    """As in Spark, a NaN among floats stays one, unless the conversion is set to go by Arrow."""
    spark = current_spark()
    keeps_nan = (spark.get("spark.sql.execution.arrow.pyspark.enabled") or "").lower() != "true"
    columns = []
    for _, given in frame.items():
        series = given
        if series.dtype.kind == "M" and series.dt.tz is None:
            series = series.dt.tz_localize(spark.get("spark.sql.session.timeZone"), ambiguous=False)
        is_plain = isinstance(series.dtype, numpy.dtype) and series.dtype.kind in (
            "biuf" if keeps_nan else "biu"
        )
        columns.append(
            (series if is_plain else series.astype(object).where(series.notna(), None)).tolist()
        )
    return list(zip(*columns, strict=True))
