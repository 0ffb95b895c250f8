"""The SparkSession. All sessions of a run share its settings and views."""

from __future__ import annotations

from mastic import _native
from mastic.unsupported import NamesWhatIsMissing
from pyspark.conf import RuntimeConfig, SparkConf, current_spark
from pyspark.context import SparkContext

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from pyspark.sql.catalog import Catalog
    from pyspark.sql.dataframe import DataFrame
    from pyspark.sql.readwriter import DataFrameReader
    from pyspark.sql.udf import UDFRegistration

# The rest of the package is imported where it is first used, as many jobs use none of it.


class Builder(NamesWhatIsMissing):
    def __init__(self, settings: dict[str, object] | None = None) -> None:
        self._settings = settings or {}

    def config(
        self,
        key: str | None = None,
        value: object = None,
        conf: SparkConf | None = None,
        *,
        map: dict[str, object] | None = None,
    ) -> Builder:
        given = dict(conf.getAll()) if conf else map if key is None else {key: value}
        return Builder({**self._settings, **(given or {})})

    def appName(self, name: str) -> Builder:
        return self.config("spark.app.name", name)

    def master(self, master: str) -> Builder:
        return self.config("spark.master", master)

    def enableHiveSupport(self) -> Builder:
        """Tables are always those of the Data Catalog."""
        return self

    def getOrCreate(self) -> SparkSession:
        return SparkSession(SparkContext(conf=SparkConf().setAll(self._settings.items())))


class SparkSession(NamesWhatIsMissing):
    Builder = Builder
    builder = Builder()
    conf = RuntimeConfig()
    version = SparkContext.version
    _jsc = SparkContext._jsc

    def __init__(self, sparkContext: SparkContext | None = None) -> None:
        self.sparkContext = self._sc = sparkContext or SparkContext()

    @classmethod
    def getActiveSession(cls) -> SparkSession:
        return SparkSession()

    active = getActiveSession

    def stop(self) -> None:
        self.sparkContext.stop()

    def __enter__(self) -> SparkSession:
        return self

    def __exit__(self, *failure: object) -> None:
        self.stop()

    def _frame(self, rows: _native.Relation) -> DataFrame:
        from pyspark.sql.dataframe import DataFrame

        return DataFrame(rows, self)

    @property
    def read(self) -> DataFrameReader:
        from pyspark.sql.readwriter import DataFrameReader

        return DataFrameReader(self)

    @property
    def catalog(self) -> Catalog:
        from pyspark.sql.catalog import Catalog

        return Catalog()

    @property
    def udf(self) -> UDFRegistration:
        from pyspark.sql.udf import UDFRegistration

        return UDFRegistration()

    def table(self, tableName: str) -> DataFrame:
        return self._frame(current_spark().table(tableName))

    def range(
        self, start: int, end: int | None = None, step: int = 1, numPartitions: int | None = None
    ) -> DataFrame:
        bounds = (0, start) if end is None else (start, end)
        return self._frame(
            current_spark().range(int(bounds[0]), int(bounds[1]), int(step), numPartitions or 0)
        )

    def sql(
        self, sqlQuery: str, args: dict[str, object] | list[object] | None = None, **kwargs: object
    ) -> DataFrame:
        """`args` stand for :name and ?, and `kwargs` for {name}; neither ever becomes SQL."""
        from pyspark.sql.column import value_expr

        given = args if isinstance(args, dict) else dict(enumerate(args or []))
        parameters = {str(key): value_expr(value) for key, value in given.items()}
        if not kwargs:
            return self._frame(current_spark().sql(sqlQuery, parameters))
        from pyspark.sql.placeholders import Placeholders

        with Placeholders(parameters) as placeholders:
            return self._frame(
                current_spark().sql(placeholders.vformat(sqlQuery, (), kwargs), parameters)
            )

    def createDataFrame(
        self,
        data: Any,
        schema: Any = None,
        samplingRatio: float | None = None,
        verifySchema: bool = True,
    ) -> DataFrame:
        from pyspark.sql.actions import RDD
        from pyspark.sql.types import DataType, StructType, as_type

        if type(data).__module__.startswith("pandas"):
            from pyspark.sql.pandas_bridge import records_of

            schema = [str(name) for name in data.columns] if schema is None else schema
            data = records_of(data)
        records = data.collect() if isinstance(data, RDD) else list(data)
        if not isinstance(schema, str | DataType):
            rows = current_spark().from_records(records, None)
            names = list(schema or [])
            return self._frame(rows.with_names(names + rows.names[len(names) :]))
        schema = as_type(schema)
        if not isinstance(schema, StructType):
            schema, records = StructType().add("value", schema), [(value,) for value in records]
        return self._frame(current_spark().from_records(records, schema._tuple()))


class SQLContext(NamesWhatIsMissing):
    """The older way to a session, which a GlueContext is too."""

    def __init__(
        self,
        sparkContext: SparkContext | SparkSession | None = None,
        sparkSession: SparkSession | None = None,
    ) -> None:
        session = (
            sparkContext
            if isinstance(sparkContext, SparkSession)
            else sparkSession or SparkSession(sparkContext)
        )
        self.sparkSession = session
        self._sc = session.sparkContext
        self._jsc = session._jsc
        self.sql = session.sql
        self.table = session.table
        self.range = session.range
        self.createDataFrame = session.createDataFrame
        self.setConf = session.conf.set
        self.getConf = session.conf.get

    @property
    def read(self) -> DataFrameReader:
        return self.sparkSession.read

    @property
    def udf(self) -> UDFRegistration:
        return self.sparkSession.udf

    def registerDataFrameAsTable(self, df: DataFrame, tableName: str) -> None:
        df.createOrReplaceTempView(tableName)
