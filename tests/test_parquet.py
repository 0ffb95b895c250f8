import random
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mastic import MasticError
from tests.support.lake import parquet_bytes

INSTANTS = [datetime(9999, 12, 31, 23, 59, 59, 999999), datetime(2021, 6, 9, 3, 2, 37)]
INT96 = parquet_bytes(pa.table({"at": INSTANTS}), use_deprecated_int96_timestamps=True)

LEAVES = {
    pa.bool_(): lambda r: r.random() < 0.5,
    pa.int8(): lambda r: r.randint(-128, 127),
    pa.int16(): lambda r: r.randint(-3, 3),
    pa.int32(): lambda r: r.randint(-(2**31), 2**31 - 1),
    pa.int64(): lambda r: r.choice([0, -(2**63), 2**63 - 1, r.randint(0, 300)]),
    pa.float32(): lambda r: r.randint(-99, 99) / 4,
    pa.float64(): lambda r: r.uniform(-1e9, 1e9),
    pa.decimal128(7, 2): lambda r: Decimal(r.randint(-99999, 99999)).scaleb(-2),
    pa.decimal128(18, 0): lambda r: Decimal(r.randint(-9, 9)),
    pa.decimal128(38, 3): lambda r: Decimal(r.randint(-(10**25), 10**25)).scaleb(-3),
    pa.date32(): lambda r: date.fromordinal(r.randint(1, 900_000)),
    pa.timestamp("us"): lambda r: r.choice(INSTANTS),
    pa.timestamp("us", "UTC"): lambda r: datetime.fromtimestamp(r.randint(0, 2**31), UTC),
    pa.string(): lambda r: r.choice(["", "é", "a" * 15, "a" * 16, "z\0" * 40, str(r.random())]),
    pa.binary(): lambda r: r.randbytes(r.randint(0, 3)),
}
TYPES = st.recursive(
    st.sampled_from(list(LEAVES)),
    lambda inner: (
        inner.map(pa.list_)
        | inner.map(lambda value: pa.map_(pa.string(), value))
        | st.lists(inner, min_size=1, max_size=3).map(
            lambda types: pa.struct((f"f{i}", kind) for i, kind in enumerate(types))
        )
    ),
    max_leaves=5,
)


def random_value(kind, r, nulls):
    if r.random() < nulls:
        return None
    if pa.types.is_map(kind):
        return [(f"k{i}", random_value(kind.item_type, r, nulls)) for i in range(r.randint(0, 2))]
    if pa.types.is_list(kind):
        return [random_value(kind.value_type, r, nulls) for _ in range(r.choice([0, 1, 2, 3]))]
    if pa.types.is_struct(kind):
        return {field.name: random_value(field.type, r, nulls) for field in kind}
    return LEAVES[kind](r)


@given(TYPES, st.sampled_from([1, 9, 700]), st.sampled_from([0, 0.02, 0.5, 1]), st.integers())
def test_any_table_survives_a_partitioned_rewrite(read, write, kind, count, nulls, seed):
    r = random.Random(seed)
    values = pa.array([random_value(kind, r, nulls) for _ in range(count)], kind)
    table = pa.table({"v": values, "key": [r.randint(0, 2) for _ in range(count)]})
    frame = read(parquet_bytes(table, row_group_size=250), format="parquet")
    assert pa.table(frame).to_pylist() == table.to_pylist()
    files = write(frame, "parquet", partitionKeys=["key"])
    written = pa.concat_tables(pq.ParquetFile(path).read() for path in files)
    assert written["v"].type == kind
    assert written["v"].to_pylist() == table.sort_by("key")["v"].to_pylist()


@pytest.mark.parametrize("kind", LEAVES, ids=str)
def test_statistics_are_the_least_and_greatest_value(read, write, kind):
    r = random.Random(1)
    values = pa.array([random_value(kind, r, 0.1) for _ in range(300)], kind)
    (path,) = write(read(parquet_bytes(pa.table({"v": values})), format="parquet"), "parquet")
    found = pq.ParquetFile(path).metadata.row_group(0).column(0).statistics
    assert {"min": found.min, "max": found.max} == pc.min_max(values).as_py()
    assert found.null_count == values.null_count


@pytest.mark.parametrize("compression", ["snappy", "gzip", "zstd", "lz4", "uncompressed"])
def test_many_pages_and_row_groups(read, write, compression):
    numbers = pa.array(range(400_000))
    lists = pa.ListArray.from_arrays(pa.array(range(0, 400_001, 2)), numbers)
    table = pa.table({"l": lists, "s": pc.utf8_lpad(numbers[::2].cast("string"), 100)})
    frame = read(parquet_bytes(table, row_group_size=30_000), format="parquet")
    (path,) = write(frame, "glueparquet", compression=compression)
    assert path.name.endswith(f"-{compression}.parquet")
    assert pq.ParquetFile(path).num_row_groups > 1
    assert pq.read_table(path).equals(table)


def test_int96_is_exact(read, write):
    expected = [instant.replace(tzinfo=UTC) for instant in INSTANTS]
    frame = read(INT96, format="parquet")
    assert pa.table(frame)["at"].to_pylist() == expected
    assert pq.read_table(write(frame, "parquet")[0])["at"].to_pylist() == expected


def test_int96_is_exact_in_postgresql(world, lake, db):
    lake.put("in/a.parquet", INT96)
    world.run('load(read(format="parquet"))')
    assert db.sql("SELECT at FROM target") == [(instant,) for instant in INSTANTS]


def test_types_that_frames_lack_are_widened(read):
    table = pa.table(
        {
            "u": pa.array([2**64 - 1], pa.uint64()),
            "d": pa.array(["x"]).dictionary_encode(),
            "s": pa.array(["y"], pa.large_string()),
            "l": pa.array([[1, 2]], pa.list_(pa.uint8(), 2)),
            "t": pa.array([1500], pa.timestamp("ms")),
        }
    )
    assert pa.table(read(parquet_bytes(table), format="parquet")).to_pylist() == table.to_pylist()


def test_files_with_different_columns_are_merged(read):
    files = [parquet_bytes([{"a": 1}]), parquet_bytes([{"b": {"x": "y", "z": 2}, "a": 2}])]
    frame = read(*files, format="parquet")
    assert frame.count() == 2
    mapped = frame.apply_mapping([("A", "a"), ("b.z", "z")])
    assert pa.table(mapped).to_pylist() == [{"a": 1, "z": None}, {"a": 2, "z": 2}]


@pytest.mark.parametrize(
    "content", [INT96[:-30], b"not parquet", INT96[:4] + b"\xff" * 20 + INT96[24:]]
)
def test_a_damaged_file_is_named(read, content):
    with pytest.raises(MasticError, match="file0: The file is damaged, cut short or not Parquet"):
        read(content, format="parquet").show()


def test_pages_that_snappy_cannot_shorten_read_back(read, write):
    generator = random.Random(1)
    table = pa.table({"hash": [generator.randbytes(16).hex() for _ in range(50_000)]})
    (file,) = write(read(parquet_bytes(table), format="parquet"), "parquet")
    assert pq.read_table(file) == table
