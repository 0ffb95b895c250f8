"""Filter and Map, and error records."""

import contextlib
import json
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from mastic import MasticError
from tests.support.frames import module, records, types
from tests.support.lake import json_lines
from tests.support.world import numbered

pytestmark = pytest.mark.both_engines

TYPED = pa.table(
    {
        "byte": pa.array([1, None], pa.int8()),
        "long": [1, 2],
        "float": pa.array([0.1, None], pa.float32()),
        "decimal": pa.array([Decimal("1.50"), None], pa.decimal128(9, 2)),
        "date": [date(2024, 2, 29), None],
        "time": [datetime(2024, 1, 2, 3, 4, 5, 6007), None],
        "bytes": [b"\xff", b""],
        "map": pa.array([[("k", [1])], []], pa.map_(pa.string(), pa.list_(pa.int64()))),
        "struct": [{"short": 1}, None],
    }
)


@pytest.fixture
def typed(glue, tmp_path):
    pq.write_table(TYPED, tmp_path / "typed.parquet")
    return glue.create_dynamic_frame.from_options(
        "s3", {"paths": [tmp_path / "typed.parquet"]}, "parquet"
    )


def test_types_and_order_survive(typed):
    for made in (typed.map(lambda r: r), typed.map(dict), typed.filter(lambda r: True)):
        assert pa.table(made).equals(pa.table(typed))
    assert types(typed.filter(lambda r: r.long == 2)) == types(typed)


def change(record):
    record["b"] = record["a"] * 2**31
    del record["gone"]
    record["s"]["x"] += 1
    if record["a"] == 2:
        return {"other": record["a"]}
    return record


def test_map_changes_only_what_it_touches(read):
    rows = [{"z": 0, "a": a, "gone": 1, "s": {"x": 1}, "y": None} for a in (0, 1, 2)]
    assert json.dumps(records(read(json_lines(rows)).map(change))) == json.dumps(
        [
            {"z": 0, "a": 0, "s": {"x": 2}, "y": None, "b": 0},
            {"z": 0, "a": 1, "s": {"x": 2}, "y": None, "b": 2**31},
            {"other": 2},
        ]
    )


@pytest.mark.parametrize(
    ("function", "use"),
    [
        (lambda r: r["a"] > r.b and "c" in r and r.get("d", 0), (["a", "b", "c", "d"], [])),
        (change, (["a", "b", "gone", "s", "a", "a"], ["b", "gone"])),
        (lambda r: len(r) > 1, None),
        (lambda r: r.keys(), None),
        (lambda r, k="a": r[k], None),
        (lambda r, k="a": (k if k else "b") in r, None),
        (lambda r: any(r[k] for k in "ab"), None),
        (lambda r: [r[k] for k in "ab"], None),
        (lambda r: eval("r"), None),
        (lambda *r: r[0], None),
        (json.dumps, None),
    ],
)
def test_fields_that_a_function_uses(glue, function, use):
    assert module("dynamic_record").field_use(function, True) == use


def test_filter_leaves_the_types_of_the_rows_that_stay(read):
    frame = read(json_lines([{"a": 1}, {"a": "x", "b": 1}, {"a": None}, {"c": 1}]))
    assert types(frame.filter(lambda r: r["a"] > 0)) == {"a": "int"}


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda r: {"n": 1 / (r["id"] - 2)}, "raised ZeroDivisionError: division by zero"),
        (lambda r: r if r["id"] != 2 else None, 'must return a record, not "None"'),
        (lambda r: {"n": [object() if r["id"] == 2 else 1]}, "a record cannot hold"),
        (lambda r: {"n": "\ud800" if r["id"] == 2 else ""}, "The field n cannot be stored"),
        (lambda r: (r["id"] == 2 and r.update(a=r, b=r)) or r, "nests deeper than the limit"),
        (lambda r: {"n": 10**50 if r["id"] == 2 else 10**20}, "The field n cannot be stored"),
    ],
)
def test_a_failing_function_fails_the_action_until_errors_are_asked_for(read, function, cause):
    frame = read(json_lines(numbered(1, 3))).map(function)
    with pytest.raises(MasticError, match=f"file0, line 2: .*{cause}"):
        frame.count()
    assert frame.errorsCount() == frame.stageErrorsCount() == 1
    (error,) = records(frame.errorsAsDynamicFrame())
    assert json.loads(error["error"]["input"]) == {"id": 2} and cause in error["error"]["msg"]
    assert pa.table(frame).num_rows == 2


def test_thresholds(read):
    def made(**thresholds):
        frame = read('{"a":1}\nbad\n{"a":0}\n{"a":0}\n')
        return frame.filter(lambda r: 1 / r["a"], **thresholds)

    assert made(totalThreshold=3).count() == 1
    with pytest.raises(MasticError, match="more bad records than the totalThreshold of 2"):
        made(totalThreshold=2).assertErrorThreshold()
    with pytest.raises(MasticError, match="more bad records than the stageThreshold of 1"):
        made(totalThreshold=9, stageThreshold=1).count()
    with pytest.raises(MasticError, match="line 2"):
        made(stageThreshold=2).count()
    frame = made()
    assert (frame.errorsCount(), frame.stageErrorsCount()) == (3, 2)
    assert frame.union(frame.drop_fields("a")).errorsCount() == 3


def test_filter_before_a_partitioned_write(world, lake):
    rows = [{"z": n, "day": "d", "a": n or None, "region": "r"} for n in range(3)]
    lake.put("in/a.json", json_lines(rows))
    script = """
        kept = Filter.apply(frame=read(), f=lambda row: row["a"] > 1)
        print([field.name for field in kept.schema()])
        write(kept, partitionKeys=["region", "day"])
    """
    result = world.run(script)
    assert result.stdout == "['z', 'day', 'a', 'region']\n" and "raised TypeError" in result.stderr
    assert lake.rows("out/region=r/day=d/") == [{"z": 2, "a": 2}]


def test_a_map_after_a_query_is_written_with_all_its_fields(glue, write):
    frame = module("dynamicframe").DynamicFrame.fromDF(
        glue.spark_session.range(70_000).sort("id"), glue
    )
    (file,) = write(
        frame.map(lambda r: {"late": 1} if r["id"] == 69_999 else r).coalesce(1), "parquet"
    )
    table = pq.read_table(file)
    assert table.num_rows == 70_000 and table["late"].null_count == 69_999


def test_several_threads_use_one_frame(read):
    frame = read(*[json_lines(numbered(1, 2000))] * 4).map(lambda r: {"n": r["id"] % 5})

    def count(n):
        part = frame.filter(lambda r: r["n"] == n)
        return frame.count(), len(frame.schema().fields), part.toDF().count(), part.count()

    with ThreadPoolExecutor(5) as pool:
        assert list(pool.map(count, range(5))) == [(8000, 1, 1600, 1600)] * 5


def test_map_partitions(read):
    frame = read(json_lines({"id": number} for number in range(10_000)))

    def summarize(index, items):
        ids = [item["record"].id for item in items]
        yield {"record": {"part": index, "first": ids[0], "rows": len(ids)}, "isError": False}

    assert records(frame.mapPartitionsWithIndex(summarize)) == [
        {"part": 0, "first": 0, "rows": 10_000}
    ]
    thirds = records(frame.repartition(3).mapPartitionsWithIndex(summarize))
    assert [(row["first"], row["rows"]) for row in thirds] == [
        (0, 3333),
        (3333, 3333),
        (6666, 3334),
    ]
    firsts = frame.map(lambda row: row).repartition(2).mapPartitions(lambda items: [next(items)])
    assert sorted(row.id for row in firsts.toDF().collect()) == [0, 5000]
    late = frame.mapPartitions(lambda items: [*items, {"record": {"id": "x", "more": 1}}])
    assert (late.count(), types(late)) == (10_001, {"id": "choice", "more": "int"})


def test_faults_in_map_partitions(read):
    def swallow(items):
        with contextlib.suppress(Exception):
            yield from items

    frame = read('{"id": 1}')
    with pytest.raises(Exception, match="mapPartitions raised ZeroDivisionError"):
        frame.mapPartitions(lambda items: [1 / 0]).count()
    with pytest.raises(Exception, match="must give items such as"):
        frame.mapPartitions(lambda items: [{"id": 1}]).count()
    with pytest.raises(Exception, match="file0, line 1"):
        read("{").mapPartitions(swallow).count()
    marked = frame.mapPartitions(lambda items: [*items, {"isError": True, "errorMessage": "no"}])
    assert (marked.errorsCount(), records(marked)) == (1, [{"id": 1}])
