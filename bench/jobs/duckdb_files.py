import os
import sys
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
elif source.endswith(".parquet"):
    rows = f"read_parquet('{source}')"
if source.startswith("s3:"):
    # conda-forge builds the extension itself, and so cannot sign it.
    settings = {
        "extension_directory": f"{sys.prefix}/duckdb/extensions",
        "allow_unsigned_extensions": True,
    }
    duckdb.set_default_connection(duckdb.connect(config=settings))
    duckdb.sql("SET autoinstall_known_extensions = false; LOAD httpfs")
    endpoint = os.environ["AWS_ENDPOINT_URL"].removeprefix("http://")
    keys = os.environ["AWS_ACCESS_KEY_ID"], os.environ["AWS_SECRET_ACCESS_KEY"]
    duckdb.execute(
        "CREATE SECRET (TYPE s3, ENDPOINT ?, KEY_ID ?, SECRET ?, USE_SSL false, URL_STYLE path)",
        [endpoint, *keys],
    )
    # Its guide says to have several threads a core for remote files.
    duckdb.sql(f"SET threads = {8 * os.process_cpu_count()}")
duckdb.sql("SET preserve_insertion_order = false")
if file_format == "parquet":
    duckdb.sql(f"COPY (FROM {rows}) TO '{target}' (FORMAT parquet, PARTITION_BY ymd)")
else:
    # Its JSON writer cannot partition, and is itself this use of its CSV writer.
    record = ", ".join(f"'{name}': \"{name}\"" for name in schema if name != "ymd")
    plain = "FORMAT csv, HEADER false, QUOTE '', ESCAPE '', DELIMITER '\x01', PARTITION_BY ymd"
    duckdb.sql(f"COPY (SELECT to_json({{{record}}}), ymd FROM {rows}) TO '{target}' ({plain})")
sync_tree(target)
