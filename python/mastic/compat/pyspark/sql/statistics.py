"""`df.stat`."""

from __future__ import annotations

from mastic.unsupported import NamesWhatIsMissing
from pyspark.sql.column import Column, call, column_expr
from pyspark.sql.nulls import DataFrameNaFunctions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from pyspark.sql.dataframe import DataFrame


def _column(name: object) -> Column:
    return Column(column_expr(name))


class DataFrameStatFunctions(NamesWhatIsMissing):
    def __init__(self, df: DataFrame) -> None:
        self.df = df

    def approxQuantile(
        self, col: str | Sequence[str], probabilities: Sequence[float], relativeError: float
    ) -> Any:
        """The quantiles are exact."""
        shares = [float(share) for share in probabilities]
        numbers = [
            call("nanvl", _column(name), None) for name in ([col] if isinstance(col, str) else col)
        ]
        found = self.df.agg(
            *(call("approx_percentile", number, shares) for number in numbers)
        ).first()
        lists = [quantiles or [] for quantiles in found]
        return lists[0] if isinstance(col, str) else lists

    def corr(self, col1: str, col2: str, method: str | None = None) -> float:
        if method not in (None, "pearson"):
            raise ValueError("The only method is pearson")
        return self._of_pair("corr", col1, col2, float("nan"))

    def cov(self, col1: str, col2: str) -> float:
        return self._of_pair("covar_samp", col1, col2, 0.0)

    def _of_pair(self, function: str, first: str, second: str, otherwise: float) -> float:
        pair = [call("coalesce", _column(name), 0.0) for name in (first, second)]
        return float(self.df.agg(call("coalesce", call(function, *pair), otherwise)).first()[0])

    def crosstab(self, col1: str, col2: str) -> DataFrame:
        left, right = (
            call("coalesce", _column(name).cast("string"), "null") for name in (col1, col2)
        )
        pairs = self.df.select(left.alias("row"), right.alias("column"))
        counts = pairs.groupBy(_column("row").alias(f"{col1}_{col2}")).pivot("column").count()
        return DataFrameNaFunctions(counts).fill(0)

    def sampleBy(
        self, col: object, fractions: dict[object, float], seed: int | None = None
    ) -> DataFrame:
        branches = [
            part
            for key, share in fractions.items()
            for part in (_column(col).eqNullSafe(key), share)
        ]
        return self.df.filter(
            call("rand", *([] if seed is None else [seed])) < call("case", *branches, False, 0.0)
        )
