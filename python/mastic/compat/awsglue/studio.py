"""What the gs_* modules share. Importing one adds a method of its name to DynamicFrame."""

from __future__ import annotations

import re

from awsglue.dynamicframe import DynamicFrame
from mastic.errors import UnsupportedError
from pyspark.sql import functions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from pyspark.sql.dataframe import DataFrame

# Its names are made from the function table when it loads, so a type checker cannot see them.
F: Any = functions
_PATTERNS = dict(
    zip(
        "YymdHIMSfpjbBaAz%",
        "yyyy yy MM dd HH hh mm ss SSSSSS a DDD MMM MMMM EEE EEEE Z %".split(),
        strict=True,
    )
)


def transform(function: Callable[..., DataFrame]) -> Callable[..., DataFrame]:
    def method(frame: DynamicFrame, /, *args: object, **kwargs: object) -> DynamicFrame:
        rows = function(frame.toDF(), *args, **kwargs)
        return DynamicFrame.fromDF(rows, frame.glue_ctx, frame.name)

    setattr(DynamicFrame, function.__name__, method)
    return function


def column(rows: DataFrame, name: str) -> Any:
    """A name that holds dots is one column if there is such, and else a path."""
    return rows["`" + name.replace("`", "``") + "`" if name in rows.columns else name]


def listed(names: str | list[str]) -> list[str]:
    return [name.strip() for name in names.split(",")] if isinstance(names, str) else names


def spark_pattern(pattern: str) -> str:
    """Spark's spelling of a date pattern, which may be in Python's."""

    def respell(found: re.Match[str]) -> str:
        if found[1] is None:
            return "'" + found[0].replace("'", "''") + "'"
        if found[1] not in _PATTERNS:
            raise UnsupportedError(f"The date code {found[0]} is not supported.")
        return _PATTERNS[found[1]]

    return re.sub("%(.)|[^%]+", respell, pattern) if "%" in pattern else pattern
