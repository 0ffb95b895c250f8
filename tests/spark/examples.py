"""Runs the examples in the installed PySpark's docstrings on Mastic: `make spark-examples`."""

import argparse
import ast
import collections
import doctest
import importlib
import os
import re
import sys
import tempfile
import time
from pathlib import Path

import mastic

SOURCE = Path(__file__).parents[2] / ".conda-bench/lib/python3.13/site-packages/pyspark/sql"
PARTS = (
    ("dataframe.py", "dataframe", "DataFrame"),
    ("column.py", "column", "Column"),
    ("group.py", "group", "GroupedData"),
    ("window.py", "window", "Window"),
    ("functions/builtin.py", "functions", None),
)
# What such examples print is not a result, but tells how Spark is built or divides its rows.
ABOUT_SPARK_ITSELF = (".explain(", "getNumPartitions(", "type(df", ".foreach", "splits[")
# Where Spark estimates, or sorts by a comparator that is no order.
HAS_NO_ONE_ANSWER = ("approx_count_distinct(", "y.isNull(), lit(0)")


def cells(text):
    """The rows of a shown table, without its layout and the last digits of its floats."""
    text = re.sub(
        r"-?\d+\.\d{11,}(\.\.\.)?", lambda found: f"{float(found[0].rstrip('.')):.10g}", text
    )
    return [re.sub(r" |\.0\b", "", line) for line in text.splitlines() if line.startswith("|")]


class Checker(doctest.OutputChecker):
    """Tables may differ in the order of rows that were not sorted, and floats in last digits."""

    source = ""

    def check_output(self, want, got, optionflags):
        if super().check_output(want, got, optionflags):
            return True
        arrange = list if re.search(r"\.(sort|orderBy)", self.source) else sorted
        return bool(cells(want)) and arrange(cells(want)) == arrange(cells(got))


class Runner(doctest.DocTestRunner):
    """Stops at a docstring's first failure, and says of what kind it is."""

    def __init__(self):
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE | doctest.IGNORE_EXCEPTION_DETAIL
        super().__init__(Checker(), verbose=False, optionflags=flags | doctest.FAIL_FAST)
        self.outcome, self.detail, self.passed = "pass", "", 0

    def report_start(self, out, test, example):
        self._checker.source = example.source

    def report_success(self, out, test, example, got):
        self.passed += bool(example.want)

    def report_failure(self, out, test, example, got):
        self.outcome = "WRONG VALUE"
        if got.startswith("Traceback"):
            self.outcome = "error"
        elif any(call in example.source for call in ABOUT_SPARK_ITSELF):
            self.outcome = "about Spark itself"
        elif any(call in example.source for call in HAS_NO_ONE_ANSWER):
            self.outcome = "another valid answer"
        self.detail = f"{example.source}-- expected\n{example.want}-- got\n{got[-1500:]}"

    def report_unexpected_exception(self, out, test, example, exc_info):
        self.outcome, self.detail = "error", f"{example.source}-- {exc_info[1]!r}\n"


def docstrings(file, owner):
    tree = ast.parse((SOURCE / file).read_text())
    if owner:
        tree = next(node for node in tree.body if getattr(node, "name", "") == owner)
    functions = [
        node for node in tree.body if isinstance(node, ast.FunctionDef) and node.name[0] != "_"
    ]
    return {
        node.name: text for node in functions if ">>>" in (text := ast.get_docstring(node) or "")
    }


def checked_examples(text):
    """Those that show an output, and that Spark's own tests do not skip."""
    examples = doctest.DocTestParser().get_examples(text)
    return sum(bool(each.want) and not each.options.get(doctest.SKIP) for each in examples)


def run(name, text, folder):
    mastic.activate("--home", folder)
    names = {"__file__": __file__}
    if "." not in name:
        exec("from pyspark.sql.functions import *", names)
    exec("import sys; from pyspark.sql import *; from pyspark.sql.types import *", names)
    names["spark"] = names["SparkSession"].builder.getOrCreate()
    runner = Runner()
    runner.run(doctest.DocTestParser().get_doctest(text, names, name, None, None))
    return runner


def report(what, counts):
    passed, total = counts["pass"], sum(counts.values())
    ours = total - counts["not implemented"]
    shares = f"{passed / ours:.1%} of {ours} implemented, {passed / total:.1%} of all {total}"
    print(f"{passed} {what}: {shares}")
    return passed / ours


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verbose", action="store_true", help="show each failure")
    verbose = parser.parse_args().verbose
    os.environ["TZ"] = "UTC"
    time.tzset()
    outcomes, examples = collections.defaultdict(list), collections.Counter()
    with tempfile.TemporaryDirectory() as folder:
        mastic.activate("--home", folder)
        for file, module, owner in PARTS:
            ours = importlib.import_module(f"pyspark.sql.{module}")
            for member, text in docstrings(file, owner).items():
                name = f"{owner}.{member}" if owner else member
                if member not in dir(getattr(ours, owner) if owner else ours):
                    outcomes["not implemented"].append(name)
                    examples["not implemented"] += checked_examples(text)
                    continue
                runner = run(name, text, folder)
                outcomes[runner.outcome].append(name)
                examples["pass"] += runner.passed
                examples["fail"] += checked_examples(text) - runner.passed
                if verbose and runner.detail:
                    print(f"==== {runner.outcome}: {name}\n{runner.detail}")
        mastic.activate("--home", tempfile.mkdtemp())
    for outcome, names in outcomes.items():
        print(f"{outcome}: {len(names)}", *([] if outcome == "pass" else names))
    report("names pass all their examples", {key: len(names) for key, names in outcomes.items()})
    sys.exit(report("examples pass", examples) < 0.95 or bool(outcomes["WRONG VALUE"]))


if __name__ == "__main__":
    main()
