"""The rows of a DataFrame in groups."""

from __future__ import annotations

from mastic._native import Expr
from mastic.errors import AnalysisException
from mastic.unsupported import NamesWhatIsMissing
from pyspark.sql.column import column_expr, only_column, value_expr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from pyspark.sql.dataframe import DataFrame


def _of_numbers(function: str) -> Callable[..., DataFrame]:
    return lambda self, *cols: self._aggregate(self._frame._rows.of_numbers(function, cols))


class GroupedData(NamesWhatIsMissing):
    def __init__(
        self, frame: DataFrame, kind: str, keys: list[Expr], sets: Sequence[list[int]] = ()
    ) -> None:
        self._frame = frame
        self._kind = kind
        self._keys = keys
        self._sets = sets
        self._pivot: tuple[Expr, list[Expr] | None] | None = None

    def agg(self, *exprs: object) -> DataFrame:
        if not exprs:
            raise ValueError("agg needs at least one aggregate")
        if len(exprs) > 1 or not isinstance(exprs[0], dict):
            return self._aggregate([only_column(column) for column in exprs])
        spellings = {"mean": "avg", "average": "avg", "std": "stddev", "size": "count"}
        pairs = [(column, function.lower()) for column, function in exprs[0].items()]
        return self._aggregate(
            [Expr.call(spellings.get(name, name), [column_expr(column)]) for column, name in pairs]
        )

    def __repr__(self) -> str:
        keys, value = ", ".join(map(str, self._keys)), repr(self._frame).removeprefix("DataFrame")
        kind = "GroupBy" if self._kind == "group" else self._kind
        return f"GroupedData[grouping expressions: [{keys}], value: {value}, type: {kind}]"

    def count(self) -> DataFrame:
        return self._aggregate([Expr.call("count", []).alias(["count"])])

    sum, min, max, avg, mean = map(_of_numbers, ("sum", "min", "max", "avg", "avg"))

    def pivot(self, pivot_col: str, values: list[object] | None = None) -> GroupedData:
        if self._kind != "group" or self._pivot:
            raise AnalysisException("pivot can only follow groupBy, and only once")
        pivoted = GroupedData(self._frame, self._kind, self._keys)
        pivoted._pivot = (
            column_expr(pivot_col),
            None if values is None else list(map(value_expr, values)),
        )
        return pivoted

    def _aggregate(self, aggregates: list[Expr]) -> DataFrame:
        rows = self._frame._rows
        if self._pivot:
            return self._frame._next(rows.pivot(self._keys, *self._pivot, aggregates))
        return self._frame._next(rows.group_by(self._kind, self._keys, self._sets, aggregates))
