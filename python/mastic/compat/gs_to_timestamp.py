"""A number or an ISO 8601 text as a time."""

from __future__ import annotations

from awsglue.studio import F, column, transform
from pyspark.sql.dataframe import DataFrame

_MICROS_PER_UNIT = {"seconds": 10**6, "milliseconds": 1000, "microseconds": 1}


@transform
def gs_to_timestamp(
    rows: DataFrame, colName: str, colType: str = "autodetect", newColName: str = ""
) -> DataFrame:
    text = column(rows, colName).cast("string")
    number = text.try_cast("decimal(30,6)")
    if colType == "autodetect":
        # The unit that puts the time before the year 5138. Four digits alone are a year.
        unit = F.when(F.abs(number) < 10**11, 10**6).when(F.abs(number) < 10**14, 1000).otherwise(1)
        time = F.coalesce(
            text.cast("timestamp"), F.timestamp_micros((number * unit).try_cast("long"))
        )
    elif colType == "iso":
        time = text.cast("timestamp")
    elif colType in _MICROS_PER_UNIT:
        time = F.timestamp_micros((number * _MICROS_PER_UNIT[colType]).try_cast("long"))
    else:
        raise ValueError(
            f"colType must be autodetect, iso, {', '.join(_MICROS_PER_UNIT)}, not {colType}"
        )
    return rows.withColumn(newColName or colName, time)
