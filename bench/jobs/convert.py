"""Rewrites a folder in another format. All are given the schema; binary formats use Snappy."""

import json
import os
import sys

from peer import sync_tree

engine, source, old, target, new = sys.argv[1:6]
schema = json.loads(sys.argv[6])
compression = "snappy" if new in ("parquet", "orc", "avro") else "none"

if engine == "mastic":
    from awsglue.context import GlueContext

    options = {"csv": {"withHeader": True}, "xml": {"rowTag": "record"}}.get(old, {})
    if old == "xml":
        fields = [{"name": n, "container": {"dataType": kind}} for n, kind in schema.items()]
        options["withSchema"] = json.dumps({"dataType": "struct", "fields": fields})
    frame = GlueContext().create_dynamic_frame.from_options("s3", {"paths": [source]}, old, options)
    frame = frame.apply_mapping([(name, name, kind) for name, kind in schema.items()])
    frame.write("s3", {"path": target, "compression": compression}, new)
elif engine == "polars":
    import polars as pl

    kinds = {"int": pl.Int32, "long": pl.Int64, "double": pl.Float64, "boolean": pl.Boolean}
    types = {name: kinds.get(kind, pl.String) for name, kind in schema.items()}
    path = os.path.join(source, *os.listdir(source))
    rows = {
        "json": lambda: pl.scan_ndjson(path, schema=types),
        "csv": lambda: pl.scan_csv(path, schema=types),
        "parquet": lambda: pl.scan_parquet(path),
        "avro": lambda: pl.read_avro(path).lazy(),
    }[old]()
    os.mkdir(target)
    {
        "json": rows.sink_ndjson,
        "csv": rows.sink_csv,
        "parquet": lambda file: rows.sink_parquet(file, compression=compression),
        "avro": lambda file: rows.collect().rechunk().write_avro(file, compression, "record"),
    }[new](f"{target}/data")
    sync_tree(target)
else:
    from spark_session import start

    columns = ", ".join(f"`{name}` {kind}" for name, kind in schema.items())
    options = {"header": True, "rowTag": "record"}
    rows = start({}).read.schema(columns).load(source, old, **options)
    rows.write.save(target, new, compression=compression, **options)
    sync_tree(target)
