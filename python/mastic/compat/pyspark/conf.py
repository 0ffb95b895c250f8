"""Spark's settings, before a session starts and while it runs."""

from __future__ import annotations

from mastic import _native
from mastic.errors import NotFoundError
from mastic.runtime import current_run
from mastic.unsupported import NamesWhatIsMissing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_NO_DEFAULT = object()


def current_spark() -> _native.Spark:
    return _native.Spark(current_run())


def setting_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


class SparkConf(NamesWhatIsMissing):
    def __init__(self, loadDefaults: bool = True) -> None:
        self._values: dict[str, str] = {}

    def set(self, key: str, value: object) -> SparkConf:
        self._values[key] = setting_text(value)
        return self

    def setIfMissing(self, key: str, value: object) -> SparkConf:
        return self if self.contains(key) else self.set(key, value)

    def setAll(self, pairs: Iterable[tuple[str, object]]) -> SparkConf:
        for key, value in pairs:
            self.set(key, value)
        return self

    def setAppName(self, value: str) -> SparkConf:
        return self.set("spark.app.name", value)

    def setMaster(self, value: str) -> SparkConf:
        return self.set("spark.master", value)

    def get(self, key: str, defaultValue: str | None = None) -> str | None:
        return self._values.get(key, defaultValue)

    def getAll(self) -> list[tuple[str, str]]:
        return list(self._values.items())

    def contains(self, key: str) -> bool:
        return key in self._values

    def toDebugString(self) -> str:
        return "\n".join(f"{key}={value}" for key, value in sorted(self.getAll()))


class RuntimeConfig(NamesWhatIsMissing):
    """`spark.conf`."""

    def set(self, key: str, value: object) -> None:
        current_spark().set(key, setting_text(value))

    def unset(self, key: str) -> None:
        current_spark().set(key, None)

    def get(self, key: str, default: object = _NO_DEFAULT) -> object:
        if default is not _NO_DEFAULT:
            return self.getAll.get(key, default)
        value = current_spark().get(key)
        if value is None:
            raise NotFoundError(f"[SQL_CONF_NOT_FOUND] The setting {key} is not set")
        return value

    @property
    def getAll(self) -> dict[str, str]:
        return current_spark().all_set()

    def isModifiable(self, key: str) -> bool:
        return key.startswith("spark.sql.")
