"""Windows."""

from __future__ import annotations

from mastic._native import Expr
from pyspark.sql.column import column_exprs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_FIRST, _LAST = -(2**63), 2**63 - 1


class WindowSpec:
    def __init__(
        self,
        partition: Sequence[Expr] = (),
        order: Sequence[Expr] = (),
        frame: tuple[str, int, int] | None = None,
    ) -> None:
        self._partition = partition
        self._order = order
        self._frame = frame

    def partitionBy(self, *cols: object) -> WindowSpec:
        return WindowSpec(column_exprs(cols), self._order, self._frame)

    def orderBy(self, *cols: object) -> WindowSpec:
        return WindowSpec(self._partition, column_exprs(cols), self._frame)

    def rowsBetween(self, start: int, end: int) -> WindowSpec:
        return WindowSpec(
            self._partition, self._order, ("ROWS", max(start, _FIRST), min(end, _LAST))
        )

    def rangeBetween(self, start: int, end: int) -> WindowSpec:
        return WindowSpec(
            self._partition, self._order, ("RANGE", max(start, _FIRST), min(end, _LAST))
        )


class Window:
    unboundedPreceding = _FIRST
    unboundedFollowing = _LAST
    currentRow = 0

    partitionBy = WindowSpec().partitionBy
    orderBy = WindowSpec().orderBy
    rowsBetween = WindowSpec().rowsBetween
    rangeBetween = WindowSpec().rangeBetween
