"""Reads Spark's logical plans, which are Java's objects."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

_EXPORT = re.compile(r"mastic_export_(\d+)_")


def listed(sequence: Any) -> list[Any]:
    """The items of one of Scala's."""
    return [sequence.apply(place) for place in range(sequence.size())]


def kind(node: Any) -> str:
    return str(node.nodeName())


def walk(node: Any, parent: Any = None) -> Iterator[tuple[Any, Any]]:
    """Each node with its parent, those of subqueries too."""
    yield node, parent
    for child in listed(node.children()) + listed(node.innerChildren()):
        yield from walk(child, node)


def exports_in(text: str) -> list[int]:
    return sorted({int(number) for number in _EXPORT.findall(text)})


def lineage(plan: Any) -> tuple[list[int], list[int]]:
    text, of_rdds = plan.toString(), ""
    if "LogicalRDD" in text:
        rdds = [node.rdd() for node, _ in walk(plan) if kind(node) == "LogicalRDD"]
        of_rdds = " ".join(rdd.toDebugString() for rdd in rdds)
    return exports_in(text + of_rdds), exports_in(of_rdds)


def pass_lineage(rows: Any, rdd: Any) -> None:
    """Names an RDD after the exports in the DataFrame that it was made of."""
    if numbers := lineage(rows._jdf.queryExecution().analyzed())[0]:
        rdd.setName(" ".join(f"mastic_export_{number}_" for number in numbers))


def conditions_on(plan: Any, function_name: str) -> list[str]:
    """What all rows that an optimized plan takes from that mapInArrow must meet, in SQL."""
    parents = [
        parent
        for node, parent in walk(plan)
        if kind(node) == "MapInArrow" and function_name in node.simpleString(1)
    ]
    if len(parents) != 1 or parents[0] is None or kind(parents[0]) != "Filter":
        return []
    return [_unqualified(part) for part in _conjuncts(parents[0].condition())]


def _conjuncts(condition: Any) -> list[Any]:
    if kind(condition) != "And":
        return [condition]
    return _conjuncts(condition.left()) + _conjuncts(condition.right())


def _unqualified(condition: Any) -> str:
    def bare(node: Any) -> Any:
        if kind(node) == "AttributeReference":
            return node.withQualifier(node.qualifier().take(0))
        children = node.children()
        for place, child in enumerate(listed(children)):
            children = children.updated(place, bare(child))
        return node.withNewChildren(children)

    return str(bare(condition).sql())
