"""Records real Spark's answers in the files of cases: `make spark-answers`."""

import argparse
from pathlib import Path

from tests.spark import cases
from tests.spark.live import start_spark


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(cases.FOLDER.iterdir()))
    parser.add_argument("--all", action="store_true", help="also the cases that have an answer")
    arguments = parser.parse_args()
    spark = start_spark()
    cases.add_tables(spark)
    for path in arguments.files:
        loaded = cases.load(path)
        for case in loaded:
            if arguments.all or case.answer is None:
                case.answer, _ = cases.answer(spark, case.text, path.suffix == ".sql")
        path.write_text("".join(map(str, loaded)))


if __name__ == "__main__":
    main()
