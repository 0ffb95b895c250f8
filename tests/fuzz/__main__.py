"""Runs the fuzz targets, one after another. What they find is kept in build/fuzz."""

import argparse
import io
import os
import subprocess
from pathlib import Path

import fastavro

from tests.support.samples import AVRO_ROWS, AVRO_SCHEMA, XML

ROOT = Path(__file__).parents[2]
BUILD = ROOT / "build" / "fuzz"
RULES = """Rules = [ # a comment
  IsComplete "a" where "b > 1", (Mean "a" between 1 and 2.5) or (RowCount >= 10 and IsUnique "a"),
  ColumnValues "a" not in ["x", NULL, EMPTY, 3] with threshold > 0.5,
  ColumnValues "a" > (now() - 3 days), ColumnValues "b" matches "[a-z]\\"+",
  ReferentialIntegrity "a,b" "other.{a,b}" = 1, CustomSql \"\"\"select 1\"\"\" != -1 ]"""


def avro_file(codec):
    out = io.BytesIO()
    fastavro.writer(out, AVRO_SCHEMA, AVRO_ROWS, codec=codec)
    return out.getvalue()


def sql_seeds():
    for path in [*ROOT.glob("tests/spark/cases/*.sql"), ROOT / "tests/athena_cases.sql"]:
        for line in path.read_text().splitlines():
            if not line.startswith(("=", "!", "--")):
                yield line.encode()


SEEDS = {
    "csv": lambda: [b'a,b,c\r\n1,2.50,"2024-05-06 07:08:09"\n\n"x""y","p\nq",\\,\n', b"a|b\n1|2"],
    "avro": lambda: [avro_file("null"), avro_file("deflate")],
    "json": lambda: [b'{"a":[{"b":1,"c":"\\u00e9"},null]}\n[{"a":{"x":[{"b":-1.5e3}]}}]'],
    "xml": lambda: [XML.encode()],
    "sql": sql_seeds,
    "dqdl": lambda: [RULES.encode()],
}


def fuzz(target, seconds):
    corpus = BUILD / "corpus" / target
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[target]()):
        for choices in (0, 1, 2, 0x43):
            (corpus / f"seed-{number}-{choices}").write_bytes(bytes([choices]) + seed)
    program = BUILD / "tests" / ("text_fuzzer" if target in ("sql", "dqdl") else "file_fuzzer")
    limits = [f"-max_total_time={seconds}", "-timeout=20", "-rss_limit_mb=4096", "-max_len=4096"]
    quiet = ["-verbosity=0", "-print_final_stats=1", "-print_funcs=0"]
    subprocess.run(
        [program, corpus, *limits, *quiet, f"-artifact_prefix={BUILD}/{target}-"],
        env=os.environ | {"MASTIC_FUZZ_FORMAT": target},
        check=True,
    )


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("targets", nargs="*", choices=SEEDS, help="default: all")
parser.add_argument("--seconds", type=int, default=600, help="for each target")
arguments = parser.parse_args()
for name in arguments.targets or SEEDS:
    print(f"Fuzzing {name}", flush=True)
    fuzz(name, arguments.seconds)
