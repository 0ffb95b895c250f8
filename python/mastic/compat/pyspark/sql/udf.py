"""The user's own functions. They run in the script's process, a row at a time."""

from __future__ import annotations

from mastic._native import Expr
from mastic.unsupported import NamesWhatIsMissing
from pyspark.conf import current_spark
from pyspark.sql.column import Column, column_expr
from pyspark.sql.types import DataType, as_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class UserDefinedFunction:
    def __init__(
        self,
        func: Callable[..., object],
        returnType: DataType | str = "string",
        name: str | None = None,
    ) -> None:
        if not callable(func):
            raise TypeError(f"A UDF must be callable, which a {type(func).__name__} is not")
        self.func = func
        self.returnType = as_type(returnType)
        self.__name__ = name or str(getattr(func, "__name__", type(func).__name__))
        self.__doc__ = func.__doc__
        self._call = Expr.udf(self.__name__, func, self.returnType._tuple())

    def __call__(self, *args: object, **kwargs: object) -> Column:
        arguments = [column_expr(column) for column in (*args, *kwargs.values())]
        if not kwargs:
            return Column(self._call.with_arguments(arguments))

        def by_name(*values: object) -> object:
            return self.func(
                *values[: len(args)], **dict(zip(kwargs, values[len(args) :], strict=True))
            )

        prefixes = [""] * len(args) + [f"{name} => " for name in kwargs]
        label = ", ".join(f"{prefix}{{{place}}}" for place, prefix in enumerate(prefixes))
        call = Expr.udf(self.__name__, by_name, self.returnType._tuple())
        return Column(call.with_arguments(arguments, label))

    def asNondeterministic(self) -> UserDefinedFunction:
        """No UDF is ever moved, or assumed to give the same result twice."""
        return self


class UDFRegistration(NamesWhatIsMissing):
    def register(
        self, name: str, f: Callable[..., object], returnType: DataType | str | None = None
    ) -> UserDefinedFunction:
        if isinstance(f, UserDefinedFunction):
            returnType, f = f.returnType, f.func
        function = UserDefinedFunction(f, "string" if returnType is None else returnType, name)
        current_spark().add_function(name, function._call)
        return function
