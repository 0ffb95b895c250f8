"""Has Spark and DuckDB read each folder in a given one, and write what they read beside it.

It runs in the environment of the benchmarks. A folder is named for its format.
"""

import sys
from pathlib import Path

import duckdb

from tests.spark.live import start_spark

ours, theirs = map(Path, sys.argv[1:3])
spark = start_spark()
typed = spark.read.parquet(str(ours / "parquet"))
for format in ("parquet", "orc"):
    frame = spark.read.format(format).load(str(ours / format))
    frame.where("id > 0").write.parquet(str(theirs / f"spark-read-{format}"))
typed.write.orc(str(theirs / "orc"))
plain = spark.read.parquet(str(ours / "plain")).schema
for format in ("json", "csv", "xml"):
    options = {"header": True, "multiLine": format != "json", "escape": '"', "rowTag": "record"}
    frame = spark.read.schema(plain).format(format).options(**options).load(str(ours / format))
    frame.write.parquet(str(theirs / f"spark-read-{format}"))
    frame.write.format(format).options(**options, compression="snappy").save(str(theirs / format))

# PySpark lacks the module for Avro, but has the library that it calls.
avro = spark._jvm.org.apache.avro
source = spark._jvm.java.io.File(str(next((ours / "avro").iterdir())))
records = avro.file.DataFileReader(source, avro.generic.GenericDatumReader())
(theirs / "avro").mkdir()
copy = avro.file.DataFileWriter(avro.generic.GenericDatumWriter(records.getSchema()))
copy.setCodec(avro.file.CodecFactory.zstandardCodec(3))
copy.create(records.getSchema(), spark._jvm.java.io.File(str(theirs / "avro" / "copy")))
while records.hasNext():
    copy.append(records.next())
copy.close()

duckdb.sql("SET autoinstall_known_extensions = false")
for format, folder in {"parquet": "parquet", "json": "json-plain", "csv": "csv-plain"}.items():
    (theirs / f"duckdb-{format}").mkdir()
    target = theirs / f"duckdb-{format}" / f"copy.{format}"
    duckdb.sql(f"COPY (FROM read_{format}('{ours / folder}/*')) TO '{target}'")
