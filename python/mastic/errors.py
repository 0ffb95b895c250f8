"""The exceptions that the engine raises."""


class MasticError(Exception):
    """Says what went wrong, where, and what to do."""

    @property
    def desc(self) -> str:
        return str(self)

    def getCondition(self) -> str | None:
        """Spark's name for the fault, where it has one."""
        words = (word for word in str(self).split() if word[0] == "[" and word[-1] == "]")
        return next((word[1:-1] for word in words if word.isupper()), None)

    getErrorClass = getCondition


class AnalysisException(MasticError):
    """A query's names or types do not fit."""


class ParseException(AnalysisException):
    """SQL cannot be parsed."""


class PythonException(MasticError):
    """A UDF raised."""


class UnsupportedError(MasticError):
    """The script needs something that Mastic does not have."""


class NotFoundError(MasticError):
    """A table, connection, run or argument does not exist."""


class ConflictError(MasticError):
    """Going on could repeat or lose rows."""


class OutcomeUnknownError(MasticError):
    """A write was interrupted while it was being published."""


class Stopped(KeyboardInterrupt):
    """A signal stopped the run. A script's `except Exception` does not catch it."""
