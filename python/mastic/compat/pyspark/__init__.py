"""The names and arguments of PySpark, on Mastic's engine."""

from pyspark.conf import SparkConf
from pyspark.context import SparkContext
from pyspark.sql import Row, SQLContext
from pyspark.storagelevel import StorageLevel

__all__ = ["Row", "SQLContext", "SparkConf", "SparkContext", "StorageLevel"]
__version__ = SparkContext.version
