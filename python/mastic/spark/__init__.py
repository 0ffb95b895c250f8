"""Joins Mastic to the real PySpark, for `--engine spark`. docs/spark.md describes it.

The type checker knows only our own `pyspark`, so Spark's objects are `Any` here.
"""
