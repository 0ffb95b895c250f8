"""`spark.catalog`."""

from __future__ import annotations

from mastic.unsupported import NamesWhatIsMissing
from pyspark.conf import current_spark
from pyspark.sql.row import Row


def _quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def _rows_of(sql: str) -> list[Row]:
    return current_spark().sql(sql, {}).collect()


def _listing(sql: str, pattern: str | None) -> list[Row]:
    escaped = (pattern or "*").replace("\\", "\\\\").replace("'", "\\'")
    return _rows_of(f"{sql} LIKE '{escaped}'")


def _table_name(tableName: str, dbName: str | None = None) -> str:
    parts = current_spark().name_parts(tableName)
    return ".".join(map(_quoted, [dbName, *parts] if dbName else parts))


class Catalog(NamesWhatIsMissing):
    def currentCatalog(self) -> str:
        return "spark_catalog"

    def currentDatabase(self) -> str:
        return str(_rows_of("SELECT current_database()")[0][0])

    def setCurrentDatabase(self, dbName: str) -> None:
        _rows_of(f"USE {_quoted(dbName)}")

    def listDatabases(self, pattern: str | None = None) -> list[Row]:
        return [
            Row(name=row[0], catalog=self.currentCatalog())
            for row in _listing("SHOW DATABASES", pattern)
        ]

    def databaseExists(self, dbName: str) -> bool:
        return any(database.name == dbName.lower() for database in self.listDatabases())

    def listTables(self, dbName: str | None = None, pattern: str | None = None) -> list[Row]:
        tables = _listing(f"SHOW TABLES IN {_quoted(dbName or self.currentDatabase())}", pattern)
        return [
            Row(name=name, database=database or None, isTemporary=temporary)
            for database, name, temporary in tables
        ]

    def tableExists(self, tableName: str, dbName: str | None = None) -> bool:
        return current_spark().has_table(_table_name(tableName, dbName))

    def listColumns(self, tableName: str, dbName: str | None = None) -> list[Row]:
        lines = _rows_of(f"DESCRIBE {_table_name(tableName, dbName)}")
        names = [line[0] for line in lines]
        count = [*names, "# Partition Information"].index("# Partition Information")
        return [
            Row(
                name=name,
                description=comment,
                dataType=kind,
                nullable=True,
                isPartition=name in names[count:],
            )
            for name, kind, comment in lines[:count]
        ]

    def dropTempView(self, viewName: str) -> bool:
        return current_spark().drop_view(viewName)

    def dropGlobalTempView(self, viewName: str) -> bool:
        return self.dropTempView(f"global_temp.{viewName}")

    def cacheTable(self, tableName: str, storageLevel: object = None) -> None:
        _rows_of(f"CACHE TABLE {_table_name(tableName)}")

    def uncacheTable(self, tableName: str) -> None:
        _rows_of(f"UNCACHE TABLE {_table_name(tableName)}")

    def refreshTable(self, tableName: str) -> None:
        _rows_of(f"REFRESH TABLE {_table_name(tableName)}")

    def recoverPartitions(self, tableName: str) -> None:
        _rows_of(f"MSCK REPAIR TABLE {_table_name(tableName)}")

    def clearCache(self) -> None:
        _rows_of("CLEAR CACHE")
