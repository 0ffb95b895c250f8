"""The Column: an expression whose names are yet to be looked up."""

from __future__ import annotations

from mastic._native import Expr
from mastic.errors import UnsupportedError
from pyspark.sql.types import DataType, as_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, NoReturn

    from pyspark.sql.window import WindowSpec


def value_expr(value: object) -> Expr:
    """A Column's expression; anything else is a literal."""
    if isinstance(value, Column):
        return value._expr
    if isinstance(value, list | tuple):
        return Expr.call("array", [value_expr(element) for element in value])
    if type(value).__module__ == "numpy":
        return _numpy_expr(value)
    return Expr.literal(value)


def _numpy_expr(value: Any) -> Expr:
    kinds = {"int8": "tinyint", "int16": "smallint", "int64": "bigint", "float32": "float"}
    if value.ndim > 0:
        return value_expr(list(value))
    literal = Column(Expr.literal(value.item()))
    return (literal.cast(kinds[value.dtype.name]) if value.dtype.name in kinds else literal)._expr


def column_expr(column: object) -> Expr:
    """A Column's expression; a string is a column's name."""
    if isinstance(column, Column):
        return column._expr
    if not isinstance(column, str):
        raise TypeError(
            f"[NOT_COLUMN_OR_STR] Expected a Column or a name, not {type(column).__name__}"
        )
    return Expr.column(column)


def only_column(column: object) -> Expr:
    if not isinstance(column, Column):
        raise TypeError(
            f"[NOT_COLUMN] Expected a Column, not {type(column).__name__}. Use col() or lit()."
        )
    return column._expr


def spread(items: tuple[Any, ...]) -> list[Any]:
    """Arguments that may be given one by one, or as one list."""
    is_list = (
        len(items) == 1
        and not isinstance(items[0], str | bytes | Column)
        and hasattr(items[0], "__iter__")
    )
    return list(items[0] if is_list else items)


def column_exprs(columns: Iterable[object]) -> list[Expr]:
    return [column_expr(column) for column in spread(tuple(columns))]


def call(name: str, *values: object) -> Column:
    return Column(Expr.call(name, [value_expr(value) for value in values]))


def _method(name: str) -> Callable[..., Column]:
    return lambda *values: call(name, *values)


def _operator(name: str) -> Callable[[Column, object], Column]:
    return lambda self, other: call(name, self, other)


def _reflected(name: str) -> Callable[[Column, object], Column]:
    return lambda self, other: call(name, other, self)


def _sorting(descending: bool, nulls_first: bool) -> Callable[[Column], Column]:
    return lambda self: Column(self._expr.sort_key(descending, nulls_first))


class Column:
    def __init__(self, expr: Expr) -> None:
        self._expr = expr

    __add__, __radd__ = _operator("+"), _reflected("+")
    __sub__, __rsub__ = _operator("-"), _reflected("-")
    __mul__, __rmul__ = _operator("*"), _reflected("*")
    __truediv__, __rtruediv__ = _operator("/"), _reflected("/")
    __mod__, __rmod__ = _operator("%"), _reflected("%")
    __pow__, __rpow__ = _operator("power"), _reflected("power")
    __and__ = __rand__ = _operator("and")
    __or__ = __ror__ = _operator("or")
    __lt__, __le__, __gt__, __ge__ = map(_operator, ("<", "<=", ">", ">="))
    __eq__, __ne__ = _operator("="), _operator("!=")  # type: ignore[assignment]
    __hash__ = None  # type: ignore[assignment]
    __neg__, __invert__ = _method("negative"), _method("not")
    eqNullSafe = _operator("<=>")
    bitwiseAND, bitwiseOR, bitwiseXOR = map(_operator, "&|^")
    contains, startswith, endswith = map(_operator, ("contains", "startswith", "endswith"))
    like, ilike, rlike = map(_operator, ("like", "ilike", "rlike"))
    isNull, isNotNull, isNaN = map(_method, ("isnull", "isnotnull", "isnan"))
    getItem = getField = _operator("[]")
    asc = asc_nulls_first = _sorting(descending=False, nulls_first=True)
    asc_nulls_last = _sorting(descending=False, nulls_first=False)
    desc = desc_nulls_last = _sorting(descending=True, nulls_first=False)
    desc_nulls_first = _sorting(descending=True, nulls_first=True)

    def alias(self, *alias: str, metadata: object = None) -> Column:
        if metadata:
            raise UnsupportedError("The metadata of a column is not supported.")
        return Column(self._expr.alias(alias))

    name = alias

    def cast(self, dataType: DataType | str) -> Column:
        return Column(self._expr.cast(as_type(dataType)._tuple(), "cast"))

    astype = cast

    def try_cast(self, dataType: DataType | str) -> Column:
        return Column(self._expr.cast(as_type(dataType)._tuple(), "try_cast"))

    def between(self, lowerBound: object, upperBound: object) -> Column:
        return (self >= lowerBound) & (self <= upperBound)

    def isin(self, *cols: object) -> Column:
        return call("in", self, *spread(cols))

    def substr(self, startPos: int | Column, length: int | Column) -> Column:
        return call("substr", self, startPos, length)

    def withField(self, fieldName: str, col: Column) -> Column:
        return call("with_field", self, fieldName, Column(only_column(col)))

    def dropFields(self, *fieldNames: str) -> Column:
        for name in fieldNames:
            self = call("drop_field", self, name)  # noqa: PLW0642
        return self

    def when(self, condition: Column, value: object) -> Column:
        return self._with_branch(only_column(condition), value_expr(value))

    def otherwise(self, value: object) -> Column:
        return self._with_branch(value_expr(value))

    def _with_branch(self, *branch: Expr) -> Column:
        branches = self._expr.arguments
        if self._expr.function != "case" or len(branches) % 2:
            raise ValueError("when() and otherwise() can only follow when()")
        return Column(self._expr.with_arguments([*branches, *branch]))

    def over(self, window: WindowSpec) -> Column:
        return Column(self._expr.over(window._partition, window._order, window._frame))

    def transform(self, f: Callable[[Column], Column]) -> Column:
        return f(self)

    def __getitem__(self, key: object) -> Column:
        if not isinstance(key, slice):
            return call("[]", self, key)
        if key.step is not None:
            raise ValueError("A slice of a Column cannot have a step")
        return self.substr(key.start, key.stop)

    def __getattr__(self, item: str) -> Column:
        if item.startswith("__"):
            raise AttributeError(item)
        return self[item]

    def __call__(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError(
            f"{self!r} cannot be called: a Column has no such method, or it is not supported"
        )

    def __iter__(self) -> NoReturn:
        raise TypeError("[NOT_ITERABLE] A Column cannot be iterated over")

    def __bool__(self) -> NoReturn:
        raise ValueError(
            "[CANNOT_CONVERT_COLUMN_INTO_BOOL] A Column is neither true nor false. "
            "Use &, | and ~ for and, or and not, and isin() for in."
        )

    def __repr__(self) -> str:
        return f"Column<'{self._expr}'>"
