"""Finds the union of the files' schemas."""

import json
import sys
from pathlib import Path

import duckdb

file_format, folder, found = sys.argv[1:4]
options = "union_by_name = true, hive_partitioning = true, hive_types_autocast = false"
files = f"read_{file_format}('{folder}/*/*', {options})"
columns = duckdb.sql(f"DESCRIBE SELECT * FROM {files}").fetchall()
Path(found).write_text(json.dumps({name: kind.lower() for name, kind, *_ in columns}))
