"""Errors that name the parts of Glue's and Spark's APIs that Mastic does not have."""

from __future__ import annotations

from mastic.errors import UnsupportedError


class MissingAttributeError(UnsupportedError, AttributeError):
    """Also an AttributeError, so that `hasattr` and `import *` work."""


class MissingModuleError(UnsupportedError, ModuleNotFoundError):
    """Also an ImportError, so that a script's own fallback works."""


def _message(name: str) -> str:
    is_glues = name.startswith(("awsglue", "gs_", "Dynamic", "DataSink", "DataSource"))
    way_out = "" if is_glues else " For all of PySpark, run with --engine spark."
    return (
        f"{name} is not supported. docs/script-api.md and docs/dataframes.md list what is.{way_out}"
    )


def missing(owner: str, name: str) -> MissingAttributeError:
    return MissingAttributeError(_message(f"{owner}.{name}"))


class MissingModuleFinder:
    """Stands last on `sys.meta_path`, where it sees only the imports that would fail."""

    @staticmethod
    def find_spec(name: str, path: object, target: object = None) -> None:
        if name.startswith(("awsglue", "pyspark.", "py4j.", "gs_")):
            raise MissingModuleError(_message(name))


class NamesWhatIsMissing:
    """A base for classes that have only part of their namesake's methods."""

    def __getattr__(self, name: str) -> object:
        raise missing(type(self).__name__, name)
