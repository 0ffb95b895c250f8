"""The fields of structs as columns."""

from __future__ import annotations

from awsglue.studio import column, transform
from pyspark.sql.dataframe import DataFrame
from pyspark.sql.types import StructType


@transform
def gs_flatten(rows: DataFrame, maxLevels: int = 0, separator: str = ".") -> DataFrame:
    if not any(isinstance(field.dataType, StructType) for field in rows.schema):
        return rows
    columns = []
    for field in rows.schema:
        value = column(rows, field.name)
        if isinstance(field.dataType, StructType):
            columns += [
                value[name].alias(field.name + separator + name) for name in field.dataType.names
            ]
        else:
            columns.append(value)
    flatter = rows.select(columns)
    return flatter if maxLevels == 1 else gs_flatten(flatter, maxLevels - 1, separator)
