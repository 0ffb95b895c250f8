"""The Glue API on the wire, beside moto."""

from __future__ import annotations

import json
import re
import statistics
import subprocess
import time
from argparse import Namespace
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from itertools import batched, product
from os import environ
from types import SimpleNamespace
from typing import Any

from bench.measure import BIN, print_header, print_row
from tests.support.api import Moto, Server, connect, signed_headers

TABLE = {"DatabaseName": "db", "TableName": "t"}
PARQUET = "org.apache.hadoop.hive.ql.io.parquet."
DESCRIPTOR = {
    "Columns": [{"Name": f"column_{number}", "Type": "bigint"} for number in range(10)],
    "InputFormat": PARQUET + "MapredParquetInputFormat",
    "OutputFormat": PARQUET + "MapredParquetOutputFormat",
    "SerdeInfo": {"SerializationLibrary": PARQUET + "serde.ParquetHiveSerDe"},
}


class Wire:
    """Sends signed requests, and counts only the time from sending to the reply's last byte."""

    def __init__(self, url: str) -> None:
        self.url, self.connection, self.seconds = url, connect(url), 0.0

    def call(self, operation: str, request: dict[str, Any]) -> bytes:
        body = json.dumps(request).encode()
        headers = signed_headers(self.url, operation, body)
        started = time.perf_counter()
        self.connection.request("POST", "/", body, headers)
        response = self.connection.getresponse()
        reply = response.read()
        self.seconds += time.perf_counter() - started
        if response.status != 200:
            raise RuntimeError(reply)
        return reply

    def timed[T](self, work: Callable[[], T]) -> tuple[float, T]:
        self.connection.close()
        self.seconds = 0
        result = work()
        return self.seconds, result

    def register(self, keys: dict[str, str], partitions: Iterable[tuple[str, ...]]) -> None:
        self.call("CreateDatabase", {"DatabaseInput": {"Name": "db"}})
        columns = [{"Name": name, "Type": kind} for name, kind in keys.items()]
        table = {"Name": "t", "StorageDescriptor": DESCRIPTOR, "PartitionKeys": columns}
        self.call("CreateTable", {"DatabaseName": "db", "TableInput": table})
        for batch in batched(partitions, 100, strict=False):
            inputs = [
                {
                    "Values": v,
                    "StorageDescriptor": DESCRIPTOR | {"Location": f"s3://b/{'/'.join(v)}"},
                }
                for v in batch
            ]
            self.call("BatchCreatePartition", TABLE | {"PartitionInputList": inputs})

    def pages(self, **request: str) -> list[bytes]:
        pages = [self.call("GetPartitions", TABLE | request)]
        while token := re.search(rb'"NextToken": ?"(\w+)"', pages[-1][-4096:]):
            next_page = TABLE | request | {"NextToken": token[1].decode()}
            pages.append(self.call("GetPartitions", next_page))
        return pages


def values_in(pages: list[bytes]) -> list[tuple[str, ...]]:
    found = [partition for page in pages for partition in json.loads(page)["Partitions"]]
    if any(p["StorageDescriptor"]["Columns"] != DESCRIPTOR["Columns"] for p in found):
        raise RuntimeError("A partition came back with other columns")
    return sorted(tuple(partition["Values"]) for partition in found)


def start_mastic(options: Namespace, home: str) -> Server:
    def start(*arguments: object, env: dict[str, str], **streams: None) -> subprocess.Popen[str]:
        command = [BIN / "mastic", "--home", options.folder / home, *map(str, arguments)]
        return subprocess.Popen(command, env=environ | env, stdout=subprocess.PIPE, text=True)

    return Server(SimpleNamespace(start=start))


def grid(days: int, shops: int) -> list[tuple[str, ...]]:
    return list(product((f"{day:05}" for day in range(days)), (f"s{n:03}" for n in range(shops))))


def partitions(options: Namespace) -> None:
    wanted = grid(int(1000 * options.scale), 100)
    seconds: dict[tuple[str, str], list[float]] = {}
    for number in range(options.rounds):
        starts = {"mastic": partial(start_mastic, options, f"home{number}"), "moto": Moto}
        for name, start in starts.items():
            with closing(start()) as server:
                wire = Wire(server.url)
                keys = {"day": "string", "shop": "string"}
                registering, _ = wire.timed(partial(wire.register, keys, wanted))
                listing, pages = wire.timed(wire.pages)
            if values_in(pages) != wanted:
                raise RuntimeError(f"{name} listed other partitions")
            steps = {"register": registering, "list": listing, "both": registering + listing}
            for step, taken in steps.items():
                seconds.setdefault((step, name), []).append(taken)
    print_header(f"{len(wanted):,} partitions (seconds)", "Step", "mastic", "moto", "moto / Mastic")
    for step in ("register", "list", "both"):
        ours, peer = (statistics.median(seconds[step, name]) for name in ("mastic", "moto"))
        print_row(step, ours, peer, peer / ours)


FILTERS: dict[str, Callable[[str, str, int], bool]] = {
    "day = '00007' AND shop = 's042' AND hour = 3": lambda d, s, h: (
        (d, s, h) == ("00007", "s042", 3)
    ),
    "day = '00007' AND hour < 1": lambda d, s, h: d == "00007" and h < 1,
    "day BETWEEN '00003' AND '00004'": lambda d, s, h: "00003" <= d <= "00004",
    "day = 7": lambda d, s, h: int(d) == 7,
    "shop = 's042'": lambda d, s, h: s == "s042",
    "hour = 77": lambda d, s, h: h == 77,
}


def filtered(options: Namespace) -> None:
    sizes = [int(days * options.scale) for days in (100, 1000)]
    cells: dict[str, list[object]] = {expression: [] for expression in FILTERS}
    for days in sizes:
        stored = [(*values, str(hour)) for values in grid(days, 100) for hour in range(10)]
        with closing(start_mastic(options, f"home{days}")) as server:
            wire = Wire(server.url)
            wire.register({"day": "string", "shop": "string", "hour": "int"}, stored)
            for expression, passes in FILTERS.items():
                search = partial(wire.pages, Expression=expression)
                runs = [wire.timed(search) for _ in range(options.rounds)]
                expected = [row for row in stored if passes(row[0], row[1], int(row[2]))]
                if values_in(runs[0][1]) != expected:
                    raise RuntimeError(f"{expression} gave other partitions")
                cells[expression] += [len(expected), 1000 * statistics.median(s for s, _ in runs)]
    titles = (title for days in sizes for title in (f"Found of {days * 1000:,}", "ms"))
    print_header("GetPartitions with an Expression", "Expression", *titles)
    for expression, row in cells.items():
        print_row(f"`{expression}`", *row)
