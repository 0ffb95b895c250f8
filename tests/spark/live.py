"""Starts real Spark, from the environment that `make bench` installs."""

import os
import sys
import tempfile
import time


def start_spark():
    os.environ.update(
        JAVA_HOME=f"{sys.prefix}/lib/jvm",
        SPARK_LOCAL_IP="127.0.0.1",
        PYSPARK_PYTHON=sys.executable,
        TZ="UTC",
    )
    time.tzset()
    from pyspark.sql import SparkSession

    settings = {
        "spark.sql.ansi.enabled": "false",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": "1",
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.warehouse.dir": tempfile.mkdtemp(),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "OFF",
    }
    import logging

    logging.disable()
    return SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
