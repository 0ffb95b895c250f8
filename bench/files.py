"""A read, ApplyMapping, and a partitioned write with a catalog update."""

from __future__ import annotations

import json
import math
import shutil
import sys
from argparse import Namespace
from pathlib import Path

import duckdb

from bench.measure import BIN, JOBS, Command, Timing, print_header, print_row, race, run
from bench.shapes import MIXED, NESTED, PARTITION_KEY, Shape, sql_type

BOOKMARKED = ("--job-bookmark-option", "job-bookmark-enable")


class Case:
    """One input, and the commands that partition it."""

    def __init__(self, folder: Path, shape: Shape, rows: int, source: str = "json") -> None:
        self.shape = shape
        self.source, self.target, self.home = folder / "in", folder / "out", folder / "home"
        shutil.rmtree(self.source, ignore_errors=True)
        self.source.mkdir()
        self.source /= f"data.{source}"
        duckdb.sql(f"CREATE TABLE given AS {shape.query(rows)}")
        if source == "json":
            shape.write_json(self.source, "FROM given")
        else:
            duckdb.sql(f"COPY given TO '{self.source}'")
        self.megabytes = round(self.source.stat().st_size / 1e6)
        self._expected = self._digest("given")
        duckdb.sql("DROP TABLE given")
        self.output_bytes: dict[str, int] = {}

    def command(self, engine: str, file_format: str, places: tuple[str, ...] = ()) -> Command:
        """`places` are another source and target."""
        source, target = places or (self.source, self.target)
        schema = json.dumps(self.shape.schema)
        if engine == "mastic":
            job = ("--home", self.home, "--schema", schema, "--format", file_format)
            paths = ("--source", source, "--target", target)
            return [BIN / "mastic", "run", JOBS / "mastic_files.py", *job, *paths]
        script = JOBS / f"{engine}_files.py"
        return [sys.executable, script, source, target, file_format, schema]

    def remove_output(self) -> None:
        shutil.rmtree(self.target, ignore_errors=True)

    def reset(self) -> None:
        self.remove_output()
        shutil.rmtree(self.home, ignore_errors=True)
        run([BIN / "mastic", "--home", self.home, "database", "create", "bench"])

    def check(self, engine: str, file_format: str) -> None:
        files = [path for path in self.target.glob("*/[!._]*") if path.is_file()]
        self.output_bytes[engine] = sum(path.stat().st_size for path in files)
        options = f"{[str(path) for path in files]}, hive_types={{'{PARTITION_KEY}': 'VARCHAR'}}"
        if file_format == "json":
            types = {n: sql_type(t) for n, t in self.shape.schema.items() if n != PARTITION_KEY}
            options += f", columns={types}, format='newline_delimited'"
        if self._digest(f"read_{file_format}({options})") != self._expected:
            raise RuntimeError(f"{engine} wrote other rows than it was given")

    def race(self, engines: list[str], file_format: str, rounds: int) -> dict[str, Timing]:
        self.output_bytes.clear()
        commands = {engine: self.command(engine, file_format) for engine in engines}
        return race(commands, rounds, self.reset, lambda engine: self.check(engine, file_format))

    def _digest(self, relation: str) -> object:
        row = ", ".join(f'"{name}"' for name in self.shape.schema)
        return duckdb.sql(f"SELECT count(*), sum(hash({row})) FROM {relation}").fetchone()


def partitioned(options: Namespace) -> None:
    engines = ["mastic", "duckdb", "polars", *(["spark"] if options.spark else [])]
    titles = ("Input", "Output", *engines, "Faster peer / Mastic", "Spark / Mastic", "File size")
    print_header("To partitioned files (seconds)", *titles, "Peak MB")
    inputs = [(shape, "json") for shape in options.shapes]
    inputs += [(shape, "csv") for shape in options.shapes if shape is not NESTED]
    inputs += [(shape, "parquet") for shape in options.shapes]
    for shape, source in inputs:
        case = Case(options.folder, shape, int(shape.rows * options.scale), source)
        for file_format in ("json", "parquet") if source == "json" else ("parquet",):
            timings = case.race(engines, file_format, options.rounds)
            ours = timings["mastic"]
            peer = min("duckdb", "polars", key=lambda engine: timings[engine].seconds)
            smallest = min(
                case.output_bytes.get(engine, math.inf) for engine in ("duckdb", "polars")
            )
            print_row(
                f"{shape.name} {source}, {case.megabytes} MB",
                file_format,
                *(timing.seconds for timing in timings.values()),
                timings[peer].seconds / ours.seconds,
                timings["spark"].seconds / ours.seconds if options.spark else "",
                case.output_bytes["mastic"] / smallest,
                round(ours.peak_megabytes),
            )


def memory(options: Namespace) -> None:
    print_header("Memory at 30 partitions", "Input", "Output", "Seconds", "Peak MB")
    for factor in (1, 10):
        case = Case(options.folder, MIXED, int(MIXED.rows * options.scale * factor / 2))
        for file_format in ("json", "parquet"):
            timing = case.race(["mastic"], file_format, 1)["mastic"]
            name = f"mixed, {case.megabytes} MB"
            print_row(name, file_format, timing.seconds, round(timing.peak_megabytes))
