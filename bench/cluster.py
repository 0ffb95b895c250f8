"""JSON to partitioned Parquet on a standalone Spark cluster: our tasks beside Spark's own."""

from __future__ import annotations

import json
import os
import shutil
import statistics
import subprocess
import sys
from argparse import Namespace
from contextlib import closing

from bench.files import Case
from bench.measure import BIN, JOBS, print_header, print_row
from tests.support.cluster import Cluster

SETTINGS = {"spark.executor.cores": 1, "spark.executor.memory": "3g", "spark.ui.enabled": "false"}


def run_in_turn(engine: str, master: str, cases: list[Case]) -> list[float]:
    """The seconds of each case, in one application."""
    runs = []
    for number, case in enumerate(cases):
        target = case.target if number == len(cases) - 1 else f"{case.target}{number}"
        arguments = case.command(engine, "parquet")[3 if engine == "mastic" else 2 :]
        runs.append([str(target if word == case.target else word) for word in arguments])
    plan = [JOBS / "repeated.py", json.dumps([str(JOBS / f"{engine}_files.py"), *runs])]
    conf = " --conf ".join(f"{key}={value}" for key, value in SETTINGS.items())
    if engine == "mastic":
        on_spark = ["--engine", "spark", "--master", master, "--conf", conf]
        command = [BIN / "mastic", "--home", cases[0].home, "run", *plan, *on_spark]
    else:
        command = [sys.executable, *plan]
    environment = os.environ | {
        "MASTER": master,
        "PYSPARK_SUBMIT_ARGS": f"--conf {conf} pyspark-shell",
    }
    if engine == "mastic":
        del environment["PYSPARK_PYTHON"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise RuntimeError(result.stderr[-3000:])
    return json.loads(result.stdout)


def cluster(options: Namespace) -> None:
    titles = ("Start", "Three rows", "Mastic on Spark", "Spark", "Spark / Mastic", "Native")
    print_header("JSON to partitioned Parquet on a cluster (seconds)", "Input", *titles)
    with closing(Cluster(cores_each=1)) as running:
        for shape in options.shapes:
            cases = []
            for name, rows in {"warm": 200_000, "tiny": 3, "whole": shape.rows}.items():
                (folder := options.folder / name).mkdir(exist_ok=True)
                cases.append(Case(folder, shape, max(3, int(rows * options.scale))))
            warm, tiny, whole = cases
            seconds = {}
            for engine in ("mastic", "spark"):
                for written in options.folder.glob("*/out*"):
                    shutil.rmtree(written)
                warm.reset()
                seconds[engine] = run_in_turn(engine, running.url, [warm, tiny, *[whole] * 3])
                whole.check(engine, "parquet")
            ours, peer = (statistics.median(seconds[engine][2:]) for engine in seconds)
            native = whole.race(["mastic"], "parquet", 3)["mastic"].seconds
            start, fixed = seconds["mastic"][:2]
            size = f"{shape.name}, {whole.megabytes} MB"
            print_row(size, start, fixed, ours, peer, peer / ours, native)
