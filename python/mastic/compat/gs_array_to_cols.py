"""Elements of an array as columns. Indexes count from 1."""

from __future__ import annotations

from awsglue.studio import F, column, listed, transform
from pyspark.sql.dataframe import DataFrame


@transform
def gs_array_to_cols(rows: DataFrame, colName: str, colList: str, indexes: str = "") -> DataFrame:
    names = listed(colList)
    places = map(int, listed(indexes)) if indexes else range(1, len(names) + 1)
    array = column(rows, colName)
    return rows.withColumns(
        {name: F.element_at(array, place) for name, place in zip(names, places, strict=True)}
    )
