"""The engine's function table, and the few functions that are more than a row of it.

Those of the table hide builtins such as `sum` and `filter` here, as they do in Spark.
"""

from __future__ import annotations

from mastic import _native
from mastic._native import Expr
from mastic.unsupported import missing
from pyspark.sql.column import Column, call, column_expr, column_exprs, only_column, value_expr
from pyspark.sql.dataframe import DataFrame
from pyspark.sql.table_functions import table_function
from pyspark.sql.types import ArrayType, DataType, StringType, StructType
from pyspark.sql.udf import UserDefinedFunction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_IMPORTED = set(globals())
globals().update({row[0]: table_function(row[0]) for row in _native.list_functions() if row[2]})


def col(col: str) -> Column:
    return Column(column_expr(col))


column = col


def lit(col: object) -> Column:
    return Column(value_expr(col))


def expr(str: str) -> Column:
    return Column(Expr.parse(str))


def when(condition: Column, value: object) -> Column:
    return call("case", Column(only_column(condition)), value)


def broadcast(df: DataFrame) -> DataFrame:
    return df.hint("broadcast")


def udf(
    f: Any = None, returnType: DataType | str = "string", *, useArrow: bool | None = None
) -> Any:
    if f is None or isinstance(f, str | DataType):
        return lambda function: UserDefinedFunction(function, returnType if f is None else f)
    return UserDefinedFunction(f, returnType)


def call_function(funcName: str, *cols: object) -> Column:
    return Column(Expr.call(funcName.lower(), column_exprs(cols)))


call_udf = call_function


def convert_timezone(sourceTz: Column | None, targetTz: Column, sourceTs: Column | str) -> Column:
    zones = [targetTz] if sourceTz is None else [sourceTz, targetTz]
    return call("convert_timezone", *zones, Column(column_expr(sourceTs)))


def log(arg1: object, arg2: object = None) -> Column:
    return table_function("ln")(arg1) if arg2 is None else table_function("log")(arg1, arg2)


def make_dt_interval(
    days: object = 0, hours: object = 0, mins: object = 0, secs: object = 0
) -> Column:
    return table_function("make_dt_interval")(days, hours, mins, secs)


def _trimming(name: str) -> Callable[..., Column]:
    return lambda col, trim=None: call_function(name, *([] if trim is None else [trim]), col)


def _sorting(name: str) -> Callable[[object], Column]:
    return lambda col: getattr(Column(column_expr(col)), name)()


trim, ltrim, rtrim = map(_trimming, ("trim", "ltrim", "rtrim"))
asc, asc_nulls_first, asc_nulls_last = map(_sorting, ("asc", "asc_nulls_first", "asc_nulls_last"))
desc, desc_nulls_first, desc_nulls_last = map(
    _sorting, ("desc", "desc_nulls_first", "desc_nulls_last")
)
count_distinct = countDistinct = table_function("count", distinct=True)
sum_distinct = sumDistinct = table_function("sum", distinct=True)
listagg_distinct = table_function("listagg", distinct=True)
string_agg_distinct = table_function("string_agg", distinct=True)
mean, pow = table_function("avg"), table_function("power")
approxCountDistinct = table_function("approx_count_distinct")
bitwiseNOT = table_function("bitwise_not")
shiftLeft, shiftRight = table_function("shiftleft"), table_function("shiftright")
shiftRightUnsigned = table_function("shiftrightunsigned")
toDegrees, toRadians = table_function("degrees"), table_function("radians")

# Up to Spark 3 a star import also brought these classes, and scripts rely on that.
__all__ = [
    "ArrayType",
    "Column",
    "DataFrame",
    "DataType",
    "StringType",
    "StructType",
    "UserDefinedFunction",
]
# As in Spark, it leaves out those that would hide a module or builtin that scripts use.
__all__ += [
    name
    for name in globals()
    if name[0] != "_" and name not in {*_IMPORTED, "chr", "random", "uuid"}
]


def __getattr__(name: str) -> object:
    raise missing(__name__, name)
