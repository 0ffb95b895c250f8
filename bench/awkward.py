"""The main job on inputs of unusual form, each at two sizes."""

from __future__ import annotations

import gzip
import itertools
import random
import re
from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench.files import Case
from bench.measure import print_header, print_row
from bench.shapes import DEEP, MIXED, PROSE, SCATTERED, SKEWED, UNTYPED, WIDE, Shape


def in_small_files(path: Path) -> Path:
    whole = path.rename(path.with_name("whole"))
    path.mkdir()
    with whole.open("rb") as lines:
        for number, part in enumerate(itertools.batched(lines, 20, strict=False)):
            (path / f"{number:05}.json").write_bytes(b"".join(part))
    whole.unlink()
    return path


def in_gzip(path: Path) -> Path:
    packed = path.with_suffix(".json.gz")
    packed.write_bytes(gzip.compress(path.read_bytes(), 4))
    path.unlink()
    return packed


def with_shuffled_keys(path: Path) -> Path:
    """No value of the mixed shape holds a comma."""
    chance = random.Random(1)
    records = [line[1:-1].split(b",") for line in path.read_bytes().splitlines()]
    for members in records:
        chance.shuffle(members)
    path.write_bytes(b"".join(b"{" + b",".join(members) + b"}\n" for members in records))
    return path


def with_bare_numbers(path: Path) -> Path:
    """Takes the quotes off the values that start with a seven."""
    path.write_bytes(re.sub(rb':"(7\d*)"', rb":\1", path.read_bytes()))
    return path


@dataclass(frozen=True)
class Input:
    shape: Shape
    rows: int
    reshape: Callable[[Path], Path] = lambda path: path
    source: str = "json"


INPUTS = {
    "small-files": Input(MIXED, 1_000_000, in_small_files),
    "gzip": Input(MIXED, 2_000_000, in_gzip),
    "wide": Input(WIDE, WIDE.rows),
    "wide-csv": Input(WIDE, WIDE.rows, source="csv"),
    "wide-parquet": Input(WIDE, WIDE.rows, source="parquet"),
    "deep": Input(DEEP, DEEP.rows),
    "non-ascii": Input(PROSE, PROSE.rows),
    "shuffled-keys": Input(MIXED, 2_000_000, with_shuffled_keys),
    "mixed-types": Input(UNTYPED, UNTYPED.rows, with_bare_numbers),
    "partitions": Input(SCATTERED, SCATTERED.rows),
    "skew": Input(SKEWED, SKEWED.rows),
}


def awkward(options: Namespace) -> None:
    engines = ["mastic", "duckdb", "polars"]
    titles = (
        "Input",
        "Output",
        *engines,
        "Faster peer / Mastic",
        "On a tenth",
        "Growth",
        "Peak MB",
    )
    print_header("Awkward inputs to partitioned files (seconds)", *titles)
    for name, given in INPUTS.items():
        if options.input and name not in options.input:
            continue
        outputs = ("json", "parquet") if given.source == "json" else ("parquet",)
        timings = {}
        for share in (0.1, 1):
            case = Case(
                options.folder, given.shape, int(given.rows * options.scale * share), given.source
            )
            case.source = given.reshape(case.source)
            timings[share] = {out: case.race(engines, out, options.rounds) for out in outputs}
        for output in outputs:
            small, large = (
                [t.seconds for t in timings[share][output].values()] for share in timings
            )
            ratios = (min(peers) / ours for ours, *peers in (large, small))
            peak = round(timings[1][output]["mastic"].peak_megabytes)
            print_row(
                f"{name}, {case.megabytes} MB", output, *large, *ratios, large[0] / small[0], peak
            )
