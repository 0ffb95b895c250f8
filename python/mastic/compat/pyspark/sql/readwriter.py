"""`spark.read`, `df.write` and `df.writeTo`."""

from __future__ import annotations

import os

from mastic.errors import AnalysisException, UnsupportedError
from mastic.unsupported import NamesWhatIsMissing
from pyspark.conf import current_spark
from pyspark.sql.column import column_expr, spread
from pyspark.sql.types import StructType, as_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

    from pyspark.sql.dataframe import DataFrame
    from pyspark.sql.session import SparkSession

_RDD_SOURCE = (
    "Reading from an RDD or a DataFrame needs --engine spark. Or use from_json or from_csv."
)


class _Configurable(NamesWhatIsMissing):
    def __init__(self) -> None:
        self._format = ""
        self._options: dict[str, object] = {}

    def format(self, source: str | None) -> Self:
        self._format = source or self._format
        return self

    def option(self, key: str, value: object) -> Self:
        self._options[key.lower()] = value
        return self

    def options(self, **options: object) -> Self:
        for key, value in options.items():
            if value is not None:
                self.option(key, value)
        return self


class DataFrameReader(_Configurable):
    def __init__(self, spark: SparkSession) -> None:
        super().__init__()
        self._spark = spark
        self._schema: StructType | None = None

    def schema(self, schema: StructType | str | None) -> Self:
        given = self._schema if schema is None else as_type(schema)
        if not isinstance(given, StructType | None):
            raise TypeError("A schema must list columns")
        self._schema = given
        return self

    def load(
        self,
        path: Any = None,
        format: str | None = None,
        schema: StructType | str | None = None,
        **options: object,
    ) -> DataFrame:
        self.format(format).schema(schema).options(**options)
        if hasattr(path, "collect"):
            raise UnsupportedError(_RDD_SOURCE)
        paths = [] if path is None else [os.fspath(each) for each in spread((path,))]
        described = None if self._schema is None else self._schema._tuple()
        return self._spark._frame(
            current_spark().read(self._format or "parquet", paths, described, self._options)
        )

    def csv(
        self,
        path: object,
        schema: StructType | str | None = None,
        sep: str | None = None,
        **options: object,
    ) -> DataFrame:
        return self.load(path, "csv", schema, sep=sep, **options)

    def json(
        self, path: object, schema: StructType | str | None = None, **options: object
    ) -> DataFrame:
        return self.load(path, "json", schema, **options)

    def parquet(self, *paths: object, **options: Any) -> DataFrame:
        return self.load(spread(paths), "parquet", **options)

    def orc(self, path: object, **options: Any) -> DataFrame:
        return self.load(path, "orc", **options)

    def text(self, paths: object, wholetext: bool | None = None, **options: Any) -> DataFrame:
        return self.load(paths, "text", wholetext=wholetext, **options)

    def table(self, tableName: str) -> DataFrame:
        return self._spark.table(tableName)

    def jdbc(
        self,
        url: str,
        table: str,
        column: str | None = None,
        lowerBound: object = None,
        upperBound: object = None,
        numPartitions: int | None = None,
        predicates: list[str] | None = None,
        properties: dict[str, str] | None = None,
    ) -> DataFrame:
        """The bounds only split the reading, so they change nothing here."""
        self.format("jdbc").options(**(properties or {})).options(url=url)
        if not predicates:
            return self.load(dbtable=table)
        return self.load(
            query=" UNION ALL ".join(f"SELECT * FROM {table} WHERE {test}" for test in predicates)
        )


class DataFrameWriter(_Configurable):
    def __init__(self, df: DataFrame) -> None:
        super().__init__()
        self._rows = df._rows
        self._mode = "error"
        self._keys: list[str] = []

    def mode(self, saveMode: str | None) -> Self:
        self._mode = saveMode or self._mode
        return self

    def partitionBy(self, *cols: object) -> Self:
        self._keys = spread(cols)
        return self

    def save(
        self,
        path: object = None,
        format: str | None = None,
        mode: str | None = None,
        partitionBy: object = None,
        **options: object,
    ) -> None:
        self.saveAsTable("", format, mode, partitionBy, path=path, **options)

    def saveAsTable(
        self,
        name: str,
        format: str | None = None,
        mode: str | None = None,
        partitionBy: object = None,
        **options: object,
    ) -> None:
        self.format(format).mode(mode).options(**options)
        if partitionBy is not None:
            self.partitionBy(partitionBy)
        self._rows.save(self._format, self._mode, self._keys, self._options, name)

    def insertInto(self, tableName: str, overwrite: bool | None = None) -> None:
        if self._keys:
            raise AnalysisException("insertInto cannot follow partitionBy: the table has its keys")
        overwrites = self._mode.lower() == "overwrite" if overwrite is None else bool(overwrite)
        self._rows.insert(tableName, [], overwrites, self._options)

    def csv(
        self,
        path: object,
        mode: str | None = None,
        compression: str | None = None,
        sep: str | None = None,
        **options: object,
    ) -> None:
        self.save(path, "csv", mode, compression=compression, sep=sep, **options)

    def json(
        self,
        path: object,
        mode: str | None = None,
        compression: str | None = None,
        **options: object,
    ) -> None:
        self.save(path, "json", mode, compression=compression, **options)

    def parquet(
        self,
        path: object,
        mode: str | None = None,
        partitionBy: object = None,
        compression: str | None = None,
    ) -> None:
        self.save(path, "parquet", mode, partitionBy, compression=compression)

    def orc(
        self,
        path: object,
        mode: str | None = None,
        partitionBy: object = None,
        compression: str | None = None,
    ) -> None:
        self.save(path, "orc", mode, partitionBy, compression=compression)

    def text(
        self, path: object, compression: str | None = None, lineSep: str | None = None
    ) -> None:
        self.save(path, "text", compression=compression, lineSep=lineSep)

    def jdbc(
        self,
        url: str,
        table: str,
        mode: str | None = None,
        properties: dict[str, str] | None = None,
    ) -> None:
        self.options(**(properties or {})).save(None, "jdbc", mode, url=url, dbtable=table)


class DataFrameWriterV2(_Configurable):
    def __init__(self, df: DataFrame, table: str) -> None:
        super().__init__()
        self._rows = df._rows
        self._table = table
        self._keys: list[str] = []
        self._properties: dict[str, str] = {}

    using = _Configurable.format

    def tableProperty(self, property: str, value: str) -> Self:
        self._properties[property] = value
        return self

    def partitionedBy(self, *cols: object) -> Self:
        self._keys = [str(column_expr(col)) for col in cols]
        return self

    def create(self) -> None:
        self._make("error")

    def createOrReplace(self) -> None:
        self._make("overwrite")

    def replace(self) -> None:
        current_spark().table(self._table)
        self._make("overwrite")

    def append(self) -> None:
        self._rows.insert(self._table, self._rows.names, False, self._options)

    def overwritePartitions(self) -> None:
        options = {**self._options, "partitionoverwritemode": "dynamic"}
        self._rows.insert(self._table, self._rows.names, True, options)

    def _make(self, mode: str) -> None:
        location = self._properties.pop("location", self._options.get("path"))
        self._rows.save(
            self._format, mode, self._keys, {**self._options, "path": location}, self._table
        )
        if self._properties:
            current_spark().set_table_properties(self._table, self._properties)
