"""Compares random expressions with live Spark: `make spark-fuzz`."""

import argparse
import collections
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import mastic
from mastic import _native
from tests.spark import cases

ROOT = Path(__file__).parents[2]
# Their values are Spark's only by chance, or depend on the moment or on the order of the rows.
LEFT_OUT = (
    "rand random randn shuffle uuid now current_timestamp localtimestamp "
    "monotonically_increasing_id input_file_name unix_timestamp approx_count_distinct min_by "
    "max_by raise_error assert_true collect_set mode repeat space array_repeat "
    "sequence lpad rpad array_insert"
).split()
OPERATORS = (
    "({} + {})|({} - {})|({} * {})|({} / {})|({} % {})|({} div {})|({} = {})|({} < {})|({} >= {})|"
    "({} <=> {})|({} != {})|(- {})|({} IN ({}, {}))|({} BETWEEN {} AND {})|"
    "CASE WHEN b THEN {} ELSE {} END"
).split("|")
TYPES = (
    "boolean tinyint smallint int bigint float double decimal(5,2) decimal(20,0) decimal(38,10) "
    "string binary date timestamp timestamp_ntz"
).split()
LITERALS = (
    "NULL|0|1|2|-3|10L|2.5|-0.005|1e3|true|''|'a'|' '|'12'|'1.5'|'2024-02-29'|'yyyy-MM-dd'|"
    "'month'|'(a+)'|'Asia/Tokyo'|DATE'2020-01-31'|INTERVAL 1 DAY|INTERVAL 90 MINUTE|"
    "INTERVAL 1 MONTH"
).split("|")
CLASSES = {"number": "int double decimal", "integral": "int tinyint bigint", "interval": "interval"}


class Generator:
    """Builds expressions from earlier ones, whose types Mastic's own analysis gives."""

    def __init__(self, spark, seed):
        self.spark, self.random = spark, random.Random(seed)
        self.leaves, self.built = collections.defaultdict(list), collections.defaultdict(list)
        for text in [*spark.table("mixed").columns * 3, *LITERALS]:
            self.leaves[self.type_of(text)].append(text)
        rows = [row for row in _native.list_functions() if row[2] and row[0] not in LEFT_OUT]
        self.functions = [row[:2] for row in rows if row[1] not in ("Windows", "Generators")]

    def type_of(self, text):
        kind = self.spark.sql(f"SELECT {text} FROM mixed").dtypes[0][1]
        return kind.replace("(", " ").replace("<", " ").split()[0]

    def argument(self, wanted=""):
        pool = self.built if self.random.random() < 0.25 else self.leaves
        kinds = [kind for kind in CLASSES.get(wanted, wanted).split() if kind in pool]
        if not kinds or self.random.random() < 0.2:
            kinds = sorted(pool)
        return self.random.choice(pool[self.random.choice(kinds)]) if kinds else "NULL"

    def candidate(self):
        roll = self.random.random()
        if roll < 0.12:
            return f"CAST({self.argument()} AS {self.random.choice(TYPES)})", True
        if roll < 0.3:
            return self.random.choice(OPERATORS).format(*(self.argument() for _ in range(3))), True
        name, family = self.random.choice(self.functions)
        arguments = []
        for _, _, repeats, optional, _, kind in _native.function_parameters(name):
            if optional and self.random.random() < 0.5:
                break
            count = self.random.randint(1, 2) if repeats else 1
            arguments += [
                "x -> x IS NULL" if kind == "lambda" else self.argument(kind) for _ in range(count)
            ]
        return f"{name}({', '.join(arguments)})", family != "Aggregates"

    def expression(self):
        """Most are ones that Mastic accepts."""
        while True:
            text, can_nest = self.candidate()
            try:
                kind = self.type_of(text)
            except mastic.errors.MasticError:
                if self.random.random() < 0.1:
                    return text
                continue
            if can_nest and len(text) < 60:
                self.built[kind].append(text)
            return text


def verdict(ours, message, theirs):
    if ours == theirs or (ours.endswith("error") and theirs.endswith("error")):
        return "alike"
    if ours.endswith("error"):
        return (
            "refused by design"
            if "OVERFLOW" in message or "not supported" in message
            else "refused"
        )
    if theirs.endswith("error"):
        return "only Spark fails"
    return "DIFFERENT"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--keep", type=Path, help="a .sql file for the cases; reused if it exists")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        mastic.activate("--home", folder)
        from pyspark.sql import SparkSession

        spark = SparkSession.builder.getOrCreate()
        cases.add_tables(spark)
        path = arguments.keep or Path(folder, "random.sql")
        if not path.exists():
            generator = Generator(spark, arguments.seed)
            path.write_text(
                "".join(f"mixed: {generator.expression()}\n" for _ in range(arguments.count))
            )
            subprocess.run(
                [ROOT / ".conda-bench/bin/python", "-m", "tests.spark.record", path],
                cwd=ROOT,
                check=True,
            )
        counts = collections.Counter()
        for case in cases.load(path):
            ours, message = cases.answer(spark, case.text, is_sql=True)
            counts[outcome := verdict(ours, message, case.answer)] += 1
            if outcome not in ("alike", "refused by design"):
                print(f"{outcome}: {case.text}\n  Spark  {case.answer}\n  Mastic {message or ours}")
        print(dict(counts))
        mastic.activate("--home", tempfile.mkdtemp())
    sys.exit(counts["DIFFERENT"] > 0)


if __name__ == "__main__":
    main()
