"""DataFrame jobs, and Athena's queries."""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
from argparse import Namespace
from pathlib import Path

import duckdb

from bench.measure import BIN, JOBS, Command, print_header, print_row, race, run
from bench.shapes import MIXED, USERS, Shape

TABLES = {"orders": MIXED, "users": USERS}


class DataFrameCase:
    """The tables in one format, and the commands that run a job on them."""

    def __init__(
        self, folder: Path, file_format: str, scale: float, tables: dict[str, Shape] = TABLES
    ) -> None:
        self.format, self.source, self.target = file_format, folder / "in", folder / "out"
        self.home, self.tables = folder / "home", tables
        self._digests: set[object] = set()
        shutil.rmtree(self.source, ignore_errors=True)
        for name, shape in self.tables.items():
            (self.source / name).mkdir(parents=True)
            path = self.source / name / f"data.{file_format}"
            duckdb.sql(f"COPY ({shape.query(int(shape.rows * scale))}) TO '{path}'")

    def commands(
        self, job: str, ours: str = "dataframe_jobs.py", sparks: str = "dataframe_jobs.py"
    ) -> dict[str, Command]:
        self._digests.clear()
        schemas = json.dumps({name: shape.schema for name, shape in self.tables.items()})
        arguments = (job, self.format, self.source, self.target, schemas)
        return {
            "mastic": [BIN / "mastic", "run", JOBS / ours, *arguments, "--home", self.home],
            "duckdb": [sys.executable, JOBS / "duckdb_dataframe_jobs.py", *arguments],
            "spark": [sys.executable, JOBS / sparks, *arguments],
        }

    def reset(self) -> None:
        shutil.rmtree(self.target, ignore_errors=True)

    def check(self, engine: str) -> None:
        rows = duckdb.read_parquet(f"{self.target}/*.parquet")
        kinds = dict(zip(rows.columns, map(str, rows.types), strict=True))
        values = (f'round("{n}", 9)' if kind == "DOUBLE" else f'"{n}"' for n, kind in kinds.items())
        self._digests.add(rows.aggregate(f"count(*), sum(hash({', '.join(values)}))").fetchone())
        if len(self._digests) > 1:
            raise RuntimeError(f"{engine} wrote other rows than the engines before it")


def dataframes(options: Namespace) -> None:
    engines = ["mastic", "duckdb", *(["spark"] if options.spark else [])]
    ratios = ("DuckDB / Mastic", "Spark / Mastic")
    print_header("DataFrame jobs to Parquet (seconds)", "Job", "Input", *engines, *ratios)
    for file_format in ("json", "csv", "parquet"):
        case = DataFrameCase(options.folder, file_format, options.scale)
        for job in ("clean", "join", "dedupe"):
            commands = {name: line for name, line in case.commands(job).items() if name in engines}
            timings = race(commands, options.rounds, case.reset, case.check)
            ours, *peers = (timing.seconds for timing in timings.values())
            print_row(job, file_format, ours, *peers, *(seconds / ours for seconds in peers))


def one_partition(options: Namespace) -> None:
    """Each table has its own catalog, and the partition that is asked for has a file."""
    print_header("A query on one partition (seconds)", "Filter", "Of 100", "Of 100,000", "Ratio")
    homes = {count: options.folder / f"home{count}" for count in (100, 100_000)}
    data = options.folder / "t"
    (data / "day=2000-01-08/shop=7").mkdir(parents=True)
    (data / "day=2000-01-08/shop=7/a.json").write_text('{"units": 3}\n{"units": 4}\n')

    def query(count: int, sql: str) -> Command:
        return [BIN / "mastic", "--home", homes[count], "query", "--format", "csv", sql]

    for count in homes:
        create = "CREATE EXTERNAL TABLE t (units int) PARTITIONED BY (day date, shop int)"
        run(query(count, f"{create} STORED AS JSON LOCATION '{data}'"))
        days = duckdb.sql(f"SELECT DATE '2000-01-01' + i::INT FROM range({count // 10}) t(i)")
        keys = (
            f"PARTITION (day = '{d}', shop = {n})" for (d,) in days.fetchall() for n in range(10)
        )
        statement = f"ALTER TABLE t ADD {' '.join(keys)}"
        subprocess.run(
            query(count, "-"), input=statement, text=True, check=True, capture_output=True
        )
    for label, test in (
        ("=", "day = DATE '2000-01-08' AND shop = 7"),
        ("a range", "day > DATE '2000-01-07' AND day < DATE '2000-01-09' AND shop IN (7, 70)"),
    ):
        commands = {str(n): query(n, f"SELECT sum(units) FROM t WHERE {test}") for n in homes}

        def check(name: str, commands: dict[str, Command] = commands) -> None:
            printed = subprocess.run(commands[name], check=True, capture_output=True, text=True)
            if printed.stdout.split()[-1] != '"7"':
                raise RuntimeError(f"The query gave {printed.stdout}")

        few, many = race(commands, options.rounds * 5, lambda: None, check).values()
        print_row(label, few.seconds, many.seconds, many.seconds / few.seconds)
