"""Each file format, read into Parquet and written from it."""

from __future__ import annotations

import json
import shutil
import sys
from argparse import Namespace
from pathlib import Path

import duckdb

from bench.measure import BIN, JOBS, Command, print_header, print_row, race, run
from bench.shapes import MIXED, sql_type

# Who else has the format. PySpark lacks its module for Avro.
PEERS = {
    "json": ("polars", "spark"),
    "csv": ("polars", "spark"),
    "parquet": ("polars", "spark"),
    "orc": ("spark",),
    "avro": ("polars",),
    "xml": ("spark",),
}


class Conversions:
    def __init__(self, folder: Path, rows: int) -> None:
        self.folder, self.target = folder, folder / "out"
        self.original = folder / "original"
        self.original.mkdir()
        duckdb.sql(f"COPY ({MIXED.query(rows)}) TO '{self.original}/data.parquet'")
        self._expected = self._digest(self.original)

    def command(self, engine: str, source: Path, old: str, target: Path, new: str) -> Command:
        job = (JOBS / "convert.py", engine, source, old, target, new, json.dumps(MIXED.schema))
        if engine == "mastic":
            return [BIN / "mastic", "run", *job, "--home", self.folder / "home"]
        return [sys.executable, *job]

    def reset(self) -> None:
        shutil.rmtree(self.target, ignore_errors=True)

    def check(self, engine: str, file_format: str) -> None:
        """DuckDB cannot read them all, so Mastic turns each into Parquet first."""
        copy = self.folder / "copy"
        run(self.command("mastic", self.target, file_format, copy, "parquet"))
        if self._digest(copy) != self._expected:
            raise RuntimeError(f"{engine} wrote other rows than it was given")
        shutil.rmtree(copy)

    def _digest(self, folder: Path) -> object:
        row = ", ".join(f'"{name}"::{sql_type(kind)}' for name, kind in MIXED.schema.items())
        return duckdb.sql(f"SELECT count(*), sum(hash({row})) FROM '{folder}/*.parquet'").fetchone()


def conversions(options: Namespace) -> None:
    engines = ("mastic", "polars", "spark")
    print_header("Formats (seconds)", "From", "To", *engines, "Polars / Mastic", "Spark / Mastic")
    case = Conversions(options.folder, int(MIXED.rows * options.scale))
    for name, peers in PEERS.items():
        source = options.folder / name
        run(case.command("mastic", case.original, "parquet", source, name))
        ways = {(name, "parquet"): source, ("parquet", name): case.original}
        for (old, new), folder in ways.items():
            commands = {
                engine: case.command(engine, folder, old, case.target, new)
                for engine in ("mastic", *peers)
                if engine != "spark" or options.spark
            }
            timings = race(commands, options.rounds, case.reset, lambda e, f=new: case.check(e, f))
            seconds = [timings[e].seconds if e in timings else "" for e in engines]
            print_row(
                old, new, *seconds, *(s and s / timings["mastic"].seconds for s in seconds[1:])
            )
        shutil.rmtree(source)
