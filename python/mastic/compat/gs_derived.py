"""A column computed by Spark SQL."""

from __future__ import annotations

from awsglue.studio import F, transform
from pyspark.sql.dataframe import DataFrame


@transform
def gs_derived(rows: DataFrame, colName: str, expr: str) -> DataFrame:
    return rows.withColumn(colName, F.expr(expr))
