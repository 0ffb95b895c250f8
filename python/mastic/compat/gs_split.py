"""Text split into an array by a regular expression."""

from __future__ import annotations

from awsglue.studio import F, column, transform
from pyspark.sql.dataframe import DataFrame


@transform
def gs_split(rows: DataFrame, colName: str, pattern: str, newColName: str = "") -> DataFrame:
    return rows.withColumn(newColName or colName, F.split(column(rows, colName), pattern))
