"""The DataFrame, and its methods that make another."""

from __future__ import annotations

import os

from mastic._native import Expr
from mastic.errors import UnsupportedError
from mastic.unsupported import MissingAttributeError
from pyspark.sql.actions import ALL_ROWS, Actions
from pyspark.sql.column import Column, call, column_expr, column_exprs, only_column, spread
from pyspark.sql.group import GroupedData
from pyspark.sql.nulls import DataFrameNaFunctions, subset_names
from pyspark.sql.readwriter import DataFrameWriter, DataFrameWriterV2
from pyspark.sql.statistics import DataFrameStatFunctions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any

    from pyspark.sql.types import StructType


def _combining(operation: str) -> Callable[[DataFrame, DataFrame], DataFrame]:
    return lambda self, other: self._next(self._rows.combine(other._rows, operation))


def _forwarded(part: str, name: str) -> Callable[..., Any]:
    return lambda self, *args, **kwargs: getattr(getattr(self, part), name)(*args, **kwargs)


def _random(seed: int | None) -> Column:
    return call("rand", int.from_bytes(os.urandom(4)) if seed is None else seed)


class DataFrame(Actions):
    def __getitem__(self, item: object) -> Any:
        if isinstance(item, str):
            return Column(self._rows.column(item))
        if isinstance(item, int):
            return Column(self._rows.all_columns()[item])
        return self.filter(item) if isinstance(item, Column) else self.select(item)

    def __getattr__(self, name: str) -> Column:
        if name == "_rows" or name not in self._rows.names:
            raise MissingAttributeError(
                f"[ATTRIBUTE_NOT_SUPPORTED] DataFrame.{name} is neither a column nor supported. "
                "docs/dataframes.md lists what is."
            )
        return Column(self._rows.column("`" + name.replace("`", "``") + "`"))

    def colRegex(self, colName: str) -> Column:
        return Column(self._rows.columns_matching(colName))

    na = property(DataFrameNaFunctions)
    stat = property(DataFrameStatFunctions)
    write = property(DataFrameWriter)
    dropna, fillna, replace = (_forwarded("na", name) for name in ("drop", "fill", "replace"))
    approxQuantile, corr, cov, crosstab, sampleBy = (
        _forwarded("stat", name)
        for name in ("approxQuantile", "corr", "cov", "crosstab", "sampleBy")
    )

    def writeTo(self, table: str) -> DataFrameWriterV2:
        return DataFrameWriterV2(self, table)

    def transform(
        self, func: Callable[..., DataFrame], *args: object, **kwargs: object
    ) -> DataFrame:
        return func(self, *args, **kwargs)

    # Columns.

    def select(self, *cols: object) -> DataFrame:
        return self._next(self._rows.select(column_exprs(cols)))

    def selectExpr(self, *expr: object) -> DataFrame:
        return self._next(self._rows.select([Expr.parse(text) for text in spread(expr)]))

    def withColumn(self, colName: str, col: Column) -> DataFrame:
        return self.withColumns({colName: col})

    def withColumns(self, colsMap: dict[str, Column]) -> DataFrame:
        return self._next(
            self._rows.with_columns([(name, only_column(col)) for name, col in colsMap.items()])
        )

    def withColumnRenamed(self, existing: str, new: str) -> DataFrame:
        return self.withColumnsRenamed({existing: new})

    def withColumnsRenamed(self, colsMap: dict[str, str]) -> DataFrame:
        return self._next(self._rows.rename(list(colsMap.items())))

    def drop(self, *cols: object) -> DataFrame:
        names = [col for col in cols if isinstance(col, str)]
        return self._next(
            self._rows.drop(names, [column_expr(col) for col in cols if not isinstance(col, str)])
        )

    def toDF(self, *cols: str) -> DataFrame:
        return self._next(self._rows.with_names(cols)) if cols else self

    def to(self, schema: StructType) -> DataFrame:
        return self._next(self._rows.conform(schema._tuple()))

    def alias(self, alias: str) -> DataFrame:
        return self._next(self._rows.qualified(alias))

    def unpivot(
        self, ids: object, values: object, variableColumnName: str, valueColumnName: str
    ) -> DataFrame:
        chosen = None if values is None else column_exprs([values])
        return self._next(
            self._rows.unpivot(column_exprs([ids]), chosen, variableColumnName, valueColumnName)
        )

    melt = unpivot

    # Rows.

    def filter(self, condition: Column | str) -> DataFrame:
        return self._next(
            self._rows.filter(
                Expr.parse(condition) if isinstance(condition, str) else only_column(condition)
            )
        )

    where = filter

    def distinct(self) -> DataFrame:
        return self.dropDuplicates()

    def dropDuplicates(self, subset: Iterable[str] | None = None) -> DataFrame:
        return self._next(self._rows.drop_duplicates(subset_names(subset)))

    drop_duplicates = dropDuplicates

    def limit(self, num: int) -> DataFrame:
        return self._next(self._rows.limit(0, num))

    def offset(self, num: int) -> DataFrame:
        return self._next(self._rows.limit(num, ALL_ROWS))

    def sort(self, *cols: object, ascending: object = True) -> DataFrame:
        keys = [self._by_place(key) for key in spread(cols)]
        rising = ascending if isinstance(ascending, list) else [ascending] * len(keys)
        if not keys:
            raise ValueError("There is no column to sort by")
        return self._next(
            self._rows.sort(
                [
                    key if up else key.sort_key(True, False)
                    for key, up in zip(keys, rising, strict=False)
                ]
            )
        )

    # Rows that are in order throughout are so within each partition.
    orderBy = sortWithinPartitions = sort

    def _by_place(self, key: object) -> Expr:
        """A number counts columns from 1; a negative one also sorts downwards."""
        if not isinstance(key, int):
            return column_expr(key)
        if key == 0:
            raise IndexError("Columns are counted from 1")
        column = self._rows.all_columns()[abs(key) - 1]
        return column if key > 0 else column.sort_key(True, False)

    def sample(
        self, withReplacement: Any = None, fraction: Any = None, seed: int | None = None
    ) -> DataFrame:
        if isinstance(withReplacement, float):
            withReplacement, fraction, seed = (
                False,
                withReplacement,
                seed if fraction is None else fraction,
            )
        if withReplacement:
            raise UnsupportedError("sample with replacement is not supported.")
        if fraction is None or not 0 <= fraction <= 1:
            raise ValueError("The fraction must be from 0 to 1")
        return self.filter(_random(seed) < fraction)

    def randomSplit(self, weights: list[float], seed: int | None = None) -> list[DataFrame]:
        if min(weights) < 0 or sum(weights) <= 0:
            raise ValueError("The weights must be positive")
        bounds = [sum(weights[:count]) / sum(weights) for count in range(len(weights) + 1)]
        number = _random(seed)
        return [
            self.filter((number >= bounds[i]) & (number < bounds[i + 1]))
            for i in range(len(weights))
        ]

    # Several DataFrames.

    def join(self, other: DataFrame, on: object = None, how: str | None = None) -> DataFrame:
        tests = [] if on is None else spread((on,))
        if all(isinstance(test, str) for test in tests):
            return self._next(self._rows.join(other._rows, how or "inner", None, tests))
        condition = only_column(tests[0])
        for test in tests[1:]:
            condition = Expr.call("and", [condition, only_column(test)])
        return self._next(self._rows.join(other._rows, how or "inner", condition, []))

    def crossJoin(self, other: DataFrame) -> DataFrame:
        return self.join(other)

    union = unionAll = _combining("union all")
    intersect, intersectAll = _combining("intersect"), _combining("intersect all")
    subtract, exceptAll = _combining("except"), _combining("except all")

    def unionByName(self, other: DataFrame, allowMissingColumns: bool = False) -> DataFrame:
        return self._next(self._rows.union_by_name(other._rows, bool(allowMissingColumns)))

    # Groups.

    def groupBy(self, *cols: object) -> GroupedData:
        return GroupedData(self, "group", [self._by_place(key) for key in spread(cols)])

    groupby = groupBy

    def rollup(self, *cols: object) -> GroupedData:
        return GroupedData(self, "rollup", self.groupBy(*cols)._keys)

    def cube(self, *cols: object) -> GroupedData:
        return GroupedData(self, "cube", self.groupBy(*cols)._keys)

    def groupingSets(self, groupingSets: Sequence[Sequence[object]], *cols: object) -> GroupedData:
        keys = column_exprs(cols)
        texts = [str(key) for key in keys]
        sets = [[texts.index(str(column_expr(key))) for key in chosen] for chosen in groupingSets]
        return GroupedData(self, "sets", keys, sets)

    def agg(self, *exprs: object) -> DataFrame:
        return self.groupBy().agg(*exprs)

    def describe(self, *cols: object) -> DataFrame:
        return (self.select(*cols) if cols else self).summary(
            "count", "mean", "stddev", "min", "max"
        )

    def summary(self, *statistics: object) -> DataFrame:
        usual = ["count", "mean", "stddev", "min", "25%", "50%", "75%", "max"]
        return self._next(self._rows.summarize(spread(statistics) or usual))

    # Partitions, which here only decide how many files are written.

    def coalesce(self, numPartitions: int) -> DataFrame:
        return self._next(self._rows.with_file_count(numPartitions, False))

    def repartition(self, numPartitions: object, *cols: object) -> DataFrame:
        if isinstance(numPartitions, int) and not cols:
            return self._next(self._rows.with_file_count(numPartitions, True))
        self.select(*(cols if isinstance(numPartitions, int) else (numPartitions, *cols)))
        # One file in each folder keeps the rows of a key together, which is what is asked.
        return self.coalesce(1)

    def repartitionByRange(self, numPartitions: object, *cols: object) -> DataFrame:
        return self.sort(
            *(cols if isinstance(numPartitions, int) else (numPartitions, *cols))
        ).coalesce(1)

    def hint(self, name: str, *parameters: object) -> DataFrame:
        """The engine plans joins by itself."""
        return self
