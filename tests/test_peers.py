"""What we write is read back equal by Spark and DuckDB, and what they write is read by us."""

import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.support.lake import parquet_bytes
from tests.support.samples import TYPED
from tests.support.world import ROOT

pytestmark = pytest.mark.peers

# What text formats hold alike in every engine.
PLAIN = TYPED.select(["id", "flag", "amount"]).append_column("text", [['é,"\n<&>x', "b", None]])


def test_files_go_both_ways(glue, read, tmp_path):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    typed, plain = (read(parquet_bytes(table), format="parquet") for table in (TYPED, PLAIN))
    for format in ("parquet", "orc", "avro"):
        typed.write(
            "s3", {"path": ours / format, "compression": "snappy"}, format, {"version": "1.8"}
        )
    plain.write("s3", {"path": ours / "plain"}, "parquet")
    for format in ("json", "csv", "xml"):
        compression = "gzip" if format == "xml" else "snappy"
        plain.write("s3", {"path": ours / format, "compression": compression}, format)
        plain.write("s3", {"path": ours / f"{format}-plain"}, format)
    python = ROOT / ".conda-bench" / "bin" / "python"
    subprocess.run(
        [python, "-m", "tests.peer_files", ours, theirs], cwd=ROOT, check=True, stderr=sys.stderr
    )

    def ours_from(folder, format, **options):
        paths = {"paths": [theirs / folder]}
        return glue.create_dynamic_frame.from_options("s3", paths, format, options)

    for format in ("parquet", "orc", "json", "csv", "xml"):
        seen = pq.read_table(theirs / f"spark-read-{format}", coerce_int96_timestamp_unit="us")
        expected = TYPED if format in ("parquet", "orc") else PLAIN
        assert seen.cast(expected.schema).to_pylist() == expected.to_pylist(), format
    for folder in ("spark-read-parquet", "duckdb-parquet", "orc", "avro"):
        frame = ours_from(folder, folder.split("-")[-1], version="1.12")
        assert pa.table(frame).to_pylist() == TYPED.to_pylist(), folder
    for folder in ("json", "csv", "xml", "duckdb-json", "duckdb-csv"):
        options = {"withHeader": True, "multiLine": True, "rowTag": "record"}
        frame = ours_from(folder, folder.split("-")[-1], **options).with_frame_schema(
            plain.schema()
        )
        rows = [row | {"text": row["text"] or None} for row in pa.table(frame).to_pylist()]
        assert rows == PLAIN.to_pylist(), folder
