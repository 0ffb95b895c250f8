"""DynamicFrame transforms beside their nearest equivalents in Spark."""

from __future__ import annotations

from argparse import Namespace

from bench.measure import print_header, print_row, race
from bench.queries import TABLES, DataFrameCase
from bench.shapes import BOXED, NESTED

NAMES = """fields resolve split nulls join merge union unnest relationalize unbox quality
filter map partitions""".split()


def transforms(options: Namespace) -> None:
    engines = ["mastic", *(["spark"] if options.spark else [])]
    print_header("Transforms, JSON to Parquet (seconds)", "Job", *engines, "Spark / Mastic")
    tables = TABLES | {"events": NESTED, "boxed": BOXED}
    case = DataFrameCase(options.folder, "json", options.scale, tables)
    for job in NAMES:
        commands = case.commands(job, "mastic_transforms.py", "spark_transforms.py")
        timings = race({e: commands[e] for e in engines}, options.rounds, case.reset, case.check)
        ours, *peers = (timing.seconds for timing in timings.values())
        print_row(job, ours, *peers, *(seconds / ours for seconds in peers))
