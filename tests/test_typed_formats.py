"""ORC and Avro, and what they share with Parquet."""

import datetime
import io
import json
import random
from decimal import Decimal

import fastavro
import pyarrow as pa
import pytest
from pyarrow import orc

from tests.support.frames import records, types
from tests.support.lake import parquet_bytes
from tests.support.marks import on_both_stores
from tests.support.samples import AVRO_ROWS, AVRO_SCHEMA, TYPED
from tests.support.world import ENABLE, numbered

IDS = {"type": "record", "name": "r", "fields": [{"name": "id", "type": "long"}]}


def avro_bytes(rows, schema=IDS, **options):
    out = io.BytesIO()
    fastavro.writer(out, schema, rows, **options)
    return out.getvalue()


def orc_bytes(rows, **options):
    out = io.BytesIO()
    table = rows if isinstance(rows, pa.Table) else pa.Table.from_pylist(rows)
    orc.write_table(table, out, **options)
    return out.getvalue()


ENCODERS = {"avro": avro_bytes, "orc": orc_bytes}


def rows_of(frame):
    return pa.table(frame).to_pylist()


@pytest.mark.parametrize("compression", ["uncompressed", "snappy", "zlib", "zstd", "lz4"])
def test_orc_agrees_with_pyarrow_both_ways(read, write, compression):
    frame = read(orc_bytes(TYPED, compression=compression), format="orc")
    assert rows_of(frame) == TYPED.to_pylist()
    (file,) = write(frame, "orc", compression=compression)
    written = orc.read_table(file)
    assert written.cast(TYPED.schema).to_pylist() == TYPED.to_pylist()


@pytest.mark.parametrize("compression", ["none", "snappy", "deflate", "bzip2", "zstd"])
def test_avro_keeps_every_value(read, write, compression):
    typed = read(parquet_bytes(TYPED), format="parquet")
    (file,) = write(typed, "avro", version="1.8", compression=compression)
    assert rows_of(read(file.read_bytes(), format="avro", version="1.12")) == TYPED.to_pylist()
    if compression != "zstd":
        assert list(fastavro.reader(io.BytesIO(file.read_bytes()))) == TYPED.to_pylist(
            maps_as_pydicts="strict"
        )


@pytest.mark.parametrize("codec", ["null", "deflate", "snappy", "bzip2"])
def test_avro_from_another_writer(read, codec):
    frame = read(avro_bytes(AVRO_ROWS, AVRO_SCHEMA, codec=codec), format="avro", version="1.12")
    first, second = records(frame)
    assert first == {
        **{"a": -1, "b": "é", "mixed": 7, "size": "L", "sizes": ["S", "L"], "code": "YWI="},
        **{"start": {"x": 1.5}, "stops": {"p": {"x": 2.0}, "q": None}, "day": "1970-01-03"},
        **{"millis": "1970-01-01 00:00:01.005", "micros": "1970-01-01 00:00:01.000005"},
        "price": -0.01,
    }
    assert second == first | {"a": 2, "b": None, "mixed": "n/a", "sizes": [], "stops": {}}
    assert types(frame)["mixed"] == "choice"
    assert records(frame.select_fields(["price"])) == [{"price": -0.01}] * 2


def test_avros_version_chooses_its_logical_types(read, write):
    content = avro_bytes(AVRO_ROWS, AVRO_SCHEMA)

    def logical(**options):
        return list(types(read(content, format="avro", **options)).values())[-4:]

    assert logical() == ["int", "long", "long", "binary"]
    assert logical(version="1.8") == ["date", "timestamp", "long", "decimal"]
    latest = read(content, format="avro", version="1.12").select_fields(["day", "price"])
    (file,) = write(latest, "avro")
    assert next(fastavro.reader(io.BytesIO(file.read_bytes()))) == {
        "day": "1970-01-03",
        "price": "-0.01",
    }


def test_what_avro_cannot_hold_is_named(read, write):
    with pytest.raises(Exception, match=r'name "a b"'):
        write(read('{"a b": 1}'), "avro")
    node = {"type": "record", "name": "n", "fields": [{"name": "next", "type": ["null", "n"]}]}
    with pytest.raises(Exception, match=r"file0.*holds itself"):
        read(avro_bytes([{"next": None}], node), format="avro").count()


def test_a_few_bytes_of_avro_cannot_stand_for_endless_values(read):
    nulls = {"type": "array", "items": "null"}
    schema = IDS | {"fields": [{"name": "id", "type": nulls}]}
    head = avro_bytes([], schema, sync_marker=b"s" * 16)
    endless = b"\xfe" + b"\xff" * 7 + b"\x7f\x00"
    with pytest.raises(Exception, match="larger than the limit"):
        read(head + b"\x02\x14" + endless + b"s" * 16, format="avro").count()


def test_a_far_future_time_is_exact_in_orc(read, write):
    last = datetime.datetime(9999, 12, 31, 23, 59, 59, 999999, datetime.UTC)
    (file,) = write(read(parquet_bytes([{"at": last}]), format="parquet"), "orc")
    assert rows_of(read(file.read_bytes(), format="orc")) == [{"at": last}]


def test_a_union_in_orc_is_a_choice(read):
    kinds = pa.array([0, 1, 0], pa.int8())
    union = pa.UnionArray.from_sparse(kinds, [pa.array([1, 0, 3]), pa.array(["", "b", ""])])
    frame = read(orc_bytes(pa.table({"x": union})), format="orc")
    assert (records(frame), types(frame)) == ([{"x": 1}, {"x": "b"}, {"x": 3}], {"x": "choice"})


@pytest.mark.parametrize("format", ENCODERS)
def test_large_files_are_split_and_keep_their_order(glue, read, write, format):
    generator = random.Random(1)
    texts = [generator.randbytes(60).hex() for _ in range(200_000)]
    table = pa.table({"id": range(len(texts)), "text": texts})
    (file,) = write(read(parquet_bytes(table), format="parquet"), format)
    frame = glue.create_dynamic_frame.from_options("s3", {"paths": [file]}, format)
    assert frame.getNumPartitions() > 1
    assert pa.table(frame).cast(table.schema) == table


@pytest.mark.parametrize("format", ENCODERS)
def test_a_damaged_file_is_named(read, format):
    whole = ENCODERS[format](numbered(1, 500))
    for content in (whole[: len(whole) // 2], whole[:-3], whole[:10], b"id\n1\n"):
        with pytest.raises(Exception, match=r"file0: The file is damaged, cut short or not"):
            records(read(content, format=format))


@on_both_stores
@pytest.mark.parametrize("format", ENCODERS)
def test_a_grown_file_gives_only_its_new_rows(world, lake, format):
    script = f"write(read(format={format!r})); job.commit()"
    for last in (100, 120):
        lake.put("in/a", ENCODERS[format](numbered(1, last)))
        world.run(script, *ENABLE)
    assert lake.ids("out/") == list(range(1, 121))


@pytest.mark.parametrize("format", ["orc", "avro", "xml"])
def test_a_write_updates_the_catalog(world, lake, format):
    world.mastic("database", "create", "db")
    row = {"id": 1, "day": datetime.date(2024, 5, 6), "price": Decimal("1.50"), "k": "a"}
    for key, rows in {"a": [row], "b": [row | {"id": 2, "k": "b", "more": 3}]}.items():
        lake.put_rows(f"{key}/x.parquet", rows)
        source = f"read('{key}/', 'parquet')"
        world.run(f"write({source}, format={format!r}, table='t', partitionKeys=['k'])")
    expected = {"id": "bigint", "day": "date", "price": "decimal(3,2)", "more": "bigint"}
    assert world.columns("t") == expected
    sql = "SELECT sum(id) i, max(day) d, sum(price) p, count(more) m, max(k) k FROM db.t"
    assert world.query(sql) == [{"i": 3, "d": "2024-05-06", "p": 3.0, "m": 1, "k": "b"}]


@pytest.mark.parametrize(
    ("serde", "content"),
    [
        ("org.apache.hadoop.hive.ql.io.orc.OrcSerde", orc_bytes([{"_col0": 7}])),
        ("org.apache.hadoop.hive.serde2.avro.AvroSerDe", avro_bytes([{"id": 7}])),
        (
            "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe",
            parquet_bytes([{"id": 7}]),
        ),
        ("org.openx.data.jsonserde.JsonSerDe", '{"id": 7}'),
        ("org.apache.hive.hcatalog.data.JsonSerDe", '{"id": 7}'),
        ("org.apache.hadoop.hive.serde2.OpenCSVSerde", '"7"'),
        ("org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe", "7"),
    ],
    ids=lambda value: value[-18:] if isinstance(value, str) else "",
)
def test_a_table_that_has_only_a_serde(world, lake, serde, content):
    lake.put("t/file", content)
    world.create_table("db.t", lake.uri("t"), "id bigint", serde={"SerializationLibrary": serde})
    result = world.run("glue.create_dynamic_frame.from_catalog('db', 't').show()")
    assert json.loads(result.stdout) == {"id": 7}
    assert world.query("SELECT id FROM db.t") == [{"id": 7}]


@pytest.mark.parametrize("format", ENCODERS)
def test_dataframes_and_athena_have_these_formats(glue, read, tmp_path, world, lake, format):
    frame = read(parquet_bytes(TYPED), format="parquet").toDF()
    frame.write.format(format).partitionBy("id").save(str(tmp_path / "out"))
    back = glue.spark_session.read.format(format).load(str(tmp_path / "out"))
    assert back.select(frame.columns).orderBy("id").collect() == frame.collect()
    world.mastic("database", "create", "db")
    settings = f"format = '{format}', external_location = '{lake.uri('t')}'"
    world.query(f"CREATE TABLE db.t WITH ({settings}) AS SELECT DATE '2024-05-06' d")
    assert world.query("SELECT * FROM db.t") == [{"d": "2024-05-06"}]
