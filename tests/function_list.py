"""Writes docs/functions.md from the engine's function table: `python -m tests.function_list`."""

import textwrap
from pathlib import Path

from mastic import _native

PAGE = Path(__file__).parents[1] / "docs" / "functions.md"
HEADING = """\
# Functions

Generated from the function table by `python -m tests.function_list`. Spark's functions are in both
`pyspark.sql.functions` and Spark SQL, except those with a star, which are in SQL alone. Python also
has the ones listed under [DataFrames](dataframes.md#what-there-is).
"""


def text():
    families = {}
    for name, family, in_python, in_spark, in_athena in _native.list_functions():
        dialects = families.setdefault(family, {"Spark": [], "Athena": []})
        if in_spark:
            dialects["Spark"].append(f"`{name}`" + ("" if in_python else "\\*"))
        if in_athena:
            dialects["Athena"].append(f"`{name}`")
    parts = [HEADING]
    for family, dialects in sorted(families.items()):
        lines = (
            f"- **{dialect}:** {', '.join(names)}" for dialect, names in dialects.items() if names
        )
        lists = "".join(textwrap.fill(line, 100, subsequent_indent="  ") + "\n" for line in lines)
        parts.append(f"## {family}\n\n{lists}")
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(text())
