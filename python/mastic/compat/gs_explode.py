"""A row for each element of an array, or each entry of a map."""

from __future__ import annotations

from awsglue.studio import F, column, transform
from pyspark.sql.dataframe import DataFrame


@transform
def gs_explode(
    rows: DataFrame, colName: str, newCol: str, valueCol: str = "", outer: bool = False
) -> DataFrame:
    items = (F.explode_outer if outer else F.explode)(column(rows, colName))
    return (
        rows.select("*", items.alias(newCol, valueCol))
        if valueCol
        else rows.withColumn(newCol, items)
    )
