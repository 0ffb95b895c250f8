"""Makes a Python function of a row of the engine's function table."""

from __future__ import annotations

from mastic import _native
from mastic._native import Expr
from pyspark.conf import setting_text
from pyspark.sql.column import Column, column_expr, only_column, spread, value_expr
from pyspark.sql.types import DataType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

_lambda_numbers: Iterator[int] = iter(range(2**63))


def _lambda_expr(function: Callable[..., object]) -> Expr:
    import inspect

    names = [f"x_{next(_lambda_numbers)}" for _ in inspect.signature(function).parameters]
    return only_column(function(*(Column(Expr.column(name)) for name in names))).lambda_of(names)


def _argument_expr(value: object, takes_text: bool) -> Expr:
    if isinstance(value, Column) or (isinstance(value, str) and not takes_text):
        return column_expr(value)
    if isinstance(value, DataType):
        return Expr.literal(_native.type_sql(value._tuple()))
    if isinstance(value, dict):
        return Expr.call(
            "map", [Expr.literal(setting_text(part)) for pair in value.items() for part in pair]
        )
    return _lambda_expr(value) if callable(value) else value_expr(value)


def _arguments(
    name: str,
    parameters: list[_native.Parameter],
    args: tuple[object, ...],
    kwargs: dict[str, object],
) -> list[Expr]:
    values = list(args)
    if parameters and parameters[-1][2] and len(args) == 1:
        values = spread(args)
    for parameter, *_ in parameters[len(values) :] if kwargs else ():
        values.append(kwargs.pop(parameter, None))
    if kwargs or (len(values) > len(parameters) and not (parameters and parameters[-1][2])):
        raise TypeError(f"{name}() takes ({', '.join(parameter[0] for parameter in parameters)})")
    exprs = []
    given = 0
    for place, value in enumerate(values):
        _, takes_text, _, optional, default, _ = parameters[min(place, len(parameters) - 1)]
        if value is None and optional:
            exprs.append(Expr.parse(default or "NULL"))
        else:
            exprs.append(_argument_expr(value, takes_text))
            given = len(exprs)
    return exprs[:given]


def table_function(name: str, distinct: bool = False) -> Callable[..., Column]:
    parameters: list[_native.Parameter] = []

    def function(*args: object, **kwargs: object) -> Column:
        if not parameters:
            parameters.extend(_native.function_parameters(name))
        return Column(
            Expr.call(name, _arguments(name, parameters, args, kwargs), distinct=distinct)
        )

    function.__name__ = function.__qualname__ = name
    return function
