from typing import Any

import polars as pl

from peer import arguments, sync_tree

TYPES = {
    "int": pl.Int32,
    "long": pl.Int64,
    "double": pl.Float64,
    "boolean": pl.Boolean,
    "string": pl.String,
}


def type_of(kind: Any) -> Any:
    if isinstance(kind, dict):
        return pl.Struct({name: type_of(inner) for name, inner in kind.items()})
    return pl.List(type_of(kind[0])) if isinstance(kind, list) else TYPES[kind]


source, target, file_format, schema = arguments()
scan = pl.scan_csv if source.endswith(".csv") else pl.scan_ndjson
rows = scan(source, schema={name: type_of(kind) for name, kind in schema.items()})
partitions = pl.PartitionBy(target, key="ymd", include_key=False)
if file_format == "parquet":
    rows.sink_parquet(partitions, compression="snappy", maintain_order=False, mkdir=True)
else:
    rows.sink_ndjson(partitions, maintain_order=False, mkdir=True)
sync_tree(target)
