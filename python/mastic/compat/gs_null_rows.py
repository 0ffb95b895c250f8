"""Without the rows that have no value at all."""

from __future__ import annotations

from awsglue.studio import F, column, transform
from pyspark.sql.dataframe import DataFrame


@transform
def gs_null_rows(rows: DataFrame, extended: bool = False) -> DataFrame:
    """If `extended`, an empty text, array or map is no value either."""
    tests = [F.lit(False), F.lit(False)]
    for field in rows.schema:
        value = column(rows, field.name)
        measure = {"string": F.length, "array": F.size, "map": F.size}.get(
            field.dataType.typeName()
        )
        tests.append(measure(value) > 0 if extended and measure else value.isNotNull())
    return rows.filter(F.greatest(*tests))
