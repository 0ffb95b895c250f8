"""The methods of a DataFrame that compute its rows, or tell about them."""

from __future__ import annotations

from mastic import _native
from mastic._native import Expr
from mastic.unsupported import NamesWhatIsMissing
from pyspark.sql.types import StructType, type_of
from pyspark.storagelevel import StorageLevel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, Self

    from pyspark.sql.row import Row
    from pyspark.sql.session import SparkSession

ALL_ROWS = 2**63 - 1


class RDD(NamesWhatIsMissing):
    """Only what scripts ask of a DataFrame's RDD without computing on it."""

    def __init__(self, rows: _native.Relation, of_lone_values: bool = False) -> None:
        self._rows = rows
        self._of_lone_values = of_lone_values

    def getNumPartitions(self) -> int:
        return self._rows.partition_count()

    def isEmpty(self) -> bool:
        return self._rows.limit(0, 1).count() == 0

    def count(self) -> int:
        return self._rows.count()

    def collect(self) -> list[Any]:
        return self.take(ALL_ROWS)

    def take(self, num: int) -> list[Any]:
        rows = (self._rows if num == ALL_ROWS else self._rows.limit(0, num)).collect()
        return [row[0] for row in rows] if self._of_lone_values else rows

    def first(self) -> Any:
        for row in self.take(1):
            return row
        raise ValueError("The RDD is empty")

    def toLocalIterator(self, prefetchPartitions: bool = False) -> Iterator[Any]:
        return iter(self.collect())


class Actions:
    isStreaming = False

    def __init__(self, rows: _native.Relation, session: SparkSession) -> None:
        self._rows = self._uncached = rows
        self.sparkSession = self.sql_ctx = session
        self.storageLevel = StorageLevel.NONE

    def _next(self, rows: _native.Relation) -> Self:
        return type(self)(rows, self.sparkSession)

    @property
    def columns(self) -> list[str]:
        return self._rows.names

    @property
    def schema(self) -> StructType:
        return type_of(self._rows.schema)  # type: ignore[return-value]

    @property
    def dtypes(self) -> list[tuple[str, str]]:
        return [(column[0], _native.type_name(column)) for column in self._rows.schema[5]]

    def __repr__(self) -> str:
        return f"DataFrame[{', '.join(map(': '.join, self.dtypes))}]"

    def printSchema(self, level: int | None = None) -> None:
        print(_native.schema_tree(self._rows.schema, level or 0))

    def explain(self, extended: object = None, mode: str | None = None) -> None:
        print(self._rows.explain())

    def show(self, n: int = 20, truncate: bool | int = True, vertical: bool = False) -> None:
        print(self._rows.show(n, 20 if truncate is True else int(truncate), bool(vertical)))

    def count(self) -> int:
        return self._rows.count()

    def isEmpty(self) -> bool:
        return self.rdd.isEmpty()

    def collect(self) -> list[Row]:
        return self._rows.collect()

    def toLocalIterator(self, prefetchPartitions: bool = False) -> Iterator[Row]:
        return iter(self.collect())

    def take(self, num: int) -> list[Row]:
        return self.rdd.take(num)

    def head(self, n: int | None = None) -> Any:
        return next(iter(self.take(1)), None) if n is None else self.take(n)

    def first(self) -> Any:
        return self.head()

    def tail(self, num: int) -> list[Row]:
        return self._rows.limit(max(self.count() - num, 0), num).collect()

    def foreach(self, f: Callable[[Row], object]) -> None:
        for row in self.collect():
            f(row)

    def foreachPartition(self, f: Callable[[Iterator[Row]], object]) -> None:
        f(self.toLocalIterator())

    @property
    def rdd(self) -> RDD:
        return RDD(self._rows)

    def toJSON(self, use_unicode: bool = True) -> RDD:
        record = Expr.call("struct", self._rows.all_columns())
        return RDD(self._rows.select([Expr.call("to_json", [record])]), of_lone_values=True)

    def toPandas(self) -> Any:
        from pyspark.sql.pandas_bridge import to_pandas

        return to_pandas(self._rows)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._rows.arrow_stream()

    def toArrow(self) -> Any:
        import pyarrow

        return pyarrow.table(self)

    @property
    def is_cached(self) -> bool:
        return self._rows is not self._uncached

    def persist(self, storageLevel: StorageLevel = StorageLevel.MEMORY_AND_DISK_DESER) -> Self:
        if not self.is_cached:
            self._rows, self.storageLevel = self._rows.cached(), storageLevel
        return self

    def cache(self) -> Self:
        return self.persist()

    def unpersist(self, blocking: bool = False) -> Self:
        self._rows, self.storageLevel = self._uncached, StorageLevel.NONE
        return self

    def localCheckpoint(self, eager: bool = True, storageLevel: object = None) -> Self:
        rows = self._rows.cached()
        if eager:
            rows.count()
        return self._next(rows)

    checkpoint = localCheckpoint

    def createTempView(self, name: str) -> None:
        self._rows.add_view(name, False)

    def createOrReplaceTempView(self, name: str) -> None:
        self._rows.add_view(name, True)

    registerTempTable = createOrReplaceTempView

    def createGlobalTempView(self, name: str) -> None:
        self.createTempView(f"global_temp.{name}")

    def createOrReplaceGlobalTempView(self, name: str) -> None:
        self.createOrReplaceTempView(f"global_temp.{name}")
