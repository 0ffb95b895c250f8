"""A column with the current time."""

from __future__ import annotations

from awsglue.studio import F, spark_pattern, transform
from pyspark.sql.dataframe import DataFrame


@transform
def gs_now(rows: DataFrame, colName: str = "current_timestamp", dateFormat: str = "") -> DataFrame:
    now = F.current_timestamp()
    return rows.withColumn(
        colName, F.date_format(now, spark_pattern(dateFormat)) if dateFormat else now
    )
