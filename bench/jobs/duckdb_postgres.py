"""Prints a Parquet file as the CSV that COPY takes, with nested values in PostgreSQL's spelling."""

import sys

import duckdb

rows = duckdb.read_parquet(sys.argv[1])
cells = []
for name, kind in zip(rows.columns, map(str, rows.types), strict=True):
    if kind == "VARCHAR[]":
        cells.append(f"'{{' || array_to_string({name}, ',') || '}}'")
    else:
        cells.append(f"to_json({name})" if kind.startswith("STRUCT") else f'"{name}"')
duckdb.sql(f"COPY (SELECT {', '.join(cells)} FROM rows) TO '/dev/stdout' (HEADER false)")
