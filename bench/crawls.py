"""A crawl of many small files, beside DuckDB's union of their schemas."""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
from argparse import Namespace
from pathlib import Path

import polars as pl

from bench.measure import BIN, JOBS, Timing, print_header, print_row, race, run

WRITERS = {"json": "write_ndjson", "csv": "write_csv", "parquet": "write_parquet"}


def write_files(folder: Path, file_format: str, count: int) -> None:
    """Each has 100 rows. One in seven has a further column, of five that there are."""
    for number in range(count):
        ids = pl.int_range(number * 100, number * 100 + 100, eager=True)
        rows = pl.DataFrame({"id": ids}).with_columns(
            price=pl.col("id") / 8 + 0.01,
            active=pl.col("id") % 3 == 0,
            **{f"text_{n}": pl.format("word {}", pl.col("id").hash(n) % 99_999) for n in range(6)},
            **({f"extra_{number % 5}": pl.col("id")} if number % 7 == 0 else {}),
        )
        path = folder / f"day={number // 100}" / f"part-{number}.{file_format}"
        path.parent.mkdir(parents=True, exist_ok=True)
        getattr(rows, WRITERS[file_format])(path)


def crawl_format(options: Namespace, file_format: str) -> None:
    data, home, found = (options.folder / name for name in ("t", "home", "found.json"))
    write_files(data, file_format, int(10_000 * options.scale))
    mastic = [BIN / "mastic", "--home", home]
    commands = {
        "duckdb": [sys.executable, JOBS / "duckdb_schema.py", file_format, data, found],
        "mastic": [*mastic, "crawl", data, "--database", "db"],
    }

    def check(engine: str) -> None:
        if engine != "mastic":
            return
        shown = subprocess.check_output([*mastic, "tables", "db.t"], text=True).splitlines()[2:]
        ours = dict(line.split()[:2] for line in shown)
        alike = {"int": "bigint", "string": "varchar"}
        if {name: alike.get(kind, kind) for name, kind in ours.items()} != json.loads(
            found.read_text()
        ):
            raise RuntimeError(f"The schemas differ: {ours} and {found.read_text()}")

    timings = race(commands, options.rounds, lambda: shutil.rmtree(home, ignore_errors=True), check)
    run(commands["mastic"], again := Timing())
    ours, peer = timings["mastic"].seconds, timings["duckdb"].seconds
    print_row(file_format, ours, peer, peer / ours, again.seconds)
    shutil.rmtree(data)


def crawl(options: Namespace) -> None:
    title = f"A crawl of {int(10_000 * options.scale):,} files (seconds)"
    print_header(title, "Format", "mastic", "duckdb", "DuckDB / Mastic", "Crawling again")
    for file_format in WRITERS:
        crawl_format(options, file_format)
