"""A time as text."""

from __future__ import annotations

from awsglue.studio import F, column, spark_pattern, transform
from pyspark.sql.dataframe import DataFrame


@transform
def gs_format_timestamp(
    rows: DataFrame, colName: str, dateFormat: str, newColName: str = ""
) -> DataFrame:
    text = F.date_format(column(rows, colName), spark_pattern(dateFormat))
    return rows.withColumn(newColName or colName, text)
