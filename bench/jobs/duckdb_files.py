from typing import Any

import duckdb

from peer import arguments, sync_tree


def type_of(kind: Any) -> str:
    if isinstance(kind, dict):
        return f"STRUCT({', '.join(f'{name} {type_of(inner)}' for name, inner in kind.items())})"
    return f"{type_of(kind[0])}[]" if isinstance(kind, list) else str(kind)


source, target, file_format, schema = arguments()
types = {name: type_of(kind) for name, kind in schema.items()}
rows = f"read_json('{source}', format='newline_delimited', columns={types})"
if source.endswith(".csv"):
    rows = f"read_csv('{source}', header=true, auto_detect=false, columns={types})"
duckdb.sql("SET preserve_insertion_order = false")
if file_format == "parquet":
    duckdb.sql(f"COPY (FROM {rows}) TO '{target}' (FORMAT parquet, PARTITION_BY ymd)")
else:
    # Its JSON writer cannot partition, and is itself this use of its CSV writer.
    record = ", ".join(f"'{name}': \"{name}\"" for name in schema if name != "ymd")
    plain = "FORMAT csv, HEADER false, QUOTE '', ESCAPE '', DELIMITER '\x01', PARTITION_BY ymd"
    duckdb.sql(f"COPY (SELECT to_json({{{record}}}), ymd FROM {rows}) TO '{target}' ({plain})")
sync_tree(target)
