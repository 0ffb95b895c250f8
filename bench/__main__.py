"""Runs the benchmarks, and prints their tables as Markdown. docs/performance.md has the method."""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from pathlib import Path

from bench import (
    awkward,
    bookmarks,
    catalog,
    cluster,
    console,
    crawls,
    far_s3,
    files,
    formats,
    interfaces,
    postgres,
    queries,
    transforms,
)
from bench.shapes import SHAPES

BENCHMARKS = {
    "files": files.partitioned,
    "awkward": awkward.awkward,
    "far-s3": far_s3.far_s3,
    "formats": formats.conversions,
    "postgres": postgres.load,
    "dataframes": queries.dataframes,
    "transforms": transforms.transforms,
    "one-partition": queries.one_partition,
    "interfaces": interfaces.interfaces,
    "memory": files.memory,
    "first-run": bookmarks.first_run,
    "many-files": bookmarks.many_files,
    "partitions": catalog.partitions,
    "filtered": catalog.filtered,
    "crawl": crawls.crawl,
    "console": console.console,
    "cluster": cluster.cluster,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("names", nargs="*", choices=list(BENCHMARKS), help="default: all")
    parser.add_argument("--shape", action="append", choices=[shape.name for shape in SHAPES])
    parser.add_argument("--input", action="append", choices=list(awkward.INPUTS))
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the rows")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--no-spark", dest="spark", action="store_false")
    parser.add_argument("--in", dest="parent", default="/dev/shm", help="where the files go")
    options = parser.parse_args()
    options.shapes = [s for s in SHAPES if options.shape is None or s.name in options.shape]
    os.environ.update(JAVA_HOME=f"{sys.prefix}/lib/jvm", SPARK_LOCAL_IP="127.0.0.1")
    os.environ.update(PYSPARK_PYTHON=sys.executable)
    for name in options.names or BENCHMARKS:
        with tempfile.TemporaryDirectory(prefix="mastic-bench-", dir=options.parent) as folder:
            options.folder = Path(folder)
            options.folder.chmod(0o755)
            BENCHMARKS[name](options)


main()
