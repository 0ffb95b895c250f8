"""Stand-ins for the Java objects behind `spark.read`, `df.write` and `df.writeTo`.

Each passes all settings on to Spark's own, and notes them. At the last call it takes over if the
format and the place are ones that Mastic has.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from mastic.spark import plans, statements
from mastic.spark.bridge import Bridge, no_rows

_FORMATS = ("csv", "json", "parquet", "orc", "avro", "text")
_DATABASES = ("jdbc:postgresql:", "jdbc:mysql:", "jdbc:mariadb:")


class _Noting:
    def __init__(self, bridge: Bridge, java: Any) -> None:
        self._bridge, self._java = bridge, java
        self._format = ""
        self._options: dict[str, object] = {}
        self._only_spark_can = False

    def format(self, name: str) -> Any:
        self._format = name.lower()
        return self._after(self._java.format(name))

    def option(self, key: str, value: str | None) -> Any:
        self._options[key.lower()] = value
        return self._after(self._java.option(key, value))

    def _after(self, java: Any) -> Any:
        self._java = java
        return self

    def _names_database(self, url: str, table: str, properties: Any) -> None:
        self._format = "jdbc"
        self._options |= {key.lower(): properties[key] for key in properties}
        self._options |= {"url": url, "dbtable": table}

    def _is_ours(self, paths: list[str], schemes: tuple[str, ...]) -> bool:
        if self._format == "jdbc":
            return str(self._options.get("url")).startswith(_DATABASES)
        if "path" in self._options:
            paths = [*paths, str(self._options["path"])]
        found = {path.partition("://")[0] if "://" in path else "file" for path in paths}
        is_plain = (self._format or "parquet") in _FORMATS and not self._only_spark_can
        return is_plain and found <= {*schemes}


class Reader(_Noting):
    """Spark's own readers push filters down, so we read only what they cannot reach."""

    _schema: Any = None

    def schema(self, schema: Any) -> Any:
        types = self._bridge.host.session._parse_ddl
        self._schema = types(schema if isinstance(schema, str) else schema.toDDL())
        return self._after(self._java.schema(schema))

    def table(self, name: str) -> Any:
        return self._bridge.host.session.table(name)._jdf

    def jdbc(self, url: str, table: str, *rest: Any) -> Any:
        self._names_database(url, table, rest[-1])
        if len(rest) == 2:
            del self._options["dbtable"]
            parts = (f"SELECT * FROM {table} WHERE {test}" for test in rest[0])
            self._options["query"] = " UNION ALL ".join(parts)
        return self._read([], lambda: self._java.jdbc(url, table, *rest))

    def __getattr__(self, name: str) -> Callable[..., Any]:
        def load(*arguments: Any) -> Any:
            self._format = self._format if name == "load" else name
            given = arguments[0] if arguments else None
            if isinstance(given, str | None):
                paths = [given] if given else []
            elif "scala.collection" in given.getClass().getName():
                paths = plans.listed(given)
            else:
                paths, self._only_spark_can = [], True
            return self._read(paths, lambda: getattr(self._java, name)(*arguments))

        return load

    def _read(self, paths: list[str], by_spark: Callable[[], Any]) -> Any:
        bridge = self._bridge
        if not self._is_ours(paths, ("s3", "s3a", "s3n") if bridge.run.s3_root else ("s3",)):
            return by_spark()
        bridge.follow_settings()
        schema = None if self._schema is None else bridge.driver.type_of(no_rows(self._schema))
        relation = bridge.native.read(self._format or "parquet", paths, schema, self._options)
        return bridge.dataframe_of(relation)._jdf


class _Writing(_Noting):
    def __init__(self, bridge: Bridge, java: Any, rows: Any) -> None:
        super().__init__(bridge, java)
        self._rows = rows
        self._keys: list[str] = []

    def _takes(self, table: str) -> bool:
        is_foreign = table and statements.is_sparks(
            self._bridge, self._bridge.native.name_parts(table)
        )
        return not is_foreign and self._is_ours([], ("s3", "s3a", "s3n", "file"))

    def _relation(self) -> Any:
        self._bridge.follow_settings()
        return self._bridge.relation_of(self._rows)

    def _by_spark(self, table: str, replaces: bool, method: str, *arguments: Any) -> None:
        named = (self._options.get(key) for key in ("url", "dbtable", "path"))
        target = table or " ".join(map(str, filter(None, named))) or self._format
        if table:
            statements.mirror_databases(self._bridge)
        write = getattr(self._java, method)
        self._bridge.write_foreign(self._rows, target, replaces, lambda: write(*arguments))

    def __getattr__(self, name: str) -> Callable[..., Any]:
        def set_in_spark(*arguments: Any) -> Any:
            self._only_spark_can = True
            return self._after(getattr(self._java, name)(*arguments))

        return set_in_spark


class Writer(_Writing):
    _mode = "error"

    def mode(self, name: str) -> Any:
        self._mode = name.lower()
        return self._after(self._java.mode(name))

    def partitionBy(self, names: Any) -> Any:
        self._keys = plans.listed(names)
        return self._after(self._java.partitionBy(names))

    def save(self, *path: str) -> None:
        self._options |= {"path": path[0]} if path else {}
        self._save("", "save", *path)

    def saveAsTable(self, table: str) -> None:
        self._save(table, "saveAsTable", table)

    def insertInto(self, table: str) -> None:
        if self._takes(table) and not self._keys:
            self._relation().insert(table, [], self._mode == "overwrite", self._options)
        else:
            self._by_spark(table, self._mode == "overwrite", "insertInto", table)

    def jdbc(self, url: str, table: str, properties: Any) -> None:
        self._names_database(url, table, properties)
        self._save("", "jdbc", url, table, properties)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name in (*_FORMATS, "xml"):
            return lambda path: self.format(name).save(path)
        return super().__getattr__(name)

    def _save(self, table: str, method: str, *arguments: Any) -> None:
        if self._takes(table):
            self._relation().save(self._format, self._mode, self._keys, self._options, table)
        else:
            self._by_spark(table, self._mode == "overwrite", method, *arguments)


class TableWriter(_Writing):
    def __init__(self, bridge: Bridge, java: Any, rows: Any, table: str) -> None:
        super().__init__(bridge, java, rows)
        self._table = table
        self._properties: dict[str, object] = {}

    def using(self, provider: str) -> None:
        self._format = provider.lower()
        self._java.using(provider)

    def options(self, options: dict[str, str]) -> None:
        for key, value in options.items():
            self.option(key, value)

    def tableProperty(self, key: str, value: str) -> None:
        (self._options if key == "location" else self._properties)[
            "path" if key == "location" else key
        ] = value
        self._java.tableProperty(key, value)

    def partitionedBy(self, first: Any, others: Any) -> None:
        self._keys = [column.toString() for column in (first, *plans.listed(others))]
        self._only_spark_can |= not {*self._keys} <= {*self._rows.columns}
        self._java.partitionedBy(first, others)

    def create(self) -> None:
        self._make("error", "create")

    def createOrReplace(self) -> None:
        self._make("overwrite", "createOrReplace")

    def replace(self) -> None:
        if self._takes(self._table):
            self._bridge.native.table(self._table)
        self._make("overwrite", "replace")

    def append(self) -> None:
        self._add(False, "append")

    def overwritePartitions(self) -> None:
        self._options["partitionoverwritemode"] = "dynamic"
        self._add(True, "overwritePartitions")

    def overwrite(self, condition: Any) -> None:
        self._by_spark(self._table, True, "overwrite", condition)

    def _make(self, mode: str, method: str) -> None:
        if not self._takes(self._table):
            return self._by_spark(self._table, mode == "overwrite", method)
        self._relation().save(self._format, mode, self._keys, self._options, self._table)
        if self._properties:
            self._bridge.native.set_table_properties(self._table, self._properties)

    def _add(self, replaces: bool, method: str) -> None:
        if not self._takes(self._table):
            return self._by_spark(self._table, replaces, method)
        self._relation().insert(self._table, self._rows.columns, replaces, self._options)
