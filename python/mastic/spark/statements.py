"""`spark.sql`: Spark runs the queries, and the engine whatever concerns its catalog."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from mastic import _native
from mastic.errors import UnsupportedError
from mastic.spark import plans
from mastic.spark.bridge import Bridge

type RunSql = Callable[[str], Any]

# The starts of the names that Spark's parser gives its statements.
_ON_CATALOG = (
    *"AddColumns AddPartitions AnalyzeTable CreateNamespace CreateTable DescribeNamespace".split(),
    *"DescribeRelation DropNamespace DropPartitions DropTable DropView InsertInto".split(),
    *"RecoverPartitions RefreshTable RenameTable RepairTable SetTable Show Truncate".split(),
)
_WRITES = "InsertInto MergeInto CreateTableAsSelect ReplaceTableAsSelect OverwriteBy".split()
_NAMES = {"UnresolvedIdentifier": "nameParts"} | dict.fromkeys(
    [f"Unresolved{of}" for of in "Relation Table View TableOrView Namespace".split()],
    "multipartIdentifier",
)


def quoted(parts: list[str]) -> str:
    return ".".join("`" + part.replace("`", "``") + "`" for part in parts)


def is_sparks(bridge: Bridge, name: list[str]) -> bool:
    """Whether the name is of one of Spark's temporary views, own tables or other catalogs."""
    state = bridge.host.session._jsparkSession.sessionState()
    catalogs = state.catalogManager()
    if catalogs.currentCatalog().name() != "spark_catalog" or name[:1] == ["global_temp"]:
        return True
    if name and name[0] != "spark_catalog" and catalogs.isCatalogRegistered(name[0]):
        return True
    return bool(name and bridge.host.session.catalog._jcatalog.tableExists(quoted(name)))


def mirror_databases(bridge: Bridge) -> None:
    """Lets Spark make tables of its own in the catalog's databases."""
    for name in (row["namespace"] for row in bridge.show("DATABASES")):
        bridge.host.session._jsparkSession.sql(f"CREATE DATABASE IF NOT EXISTS {quoted([name])}")


def run_statement(bridge: Bridge, text: str, by_spark: RunSql) -> Any:
    session = bridge.host.session
    if "${" in text:
        # The parser's places are those in the text that it has put settings into.
        text = session._jvm.org.apache.spark.sql.internal.VariableSubstitution().substitute(text)
    parsed = session._jsparkSession.sessionState().sqlParser().parsePlan(text)
    kind = plans.kind(parsed)
    target = _target_of(parsed)
    is_view = kind == "CreateView"
    if (kind.startswith(_ON_CATALOG) or is_view) and not is_sparks(bridge, target):
        # What the engine lacks, such as a lake format, Spark may have.
        with contextlib.suppress(UnsupportedError):
            bridge.follow_settings()
            rows = bridge.driver.execute(
                text, lambda query: bridge.relation_of(run_statement(bridge, query, by_spark))
            )
            return bridge.dataframe_of(rows)
    if kind.startswith(("Create", "Replace", "SetCatalog", "SetNamespace")):
        mirror_databases(bridge)
    with _catalog_views(bridge, text, parsed, by_spark) as rewritten:
        if kind.startswith(tuple(_WRITES)):
            return _write(bridge, rewritten, kind, ".".join(target), by_spark)
        rows = by_spark(rewritten)
    if kind.startswith(("SetCatalog", "SetNamespace")) and not is_sparks(bridge, []):
        bridge.native.sql(f"USE {quoted([session.catalog.currentDatabase()])}", {})
    return rows


def _name_of(node: Any) -> list[str] | None:
    method = _NAMES.get(plans.kind(node))
    return None if method is None else plans.listed(getattr(node, method)())


def _target_of(statement: Any) -> list[str]:
    is_insert = plans.kind(statement) == "InsertIntoStatement"
    start = statement.table() if is_insert else statement
    return next(filter(None, (_name_of(node) for node, _ in plans.walk(start))), [])


def _write(bridge: Bridge, text: str, kind: str, target: str, by_spark: RunSql) -> Any:
    session = bridge.host.session
    java = session._jsparkSession
    parsed = java.sessionState().sqlParser().parsePlan(text)
    query = parsed.sourceTable() if kind == "MergeIntoTable" else parsed.query()
    dataset = getattr(session._jvm, "org.apache.spark.sql.classic.Dataset").ofRows(java, query)
    rows = type(session.range(0))(dataset, session)
    replaces = kind.startswith(("Replace", "Overwrite")) or (
        kind.startswith("InsertInto") and parsed.overwrite()
    )
    outcome = bridge.write_foreign(rows, target, replaces, lambda: by_spark(text))
    return session.range(0).select() if outcome is None else outcome


@dataclass
class _Use:
    """A place in a statement that names a table of the catalog."""

    name: list[str]
    start: int
    end: int
    takes_alias: bool
    view: str
    table: _native.Relation


def _uses(bridge: Bridge, text: str, parsed: Any) -> list[_Use]:
    nodes = list(plans.walk(parsed))
    defined = {
        str(entry._1()).lower()
        for node, _ in nodes
        if plans.kind(node) == "UnresolvedWith"
        for entry in plans.listed(node.cteRelations())
    }
    uses = {}
    for node, parent in nodes:
        name = _name_of(node) if plans.kind(node) == "UnresolvedRelation" else None
        if not name or ".".join(name).lower() in defined or is_sparks(bridge, name):
            continue
        if len(name) > 3 or not bridge.native.has_table(quoted(name)):
            continue
        start, end = node.origin().startIndex().get(), node.origin().stopIndex().get() + 1
        has_alias = parent is not None and plans.kind(parent) in ("SubqueryAlias", "Sample")
        follows_table = text[:start].rstrip().lower().endswith("table")
        view = f"mastic_{os.urandom(8).hex()}"
        table = bridge.driver.table(name, [])
        uses[start] = _Use(name, start, end, not has_alias and not follows_table, view, table)
    return [uses[start] for start in sorted(uses, reverse=True)]


@contextlib.contextmanager
def _catalog_views(bridge: Bridge, text: str, parsed: Any, by_spark: RunSql) -> Iterator[str]:
    """Gives the text with a view in place of each table of the catalog."""
    session = bridge.host.session
    uses = _uses(bridge, text, parsed)
    for use in uses:
        alias = f" AS {quoted(use.name[-1:])}" if use.takes_alias else ""
        text = text[: use.start] + use.view + alias + text[use.end :]
    is_query = not session._jvm.java.lang.Class.forName(
        "org.apache.spark.sql.catalyst.plans.logical.Command"
    ).isInstance(parsed) and not plans.kind(parsed).startswith(tuple(_WRITES))
    hints = _partition_hints(bridge, text, uses, by_spark) if uses and is_query else {}
    for use in uses:
        table = bridge.driver.table(use.name, hints[use.view]) if hints.get(use.view) else use.table
        bridge.dataframe_of(table).createOrReplaceTempView(use.view)
    yield text
    # A view that a command has defined needs them later.
    for use in uses if is_query else []:
        session._jsparkSession.sessionState().catalog().dropTempView(use.view)


def _partition_hints(
    bridge: Bridge, text: str, uses: list[_Use], by_spark: RunSql
) -> dict[str, list[str]]:
    """Plans the query on stand-ins, to see which conditions Spark pushes down to each table."""
    session = bridge.host.session
    for use in uses:

        def stand_in(batches: Iterator[Any]) -> Iterator[Any]:
            return batches

        stand_in.__name__ = use.view
        schema = bridge.host.schema_of(bridge.driver.no_rows(use.table))
        session.range(1).mapInArrow(stand_in, schema).createOrReplaceTempView(use.view)
    plan = by_spark(text)._jdf.queryExecution().optimizedPlan()
    return {use.view: plans.conditions_on(plan, use.view) for use in uses}
