"""The changes to PySpark's classes that bring in the catalog, the journal and S3."""

from __future__ import annotations

import functools
from collections.abc import Callable
from importlib import import_module
from typing import Any

from mastic import _native, errors
from mastic.spark import io, plans, statements
from mastic.spark.bridge import Bridge, spark_errors
from mastic.spark.host import sql

DataFrame: Any = import_module("pyspark.sql.classic.dataframe").DataFrame

_bridge: Bridge


def apply(run: _native.Run) -> None:
    global _bridge
    is_first = "_bridge" not in globals()
    _bridge = Bridge(run)
    if not is_first:
        return
    # The two members by which DynamicFrames meet DataFrames, on either engine.
    DataFrame._rows = property(lambda rows: _bridge.relation_of(rows))  # noqa: PLW0108
    sql.SparkSession._frame = lambda _session, relation: _bridge.dataframe_of(relation)
    # Scripts catch Spark's class, for a missing path or table.
    bases = (errors.AnalysisException, spark_errors.AnalysisException)
    vars(errors)["AnalysisException"] = type(
        "AnalysisException", bases, {"__str__": Exception.__str__}
    )
    _change_sessions()
    _change_readers_and_writers()
    _keep_lineage()


def _around(owner: Any, name: str) -> Callable[[Callable[..., Any]], None]:
    """Replaces a method by the decorated function, which is given the old one first."""

    def replace(function: Callable[..., Any]) -> None:
        old = getattr(owner, name)
        setattr(owner, name, functools.wraps(old)(lambda *a, **k: function(old, *a, **k)))

    return replace


def _change_sessions() -> None:
    @_around(sql.SQLContext, "__init__")
    def make_context(old: Any, context: Any, given: Any = None, *more: Any) -> None:
        session = _bridge.host.session
        old(context, session.sparkContext, *(more or [session]))

    @_around(sql.SparkSession, "sql")
    def run_sql(old: Any, session: Any, sqlQuery: str, args: Any = None, **values: Any) -> Any:
        formatter = import_module("pyspark.sql.sql_formatter").SQLStringFormatter(session)
        text = formatter.format(sqlQuery, **values) if values else sqlQuery
        try:
            return statements.run_statement(_bridge, text, lambda sql: old(session, sql, args))
        finally:
            formatter.clear()

    @_around(sql.SparkSession, "table")
    def read_table(old: Any, session: Any, tableName: str) -> Any:
        name = _bridge.native.name_parts(tableName)
        if statements.is_sparks(_bridge, name):
            return old(session, tableName)
        return _bridge.dataframe_of(_bridge.driver.table(name, [])).alias(name[-1])

    @_around(sql.Catalog, "tableExists")
    def has_table(old: Any, catalog: Any, tableName: str, dbName: str | None = None) -> bool:
        name = tableName if dbName is None else statements.quoted([dbName, tableName])
        return bool(old(catalog, name)) or _bridge.native.has_table(name)

    @_around(sql.Catalog, "setCurrentDatabase")
    def use_database(_old: Any, _catalog: Any, dbName: str) -> None:
        _bridge.host.session.sql(f"USE {statements.quoted([dbName])}")

    for name in ("listDatabases", "databaseExists", "getDatabase"):

        @_around(sql.Catalog, name)
        def on_databases(old: Any, *arguments: Any, **named: Any) -> Any:
            statements.mirror_databases(_bridge)
            return old(*arguments, **named)

    @_around(sql.Catalog, "listTables")
    def list_tables(old: Any, catalog: Any, dbName: str | None = None, pattern: Any = None) -> Any:
        statements.mirror_databases(_bridge)
        database = dbName or catalog.currentDatabase()
        like = "" if pattern is None else f" LIKE {pattern!r}"
        ours = _bridge.show(f"TABLES IN {statements.quoted([database])}{like}")
        table = import_module("pyspark.sql.catalog").Table
        return old(catalog, dbName, pattern) + [
            table(row["tableName"], "spark_catalog", [database], None, "EXTERNAL", False)
            for row in ours
        ]


def _change_readers_and_writers() -> None:
    @_around(sql.DataFrameReader, "__init__")
    def make_reader(old: Any, reader: Any, spark: Any) -> None:
        old(reader, spark)
        reader._jreader = io.Reader(_bridge, reader._jreader)

    @_around(sql.DataFrameWriter, "__init__")
    def make_writer(old: Any, writer: Any, df: Any) -> None:
        old(writer, df)
        writer._jwrite = io.Writer(_bridge, writer._jwrite, df)

    @_around(sql.DataFrameWriterV2, "__init__")
    def make_table_writer(old: Any, writer: Any, df: Any, table: str) -> None:
        old(writer, df, table)
        writer._jwriter = io.TableWriter(_bridge, writer._jwriter, df, table)


def _keep_lineage() -> None:
    """Where a plan ends, the name of an RDD carries on which frames its rows come from."""

    @_around(vars(DataFrame)["rdd"], "func")
    def as_rdd(old: Any, rows: Any) -> Any:
        rdd = old(rows)
        plans.pass_lineage(rows, rdd)
        return rdd

    for name in ("checkpoint", "localCheckpoint"):

        @_around(DataFrame, name)
        def checkpoint(old: Any, rows: Any, *arguments: Any, **named: Any) -> Any:
            kept = old(rows, *arguments, **named)
            plans.pass_lineage(rows, kept._jdf.queryExecution().analyzed().rdd())
            return kept
