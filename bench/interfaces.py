"""The same work through the command line and through the APIs, on tiny and large inputs."""

from __future__ import annotations

import statistics
import sys
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from functools import partial

from bench.catalog import start_mastic
from bench.files import Case
from bench.measure import BIN, print_header, print_row, run
from bench.shapes import MIXED
from tests.support.api import Server
from tests.support.servers import wait_until

QUERY = "SELECT status, count(*) AS orders FROM {} GROUP BY 1 ORDER BY 1"


def _api_job(server: Server, case: Case) -> None:
    arguments = [str(word) for word in case.command("mastic", "parquet")[5:]]
    ended = server.run("job", Arguments=dict(zip(arguments[::2], arguments[1::2], strict=True)))
    if ended["JobRunState"] != "SUCCEEDED":
        raise RuntimeError(ended)


def _api_query(server: Server) -> None:
    started = server.athena.start_query_execution(QueryString=QUERY.format("bench.out"))
    name = {"QueryExecutionId": started["QueryExecutionId"]}

    def state() -> str:
        return server.athena.get_query_execution(**name)["QueryExecution"]["Status"]["State"]

    wait_until(lambda: state() not in ("QUEUED", "RUNNING"), "the query")
    server.athena.get_query_results(**name)


def _median(rounds: int, work: Callable[[], object], reset: Callable[[], object] = list) -> float:
    samples = []
    for _ in range(rounds):
        reset()
        started = time.perf_counter()
        work()
        samples.append(time.perf_counter() - started)
    return statistics.median(samples)


def _measure(server: Server, case: Case, rounds: int) -> dict[str, list[float]]:
    jobs = []
    for name in ("duckdb", "mastic", "api"):
        command = case.command("mastic" if name == "api" else name, "parquet")
        work = partial(_api_job, server, case) if name == "api" else partial(run, command)
        jobs.append(_median(rounds, work, case.remove_output))
        case.check(name, "parquet")
    on_files = QUERY.format(f"'{case.target}/*/*.parquet'")
    queries = (
        partial(run, [sys.executable, "-c", f"import duckdb; print(duckdb.sql({on_files!r}))"]),
        partial(run, [BIN / "mastic", "--home", case.home, "query", QUERY.format("bench.out")]),
        partial(_api_query, server),
    )
    return {"The main job": jobs, "A query": [_median(rounds, query) for query in queries]}


def interfaces(options: Namespace) -> None:
    titles = ("Work", "Rows", "duckdb", "Command", "API", "DuckDB / Mastic")
    print_header("Interfaces (seconds)", *titles)
    for rows in (3, int(MIXED.rows * options.scale)):
        case = Case(options.folder, MIXED, rows)
        case.reset()
        with closing(start_mastic(options, case.home.name)) as server:
            command = {"Name": "glueetl", "ScriptLocation": str(case.command("mastic", "")[2])}
            server.glue.create_job(Name="job", Role="unused", Command=command)
            for work, (peer, *ours) in _measure(server, case, options.rounds).items():
                print_row(work, f"{rows:,}", peer, *ours, peer / max(ours))
