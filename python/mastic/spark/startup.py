"""Sets up the Spark that a script will start."""

from __future__ import annotations

import atexit
import os
import shlex
import sys
import tempfile
from importlib import import_module
from importlib.util import find_spec

from mastic import _native
from mastic.errors import MasticError, UnsupportedError
from mastic.runtime import files_of

INSTALL = "micromamba install --channel conda-forge pyspark=4.1 openjdk=17"


def prepare(run: _native.Run) -> None:
    """Call it before our own `pyspark` is on the path."""
    if find_spec("pyspark") is None:
        raise MasticError(f"--engine spark needs Spark. Run: {INSTALL} --prefix {sys.prefix}")
    version = import_module("pyspark").__version__
    if not version.startswith("4.1."):
        raise UnsupportedError(f"Spark {version} is not supported. Run: {INSTALL}")
    if os.path.isdir(java := os.path.join(sys.prefix, "lib", "jvm")):
        os.environ.setdefault("JAVA_HOME", java)
    settings = _usual_settings(run) | run.spark_settings
    if "spark.pyspark.python" in settings:
        os.environ["PYSPARK_PYTHON"] = settings["spark.pyspark.python"]
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    os.environ["PYSPARK_DRIVER_PYTHON"] = sys.executable
    words = ["--properties-file", _properties_file(settings), "--load-spark-defaults"]
    os.environ["PYSPARK_SUBMIT_ARGS"] = shlex.join([*words, "pyspark-shell"])
    import_module("mastic.spark.patches").apply(run)


def _usual_settings(run: _native.Run) -> dict[str, str]:
    settings = {
        "spark.app.name": run.argument("--JOB_NAME") or os.path.basename(run.argv[0]) or "mastic",
        # As on the native engine.
        "spark.sql.ansi.enabled": "false",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.warehouse.dir": os.path.join(run.warehouse, "spark"),
        "spark.ui.showConsoleProgress": str(sys.stderr.isatty()).lower(),
        "spark.master": run.master,
        "spark.jars": ",".join(files_of(run, "--extra-jars")),
    }
    if endpoint := os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL"):
        settings["spark.hadoop.fs.s3a.endpoint"] = endpoint
        settings["spark.hadoop.fs.s3a.path.style.access"] = "true"
    return {key: value for key, value in settings.items() if value}


def _properties_file(settings: dict[str, str]) -> str:
    """On a command line, other users of the machine could read the settings."""
    escapes = str.maketrans({mark: f"\\u{ord(mark):04x}" for mark in "\\\n\r\t =:#!"})
    descriptor, path = tempfile.mkstemp(prefix="mastic-", suffix=".conf")
    atexit.register(os.remove, path)
    with open(descriptor, "w", encoding="utf-8") as file:
        for key, value in settings.items():
            print(key.translate(escapes), value.translate(escapes), file=file)
    return path
