"""Parquet into PostgreSQL, beside the least that the server itself needs."""

from __future__ import annotations

import os
import subprocess
import sys
from argparse import Namespace
from contextlib import closing
from pathlib import Path

import duckdb

from bench.files import BOOKMARKED
from bench.measure import BIN, JOBS, Command, print_header, print_row, race
from bench.shapes import NESTED, Shape, Type
from tests.support.servers import PASSWORD, Postgres

JDBC_JAR = Path(os.environ.get("POSTGRESQL_JDBC_JAR", "/usr/share/java/postgresql.jar"))
COLUMN_TYPES = {"long": "bigint", "double": "float8", "string": "text"}


def _column_type(kind: Type) -> str:
    if isinstance(kind, str):
        return COLUMN_TYPES.get(kind, kind)
    return "text[]" if kind == ["string"] else "jsonb"


def _load(server: Postgres, shape: Shape, options: Namespace) -> None:
    source, ready_made = options.folder / "export.parquet", options.folder / "export.copy"
    rows = int(shape.rows * options.scale / 2)
    duckdb.sql(f"COPY ({shape.query(rows)}) TO '{source}'")
    psql = [str(BIN / "psql"), server.uri(), "-XAtq", "-v", "ON_ERROR_STOP=1", "-c"]
    columns = ", ".join(f'"{name}" {_column_type(kind)}' for name, kind in shape.schema.items())
    digests = set()

    def sql(text: str) -> str:
        return subprocess.run([*psql, text], check=True, capture_output=True, text=True).stdout

    def reset() -> None:
        sql(f"DROP TABLE IF EXISTS target; CREATE TABLE target ({columns}); CHECKPOINT")

    def check(engine: str) -> None:
        if engine == "mastic":
            sql(f"\\copy target TO '{ready_made}' (FORMAT binary)")
        # The JSON of Spark leaves out null members, and ours does not.
        row = "jsonb_strip_nulls(to_jsonb(target))::text" if shape is NESTED else "target::text"
        digests.add(sql(f"SELECT count(*), sum(hashtextextended({row}, 0)) FROM target"))
        if len(digests) > 1 or not next(iter(digests)).startswith(f"{rows}|"):
            raise RuntimeError(f"{engine} loaded other rows than the rest")

    url = f"jdbc:postgresql://127.0.0.1:{server.port}/postgres?user=postgres&password={PASSWORD}"
    job = ("--home", options.folder / "home", "--source", source, "--url", url)
    mastic: Command = [BIN / "mastic", "run", JOBS / "mastic_postgres.py", *job]
    new_job = 'exec "$@" --JOB_NAME "load-$(date +%s%N)"'
    pipe = 'job=$1 source=$2; shift 2; "$0" "$job" "$source" | "$@"'
    from_csv = [*psql, "\\copy target FROM pstdin (FORMAT csv)"]
    commands: dict[str, Command] = {
        "mastic": mastic,
        "bookmarked": ["sh", "-c", new_job, "sh", *mastic, *BOOKMARKED],
        "copy": [*psql, f"\\copy target FROM '{ready_made}' (FORMAT binary)"],
        "streams": [*mastic, "--database-streams", str(os.process_cpu_count())],
        "duckdb": [
            "sh",
            "-c",
            pipe,
            sys.executable,
            JOBS / "duckdb_postgres.py",
            source,
            *from_csv,
        ],
    }
    if options.spark and JDBC_JAR.exists():
        commands["spark"] = [sys.executable, JOBS / "spark_postgres.py", source, url, JDBC_JAR]
    seconds = {name: t.seconds for name, t in race(commands, options.rounds, reset, check).items()}
    ours, spark = seconds["mastic"], seconds.get("spark")
    times = (
        *(seconds[name] for name in ("mastic", "bookmarked", "streams", "copy", "duckdb")),
        spark or "",
    )
    ratios = (
        seconds["duckdb"] / ours,
        seconds["duckdb"] / seconds["streams"],
        spark / ours if spark else "",
    )
    print_row(f"{shape.name}, {rows:,} rows", *times, *ratios)


def load(options: Namespace) -> None:
    if options.spark and not JDBC_JAR.exists():
        print(f"\nSpark is left out: set POSTGRESQL_JDBC_JAR, as there is no {JDBC_JAR}.")
    titles = (
        "Input",
        "mastic",
        "With bookmarks",
        "With streams",
        "Ready-made COPY",
        "duckdb",
        "spark",
    )
    ratios = ("DuckDB / Mastic", "DuckDB / streams", "Spark / Mastic")
    print_header("Parquet to PostgreSQL (seconds)", *titles, *ratios)
    settings = [
        "max_wal_size=4GB",
        "shared_buffers=1GB",
        "autovacuum=off",
        "max_prepared_transactions=64",
    ]
    with closing(Postgres(settings, options.folder)) as server:
        for shape in options.shapes:
            _load(server, shape, options)
