"""Where Spark's exception classes stood before pyspark.errors."""

from pyspark.errors import *  # noqa: F403
