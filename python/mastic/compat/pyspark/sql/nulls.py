"""`df.na`."""

from __future__ import annotations

from mastic._native import Expr
from mastic.unsupported import NamesWhatIsMissing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from pyspark.sql.dataframe import DataFrame

_NO_VALUE = object()


def subset_names(subset: str | Iterable[str] | None) -> list[str] | None:
    return None if subset is None else [subset] if isinstance(subset, str) else list(subset)


class DataFrameNaFunctions(NamesWhatIsMissing):
    def __init__(self, df: DataFrame) -> None:
        self.df = df

    def drop(
        self, how: str = "any", thresh: int | None = None, subset: str | Iterable[str] | None = None
    ) -> DataFrame:
        if how not in ("any", "all"):
            raise ValueError(f"how must be any or all, not {how!r}")
        least = (-1 if how == "any" else 1) if thresh is None else max(thresh, 0)
        return self.df._next(self.df._rows.drop_nulls(least, subset_names(subset)))

    def fill(self, value: object, subset: str | Iterable[str] | None = None) -> DataFrame:
        if isinstance(value, dict):
            values = [(name, Expr.literal(filler)) for name, filler in value.items()]
            return self.df._next(self.df._rows.fill_nulls_by_name(values))
        if not isinstance(value, float | int | str):
            raise TypeError(
                f"The value must be a number, string, bool or dict, not {type(value).__name__}"
            )
        return self.df._next(self.df._rows.fill_nulls(Expr.literal(value), subset_names(subset)))

    def replace(
        self, to_replace: Any, value: Any = _NO_VALUE, subset: str | Iterable[str] | None = None
    ) -> DataFrame:
        if not isinstance(to_replace, dict):
            if value is _NO_VALUE:
                raise TypeError("replace needs a value, unless to_replace is a dict")
            olds = to_replace if isinstance(to_replace, list | tuple) else [to_replace]
            news = value if isinstance(value, list | tuple) else [value] * len(olds)
            to_replace = dict(zip(olds, news, strict=True))
        values = [each for each in (*to_replace, *to_replace.values()) if each is not None]
        if len({float if type(each) is int else type(each) for each in values}) > 1:
            raise ValueError(
                "The values and their replacements must be all numbers, strings or bools"
            )
        pairs = [(Expr.literal(old), Expr.literal(new)) for old, new in to_replace.items()]
        return self.df._next(self.df._rows.replace(pairs, subset_names(subset)))
