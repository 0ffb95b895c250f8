"""Columns joined as text."""

from __future__ import annotations

from awsglue.studio import F, column, listed, transform
from pyspark.sql.dataframe import DataFrame


@transform
def gs_concat(
    rows: DataFrame, colName: str, colList: list[str], spacer: str = "", nullValue: str = ""
) -> DataFrame:
    parts = (column(rows, name).cast("string") for name in listed(colList))
    return rows.withColumn(
        colName, F.concat_ws(spacer, *(F.coalesce(part, F.lit(nullValue)) for part in parts))
    )
