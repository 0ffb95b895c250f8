"""The main job on an S3 server whose every answer is 30 ms late."""

from __future__ import annotations

import os
import subprocess
import sys
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from unittest import mock

import boto3

from bench.files import Case
from bench.measure import JOBS, print_header, print_row, race
from bench.shapes import MIXED
from tests.support.servers import PASSWORD, S3Server, free_port

# Rows, and how many of them a file has.
LAYOUTS = {"1 file": (2_000_000, 2_000_000), "2,000 files": (400_000, 200)}


def _race(options: Namespace, client: object, bucket: str, rows: int, each: int) -> list[float]:
    case = Case(options.folder, MIXED, rows)
    client.create_bucket(Bucket=bucket)
    lines = case.source.read_bytes().splitlines(keepends=True)
    with ThreadPoolExecutor(4) as pool:
        for start in range(0, rows, each):
            body = b"".join(lines[start : start + each])
            pool.submit(client.put_object, Bucket=bucket, Key=f"in.json/{start}.json", Body=body)

    def written() -> list[str]:
        return [
            item["Key"]
            for item in client.list_objects_v2(Bucket=bucket, Prefix="out/").get("Contents", [])
        ]

    def reset() -> None:
        case.reset()
        for key in written():
            client.delete_object(Bucket=bucket, Key=key)

    def check(engine: str) -> None:
        case.remove_output()
        for key in written():
            (path := case.target.parent / key).parent.mkdir(parents=True, exist_ok=True)
            client.download_file(bucket, key, path)
        case.check(engine, "parquet")

    command = partial(
        case.command,
        file_format="parquet",
        places=(f"s3://{bucket}/in.json/", f"s3://{bucket}/out"),
    )
    commands = {engine: command(engine) for engine in ("mastic", "duckdb", "polars")}
    return [timing.seconds for timing in race(commands, options.rounds, reset, check).values()]


def far_s3(options: Namespace) -> None:
    titles = ("Input", "mastic", "duckdb", "polars", "Faster peer / Mastic")
    print_header("JSON to partitioned Parquet, 30 ms from S3 (seconds)", *titles)
    port = free_port()
    with closing(S3Server(options.folder)) as server:
        near = server.environment()["AWS_ENDPOINT_URL"]
        client = boto3.client(
            "s3", "us-east-1", None, True, None, near, server.ACCESS_KEY, PASSWORD
        )
        relay = subprocess.Popen([sys.executable, JOBS / "delay.py", str(port), str(server.port)])
        try:
            with mock.patch.dict(os.environ, server.environment(port)):
                for number, (name, (rows, each)) in enumerate(LAYOUTS.items()):
                    ours, *peers = _race(
                        options, client, f"bench{number}", int(rows * options.scale), each
                    )
                    print_row(name, ours, *peers, min(peers) / ours)
        finally:
            relay.kill()
