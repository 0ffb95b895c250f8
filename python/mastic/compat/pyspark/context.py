"""The SparkContext. There is no Spark behind it."""

from __future__ import annotations

from mastic.runtime import add_modules, current_run
from mastic.unsupported import NamesWhatIsMissing
from pyspark.conf import RuntimeConfig, SparkConf, current_spark

__all__ = ["SparkConf", "SparkContext"]


class HadoopConfiguration(NamesWhatIsMissing):
    def set(self, key: str, value: object) -> None:
        RuntimeConfig().set(f"spark.hadoop.{key}", value)

    setInt = setLong = setBoolean = set

    def unset(self, key: str) -> None:
        RuntimeConfig().unset(f"spark.hadoop.{key}")

    def get(self, key: str, default: str | None = None) -> object:
        return RuntimeConfig().get(f"spark.hadoop.{key}", default)


class JavaSparkContext(NamesWhatIsMissing):
    def hadoopConfiguration(self) -> HadoopConfiguration:
        return HadoopConfiguration()


class Broadcast(NamesWhatIsMissing):
    """UDFs run in the script's own process, so a value has nowhere to be sent."""

    def __init__(self, value: object) -> None:
        self.value = value

    def unpersist(self, blocking: bool = False) -> None:
        """There are no copies to drop."""

    destroy = unpersist


class SparkContext(NamesWhatIsMissing):
    version = "4.1.1"
    _jsc = JavaSparkContext()

    def __init__(
        self,
        master: str | None = None,
        appName: str | None = None,
        *args: object,
        conf: SparkConf | None = None,
        **kwargs: object,
    ) -> None:
        if appName:
            RuntimeConfig().set("spark.app.name", appName)
        for key, value in conf.getAll() if conf else ():
            RuntimeConfig().set(key, value)

    @classmethod
    def getOrCreate(cls, conf: SparkConf | None = None) -> SparkContext:
        return cls(conf=conf)

    @property
    def defaultParallelism(self) -> int:
        return current_run().threads

    @property
    def appName(self) -> str:
        return current_spark().get("spark.app.name") or "mastic"

    @property
    def applicationId(self) -> str:
        return current_run().id

    def getConf(self) -> SparkConf:
        return SparkConf().setAll(current_spark().all_set().items())

    def broadcast(self, value: object) -> Broadcast:
        return Broadcast(value)

    def addPyFile(self, path: str) -> None:
        add_modules(path)

    def setLogLevel(self, logLevel: str) -> None:
        """There is no JVM log to adjust."""

    def setCheckpointDir(self, dirName: str) -> None:
        """A checkpoint is a cache, which has its own place."""

    def setJobDescription(self, value: str) -> None:
        """There is no Spark UI to show it."""

    def stop(self) -> None:
        """There is no cluster to release."""
