import os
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
scans = {"csv": pl.scan_csv, "parquet": pl.scan_parquet}
scan = scans.get(source.rpartition(".")[2], pl.scan_ndjson)
storage = {}
if source.startswith("s3:"):
    place = {"endpoint_url": os.environ["AWS_ENDPOINT_URL"], "region": "us-east-1"}
    keys = {
        name.lower(): os.environ[name] for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")
    }
    storage = {
        "storage_options": {**place, **keys, "allow_http": "true"},
        "credential_provider": None,
    }
rows = scan(source, schema={name: type_of(kind) for name, kind in schema.items()}, **storage)
partitions = pl.PartitionBy(target, key="ymd", include_key=False)
if file_format == "parquet":
    rows.sink_parquet(partitions, compression="snappy", maintain_order=False, mkdir=True, **storage)
else:
    rows.sink_ndjson(partitions, maintain_order=False, mkdir=True)
sync_tree(target)
