"""Cases whose answers come from real Spark. This module runs under either engine.

A file in `cases/` holds one case on each line, continued by indented lines, and then its answer
on a line that starts with "= ". `python -m tests.spark.record` fills in the answers.

  *.sql     statements, separated by ";;". `table: items` is short for a SELECT from that table.
  *.calls   Python, whose last expression is the result. `DIR` is an empty folder.

A line "! text" after the answer says that Mastic refuses the case with that text in its error.
"""

import ast
import contextlib
import datetime
import decimal
import io
import math
import re
import tempfile
import zlib
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent / "cases"
TABLES = Path(__file__).parent / "tables.sql"


@dataclass
class Case:
    comments: str
    text: str
    answer: str | None = None
    refusal: str | None = None

    def __str__(self):
        marked = (("= ", self.answer), ("! ", self.refusal))
        return (
            self.comments + self.text + "\n" + "".join(f"{m}{text}\n" for m, text in marked if text)
        )


def load(path):
    cases, comments = [], ""
    for line in path.read_text().split("\n")[:-1]:
        if not line or line.startswith(("# ", "-- ")):
            comments += line + "\n"
        elif line.startswith("= "):
            cases[-1].answer = line[2:]
        elif line.startswith("! "):
            cases[-1].refusal = line[2:]
        elif line.startswith("  "):
            cases[-1].text += "\n" + line
        else:
            cases.append(Case(comments, line))
            comments = ""
    return cases


def add_tables(spark):
    for statement in TABLES.read_text().split(";\n")[:-1]:
        spark.sql(statement)


def _plain(value):
    """Sums may differ in their last digits, with the order of the rows."""
    if isinstance(value, float):
        return repr(float(f"{value:.12g}")) if math.isfinite(value) else repr(value)
    if isinstance(value, decimal.Decimal | datetime.date | datetime.timedelta):
        return f"<{value}>"
    if hasattr(value, "dtypes") and not isinstance(value, tuple):
        return _describe(value, in_order=False)
    if isinstance(value, dict):
        return "{" + ", ".join(sorted(f"{_plain(k)}: {_plain(v)}" for k, v in value.items())) + "}"
    if isinstance(value, list | tuple):
        return ("[{}]" if isinstance(value, list) else "({})").format(", ".join(map(_plain, value)))
    return repr(value)


def _shortened(text):
    return text if len(text) < 1500 else f"{text[:200]} ... {zlib.crc32(text.encode()):08x}"


def _describe(result, in_order):
    if not hasattr(result, "collect") or not hasattr(result, "dtypes"):
        return _plain(result)
    rows = [_plain(row)[1:-1] for row in result.collect()]
    columns = ", ".join(f"{name} {kind}" for name, kind in result.dtypes)
    return repr(columns)[1:-1] + " => " + _shortened(" | ".join(rows if in_order else sorted(rows)))


def _run_sql(spark, text):
    if short := re.fullmatch(r"(\w+): (.*)", text, re.DOTALL):
        return spark.sql(f"SELECT {short[2]} FROM {short[1]}")
    return [spark.sql(statement) for statement in text.split(";;")][-1]


def _run_python(spark, text, folder):
    def put(name, content):
        (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return str(path)

    def files():
        """The lines of the files written, by folder."""
        found = {}
        for path in sorted(Path(folder).rglob("part-*")):
            found.setdefault(str(path.parent.relative_to(folder)), []).append(path.read_text())
        return {name: sorted("".join(texts).splitlines()) for name, texts in found.items()}

    def printed(action):
        with contextlib.redirect_stdout(io.StringIO()) as out:
            action()
        return out.getvalue()

    names = {"spark": spark, "DIR": folder, "put": put, "files": files, "printed": printed}
    names |= {
        name: spark.table(name)
        for name in re.findall(r"VIEW (\w+)", TABLES.read_text())
        if name in text
    }
    exec(
        "import datetime as dt; from decimal import Decimal; from pyspark.sql import Row, Window\n"
        "from pyspark.sql import functions as F; from pyspark.sql.functions import col, lit\n"
        "from pyspark.sql.types import *",
        names,
    )
    *steps, last = ast.parse(text.replace("\n  ", "\n")).body
    exec(compile(ast.Module(steps, []), "<case>", "exec"), names)
    return eval(compile(ast.Expression(last.value), "<case>", "eval"), names)


def answer(spark, text, is_sql):
    """The answer, and the message of the error if that is one."""
    from pyspark.errors import AnalysisException, ParseException

    before = spark.conf.getAll
    try:
        with tempfile.TemporaryDirectory() as folder:
            result = _run_sql(spark, text) if is_sql else _run_python(spark, text, folder)
            in_order = (
                re.search(r"(ORDER BY [^()]*|\.(orderBy|sort)\(.*\))$", text)
                and "Window" not in text
            )
            return _describe(result, in_order).replace(folder, "DIR"), ""
    except Exception as error:
        kinds = ((ParseException, "syntax error"), (AnalysisException, "analysis error"))
        return next((name for kind, name in kinds if isinstance(error, kind)), "error"), str(error)
    finally:
        if "conf.set" in text or "SET " in text:
            for key, _ in spark.conf.getAll.items() - before.items():
                spark.conf.set(key, before[key]) if key in before else spark.conf.unset(key)
