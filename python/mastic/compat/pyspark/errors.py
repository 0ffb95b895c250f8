"""Spark's exception classes."""

from mastic.errors import AnalysisException, ParseException, PythonException
from mastic.errors import MasticError as PySparkException
from mastic.errors import UnsupportedError as UnsupportedOperationException

__all__ = [
    "AnalysisException",
    "IllegalArgumentException",
    "ParseException",
    "PySparkAttributeError",
    "PySparkException",
    "PySparkKeyError",
    "PySparkNotImplementedError",
    "PySparkRuntimeError",
    "PySparkTypeError",
    "PySparkValueError",
    "PythonException",
    "QueryExecutionException",
    "SparkRuntimeException",
    "TempTableAlreadyExistsException",
    "UnsupportedOperationException",
]

# The engine has one class for all that goes wrong with the rows themselves.
IllegalArgumentException = QueryExecutionException = PySparkException
SparkRuntimeException = PySparkRuntimeError = PySparkException
TempTableAlreadyExistsException = AnalysisException
PySparkNotImplementedError = UnsupportedOperationException
PySparkAttributeError = AttributeError
PySparkKeyError = KeyError
PySparkTypeError = TypeError
PySparkValueError = ValueError
