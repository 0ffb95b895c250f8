import json
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pytest

from mastic import MasticError
from tests.support.lake import json_lines

pytestmark = pytest.mark.both_engines


def mapped(read, rows, *mappings, **options):
    return pa.table(read(json_lines(rows)).apply_mapping(list(mappings), **options)).to_pylist()


@pytest.mark.parametrize(
    ("value", "target", "expected"),
    [
        (" 12 ", "int", 12),
        ("1.9", "bigint", 1),
        (-1.9, "short", -1),
        ("", "long", None),
        ("n/a", "long", None),
        (7, "double", 7.0),
        (7, "String", "7"),
        (1.0e21, "varchar(9)", "1.0E21"),
        ("Yes", "boolean", True),
        (0, "boolean", False),
        (True, "int", 1),
        (0.125, "decimal(7,2)", Decimal("0.13")),
        ("-1e2", "decimal", Decimal("-100.00")),
        ("2024-02-29", "date", date(2024, 2, 29)),
        ("2023-02-29", "date", None),
        ("2024-05-06T07:08:09.5+02:00", "timestamp", datetime(2024, 5, 6, 5, 8, 9, 500000, UTC)),
        (1500, "timestamp", datetime(1970, 1, 1, 0, 0, 1, 500000, UTC)),
        ([1, "a"], "string", '[1,"a"]'),
        (["1", 2], "array<int>", [1, 2]),
        ([{"a": 1}], "array", [{"a": 1}]),
        ({"A": "1", "z": 0}, "struct<a:int,b:int>", {"a": 1, "b": None}),
        ({"k": 1}, "map<string,long>", [("k", 1)]),
        ("é", "binary", "é".encode()),
        (None, "int", None),
    ],
)
def test_casts(read, value, target, expected):
    (row,) = mapped(read, [{"v": value}], ("v", "v", target))
    assert row["v"] == expected and type(row["v"]) is type(expected)


def test_paths_order_and_case(read):
    rows = [{"a": {"b": 1}, "x.y": 2, "ID": 3, "dropped": 0}, {"id": 4, "a": "text"}]
    mappings = [("id", "n.id"), ("`x.y`", "flat"), ("a.b", "n.b"), ("id", "again"), ("no", "none")]
    assert json.dumps(mapped(read, rows, *mappings)) == json.dumps(
        [
            {"n": {"id": 3, "b": 1}, "flat": 2, "again": 3, "none": None},
            {"n": {"id": 4, "b": None}, "flat": None, "again": 4, "none": None},
        ]
    )
    assert mapped(read, rows, ("id", "id"), case_sensitive=True) == [{"id": None}, {"id": 4}]


def test_each_value_of_a_choice_converts_from_its_own_type(read):
    rows = [{"id": 7}, {"id": 5_000_000_000}, {"id": "n/a"}, {"id": "8"}]
    result = mapped(read, rows, ("id", "choice", "id", "long"))
    assert [row["id"] for row in result] == [7, 5_000_000_000, None, 8]


@pytest.mark.parametrize(("declared", "remarks"), [("long", True), ("string", False)])
def test_the_wrong_source_type_is_converted_and_reported(world, lake, declared, remarks):
    lake.put_rows("in/a.json", [{"n": "1"}, {"n": "2"}])
    script = f'f = read().apply_mapping([("n", "{declared}", "n", "long")]); f.count(); write(f)'
    report = world.run(script).stderr
    assert lake.rows("out/") == [{"n": 1}, {"n": 2}]
    remark = "n is declared long but held string values, which were converted: 2\n"
    assert (remark in report) == remarks and ("counted" in report) == remarks


def test_text_that_does_not_convert_is_counted(world, lake):
    lake.put_rows("in/a.json", [{"n": "x"}, {"n": ""}, {"n": "y"}])
    report = world.run('write(read().apply_mapping([("n", "string", "n", "int")]))').stderr
    assert 'do not convert to int became null: 2, such as "x"' in report


def test_a_source_that_no_record_has_is_reported(world, lake):
    lake.put_rows("in/a.json", [{"Name": "x"}, {"a.b": 1}])
    script = 'write(read().apply_mapping([("name", "n"), ("nmae", "m"), ("a.b", "b")]))'
    assert "has the fields nmae, so they are null" in world.run(script).stderr


def test_an_overflow_is_a_bad_record(world, lake):
    lake.put_rows("in/a.json", [{"n": 1}, {"n": 2**40, "other": "kept"}])
    script = 'write(read().apply_mapping([("n", "long", "n", "int")]))'
    world.run(script, fails="a.json, line 2: The value 1099511627776 of n is too large for int")
    world.run(script, "--bad-records", "keep")
    assert lake.rows("out/") == [{"n": 1}]
    (kept,) = (world.home / "bad-records").iterdir()
    assert json.loads(json.loads(kept.read_text())["record"]) == {"n": 2**40, "other": "kept"}


@pytest.mark.parametrize(
    ("mappings", "error", "message"),
    [
        ([["a", "a"]], TypeError, "must be a tuple"),
        ([("a", "int", "a", "number")], MasticError, 'field a: "number" is not a type'),
        ([("a", "x"), ("b", "x.y")], MasticError, "two mappings to x.y"),
        ([("a[].b", "b")], MasticError, "inside an array"),
    ],
)
def test_bad_mappings(read, mappings, error, message):
    with pytest.raises(error, match=message):
        read("{}").apply_mapping(mappings)
