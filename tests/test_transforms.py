"""The transforms that need no callback."""

import json
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mastic import MasticError
from tests.support.frames import module, records, types
from tests.support.lake import json_lines
from tests.support.world import ENABLE

pytestmark = pytest.mark.both_engines

ORDERS = [
    {"id": 1, "to": {"city": "Oslo", "zip": 1}, "lines": [{"sku": "a", "price": 2}]},
    {"id": 2, "to": None, "lines": [{"sku": "b", "price": "3"}, {"sku": "c"}], "note": "x"},
]
THREE_TYPES = ['{"id":7}\n', '{"id":5000000000}\n', '{"id":"n/a"}\n']


@pytest.fixture
def frame_of(read):
    """Each record is in its own file, and so in its own batch."""
    return lambda *rows: read(*(json_lines([row]) for row in rows))


def test_select_and_drop_reach_into_structs_and_arrays(frame_of):
    orders = frame_of(*ORDERS)
    assert records(orders.select_fields(["lines.sku", "to.zip", "id", "unknown"])) == [
        {"id": 1, "to": {"zip": 1}, "lines": [{"sku": "a"}]},
        {"id": 2, "to": None, "lines": [{"sku": "b"}, {"sku": "c"}]},
    ]
    parts = orders.split_fields(["lines[].price", "to", "note"], "chosen", "rest")
    assert records(parts["rest"]) == [
        {"id": 1, "lines": [{"sku": "a"}]},
        {"id": 2, "lines": [{"sku": "b"}, {"sku": "c"}]},
    ]
    assert list(types(parts["chosen"])) == ["to", "lines", "note"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("a", "z", {"z": 1, "s": {"b": 2}, "l": [{"c": 3}], "d.e": 4}),
        ("s.b", "s.z", {"a": 1, "s": {"z": 2}, "l": [{"c": 3}], "d.e": 4}),
        ("s.b", "z", {"a": 1, "s": {}, "l": [{"c": 3}], "d.e": 4, "z": 2}),
        ("a", "s.z", {"s": {"b": 2, "z": 1}, "l": [{"c": 3}], "d.e": 4}),
        ("a", "n.z", {"s": {"b": 2}, "l": [{"c": 3}], "d.e": 4, "n": {"z": 1}}),
        ("l.c", "l.z", {"a": 1, "s": {"b": 2}, "l": [{"z": 3}], "d.e": 4}),
        ("`d.e`", "z", {"a": 1, "s": {"b": 2}, "l": [{"c": 3}], "z": 4}),
        ("unknown", "a", {"a": 1, "s": {"b": 2}, "l": [{"c": 3}], "d.e": 4}),
        ("a", "s", "two fields the name s"),
        ("l.c", "c", "out of the array l"),
    ],
)
def test_rename(frame_of, old, new, expected):
    renamed = frame_of({"a": 1, "s": {"b": 2}, "l": [{"c": 3}], "d.e": 4}).rename_field(old, new)
    if isinstance(expected, str):
        with pytest.raises(MasticError, match=expected):
            records(renamed)
    else:
        assert json.dumps(records(renamed)) == json.dumps([expected])


@pytest.mark.parametrize(
    ("action", "columns"),
    [
        ("cast:long", {"id": [7, 5000000000, None]}),
        ("project:int", {"id": [7, None, None]}),
        (
            "make_cols",
            {
                "id_int": [7, None, None],
                "id_long": [None, 5000000000, None],
                "id_string": [None, None, "n/a"],
            },
        ),
    ],
)
def test_one_field_of_three_types(read, action, columns):
    for files in (THREE_TYPES, ["".join(THREE_TYPES)]):
        assert pa.table(read(*files).resolveChoice([("id", action)])).to_pydict() == columns
        assert pa.table(read(*files).resolveChoice(choice=action)).to_pydict() == columns


def test_choices_inside_arrays(frame_of):
    orders = frame_of(*ORDERS)
    cast = orders.resolveChoice(("lines[].price", "cast:decimal(4,1)"))
    assert pa.table(cast)["lines"][1][0]["price"].as_py() == Decimal("3.0")
    assert records(orders.resolveChoice(choice="make_struct"))[0]["lines"] == [
        {"sku": "a", "price": {"int": 2, "string": None}}
    ]
    large = frame_of({"l": [{"n": 1}, {"n": 2}]}, {"l": [{"n": 3}, {"n": 300}]})
    with pytest.raises(MasticError, match=r"file1, line 1: The value 300 of l\[\].n is too large"):
        records(large.resolveChoice([("l[].n", "cast:byte")]))
    with pytest.raises(MasticError, match="is not an action"):
        orders.resolveChoice([("id", "cast")])


def test_choices_take_the_types_of_a_table(glue, read):
    glue.spark_session.sql("CREATE DATABASE db")
    glue.spark_session.sql("CREATE TABLE db.t (ID string) USING json LOCATION '/nowhere'")
    frame = read(*THREE_TYPES).resolveChoice(choice="MATCH_CATALOG", database="db", table_name="t")
    assert [row["id"] for row in records(frame)] == ["7", "5000000000", "n/a"]


def test_options_of_to_df(read):
    option = module("dynamicframe").ResolveOption("id", "Project", module("gluetypes").LongType())
    assert [row.id for row in read(*THREE_TYPES).toDF([option]).collect()] == [
        None,
        5 * 10**9,
        None,
    ]


def test_drop_null_fields(frame_of, capsys):
    frame = frame_of({"a": None, "b": None, "s": [{"c": None, "d": 1}], "e.f": None}, {"b": 1})
    kept = module("transforms").DropNullFields.apply(frame=frame)
    assert records(kept) == [{"b": None, "s": [{"d": 1}]}, {"b": 1}]
    assert capsys.readouterr().out == "null_fields ['a', 's.c', '`e.f`']\n"


def test_unnest(frame_of):
    flat = frame_of(*ORDERS).unnest()
    assert list(types(flat)) == ["id", "to.city", "to.zip", "lines", "note"]
    assert records(flat)[0]["lines"] == [{"lines.val.sku": "a", "lines.val.price": 2}]
    with pytest.raises(MasticError, match=r"two fields the name a\.b"):
        records(frame_of({"a": {"b": 1}, "a.b": 2}).unnest())


def test_relationalize(frame_of):
    frame = frame_of(
        {"n": "a", "s": {"l": [{"v": 1, "tags": ["x", "y"]}, {"v": "2"}]}},
        {"n": "b"},
        {"n": "c", "s": {"l": [{"v": 3, "tags": ["z"]}]}},
    )
    tables = module("transforms").Relationalize.apply(frame, "unused", "root")
    assert {name: pa.table(tables.select(name)).to_pydict() for name in tables.keys()} == {  # noqa: SIM118
        "root": {"n": ["a", "b", "c"], "s.l": [1, 2, 3]},
        "root_s.l": {
            "id": [1, 1, 2, 3],
            "index": [0, 1, None, 0],
            "s.l.val.v.int": [1, None, None, 3],
            "s.l.val.v.string": [None, "2", None, None],
            "s.l.val.tags": [1, 2, 3, 4],
        },
        "root_s.l.val.tags": {
            "id": [1, 1, 2, 3, 4],
            "index": [0, 1, None, None, 0],
            "s.l.val.tags.val": ["x", "y", None, None, "z"],
        },
    }


def test_joined_frames_are_relationalized_and_joined_again(frame_of):
    transforms = module("transforms")
    people = frame_of({"id": "a", "contacts": [{"fax": 1}, {"fax": 2}]}, {"id": "b"})
    seats = frame_of({"person": "a", "body": 7}, {"person": "b", "body": 7})
    bodies = frame_of({"id": 7, "name": "Senate"}).rename_field("id", "body_id")
    history = transforms.Join.apply(bodies, people.join("id", "person", seats), "body_id", "body")
    tables = history.drop_fields(["person", "body_id"]).relationalize("history", "unused")
    parents, children = (frame.toDF() for frame in tables.values())
    joined = parents.join(children, parents.contacts == children.id)
    assert set(joined.select("name", parents.id, "`contacts.val.fax`").collect()) == {
        ("Senate", "a", 1),
        ("Senate", "a", 2),
        ("Senate", "b", None),
    }


def test_relationalized_tables_join_across_runs_and_retries(world, lake):
    script = """
        import time
        tables = read().map(lambda r: {**r, "at": time.time()}).relationalize("root", "")
        write(tables["root"], "root/")
        crash_if_asked()
        write(tables["root_l"], "child/")
        job.commit()
    """
    for number, arguments in enumerate([(), ("--crash",), ()]):
        lake.put(f"in/{number}.json", json_lines([{"n": number, "l": [number, number + 10]}] * 2))
        world.run(script, *ENABLE, *arguments, fails=None)
    owners = {row["l"]: row["n"] for row in lake.rows("root/")}
    assert len(owners) == 6
    assert sorted((owners[row["id"]], row["l.val"]) for row in lake.rows("child/")) == sorted(
        [(n, n + more) for n in range(3) for more in (0, 10)] * 2
    )


def test_join_keeps_choices_and_both_keys(frame_of):
    left = frame_of({"id": 1, "v": 5}, {"id": 5000000000, "v": "x"}, {"id": None, "v": 0})
    right = frame_of({"k": {"id": 1}, "v": [1]}, {"k": {"id": 5000000000}}, {"k": {"id": None}})
    joined = module("transforms").Join.apply(left, right, "id", "k.id")
    assert sorted(records(joined), key=lambda row: row["id"]) == [
        {"id": 1, "v": 5, "k": {"id": 1}, ".v": [1]},
        {"id": 5000000000, "v": "x", "k": {"id": 5000000000}, ".v": None},
    ]
    with pytest.raises(MasticError, match="The key v of the first frame is a choice"):
        left.join("v", "k.id", right)
    with pytest.raises(MasticError, match="The second frame has no field key"):
        left.join("id", "key", right)
    assert left.join("id", "key", frame_of()).count() == 0


def test_union_and_merge_match_by_name(frame_of):
    old = frame_of({"id": 1, "v": 1}, {"id": 2, "v": 2})
    new = frame_of({"v": "b", "id": 2, "w": True}, {"id": 3})
    assert records(old.union(new)) == records(old) + records(new)
    assert types(old.union(new)) == {"id": "int", "v": "choice", "w": "boolean"}
    assert records(old.mergeDynamicFrame(new, ["id"])) == [{"id": 1, "v": 1}, *records(new)]


def test_split_rows(frame_of):
    frame = frame_of(*({"s": {"n": n}, "k": "a"} for n in (1, 2.5, "3", 4, None, "x")))
    parts = frame.split_rows({"s.n": {">": 1, "<=": 3}, "k": {"!=": "b"}}, "in", "out")
    assert [row["s"]["n"] for row in records(parts["in"])] == [2.5, "3"]
    assert [row["s"]["n"] for row in records(parts["out"])] == [1, 4, None, "x"]


def test_unbox_json(read):
    texts = ['{"a":1}', None, '{"a":', ' {"a":"x",\n"b":[2]} ', "{}{}", '{"a":[{}', "7", '{"a":2}']
    frame = read(json_lines([{"t": text, "n": n} for n, text in enumerate(texts)]))
    with pytest.raises(MasticError, match="line 3: Unbox, field t"):
        records(frame.unbox("t", "json"))
    unboxed = frame.unbox("t", "json", stageThreshold=4)
    assert [(row["n"], row["t"]) for row in records(unboxed)] == [
        (0, {"a": 1}),
        (1, None),
        (3, {"a": "x", "b": [2]}),
        (7, {"a": 2}),
    ]


def test_unbox_csv(frame_of):
    gluetypes = module("gluetypes")
    fields = (
        gluetypes.Field("n", gluetypes.LongType()),
        gluetypes.Field("s", gluetypes.StringType()),
    )
    schema = json.dumps(gluetypes.StructType(fields).jsonValue())
    frame = frame_of({"t": '1|"a|b"'}, {"t": "2"})
    assert [row["t"] for row in records(frame.unbox("t", "csv", separator="|"))] == [
        {"col0": "1", "col1": "a|b"},
        {"col0": "2"},
    ]
    typed = frame.unbox("t", "csv", separator="|", withSchema=schema)
    assert [row["t"] for row in records(typed)] == [{"n": 1, "s": "a|b"}, {"n": 2}]


def test_dynamodb_wrappers(frame_of):
    item = {"k": {"N": "1"}, "m": {"M": {"l": {"L": [{"S": "a"}, {"BOOL": True}]}}}}
    frame = frame_of({"Item": item}, {"Item": {"k": {"NULL": True}}})
    assert records(frame.simplify_ddb_json()) == [{"k": "1", "m": {"l": ["a", True]}}, {"k": None}]
    assert records(frame.unnest_ddb_json())[0] == {"k": "1", "m": item["m"]["M"]}


def test_spigot(read, tmp_path):
    frame = read(json_lines([{"n": n} for n in range(1000)]))
    assert frame.spigot(str(tmp_path / "sample"), {"topk": 20, "prob": 0.1}).count() == 1000
    (file,) = (tmp_path / "sample").iterdir()
    numbers = [json.loads(line)["n"] for line in file.read_text().splitlines()]
    assert len(numbers) == 20 and 80 < max(numbers) < 500


def test_schema_goes_to_json_and_back(frame_of, tmp_path, glue):
    orders = frame_of(*ORDERS)
    price = orders.schema().getField("lines").dataType.elementType.field_map["price"].dataType
    assert list(price.choices) == ["int", "string"]
    assert records(orders.with_frame_schema(orders.schema())) == records(orders)
    pq.write_table(pa.table({"d": [Decimal("1.50")]}), tmp_path / "d.parquet")
    stored = glue.create_dynamic_frame.from_options(
        "s3", {"paths": [tmp_path / "d.parquet"]}, "parquet"
    )
    assert stored.schema().fields[0].dataType == module("gluetypes").DecimalType(3, 2)


def test_collections(frame_of):
    transforms = module("transforms")
    parts = transforms.SplitFields.apply(frame_of({"a": 1, "b": 2}), ["a"])
    assert records(transforms.SelectFromCollection.apply(dfc=parts, key="frame2")) == [{"b": 2}]
    assert parts.select("unknown").count() == 0
    dropped = transforms.FlatMap.apply(parts, transforms.DropFields, "frame", paths=["a"])
    assert [records(frame) for frame in dropped.values()] == [[{}], [{"b": 2}]]
    contexts = []
    parts.map(lambda frame, context: contexts.append(context), "ctx")
    assert contexts == ["ctx:frame1", "ctx:frame2"]


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**40), 2**40) | st.text("ab", max_size=2),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("xy"), inner),
    max_leaves=5,
)
RECORDS = st.lists(
    st.dictionaries(st.sampled_from("abc"), VALUES, min_size=1), min_size=1, max_size=6
)


@given(rows=RECORDS)
def test_no_result_depends_on_batches(read, frame_of, rows):
    for transform in (
        lambda frame: frame.select_fields(["a.x", "b"]),
        lambda frame: frame.drop_fields(["a.x", "b"]),
        lambda frame: frame.resolveChoice(choice="make_cols"),
        lambda frame: frame.resolveChoice([("a", "cast:long"), ("b", "project:string")]),
        lambda frame: frame.unnest(),
        lambda frame: frame.filter(lambda row: not isinstance(row.get("a"), (str, list))),
        lambda frame: frame.map(lambda row: row),
        lambda frame: list(frame.relationalize("t", "").values())[-1],
        lambda frame: frame.union(frame),
    ):
        together, apart = transform(read(json_lines(rows))), transform(frame_of(*rows))
        assert records(together) == records(apart)
        assert types(together) == types(apart)
    assert records(frame_of(*rows).map(lambda row: row)) == rows


def test_a_joined_field_keeps_its_name_where_the_other_record_lacks_it(frame_of):
    left = frame_of({"k": 1, "v": None}, {"k": 2})
    joined = left.join("k", "id", frame_of({"id": 1, "v": "a"}, {"id": 2, "v": "b"}))
    assert sorted(records(joined), key=lambda row: row["k"]) == [
        {"k": 1, "v": None, "id": 1, ".v": "a"},
        {"k": 2, "v": "b", "id": 2},
    ]


def test_unbox_csv_with_a_header(frame_of):
    frame = frame_of({"t": "a,b\n1,2"}, {"t": "c,a\r\n3,4\n"})
    assert records(frame.unbox("t", "csv", withHeader=True)) == [
        {"t": {"a": "1", "b": "2"}},
        {"t": {"a": "4", "c": "3"}},
    ]
    assert records(frame.unbox("t", "csv", skipFirst=True))[1] == {"t": {"col0": "3", "col1": "4"}}


def test_a_collection_is_written_frame_by_frame(glue, frame_of, tmp_path):
    parts = frame_of({"a": 1, "b": 2}).split_fields(["a"], "one", "two")
    errors = glue.write_from_options(parts, "s3", {"path": tmp_path / "out"}, "json")
    assert {path.parent.name: path.read_text() for path in tmp_path.glob("out/*/*")} == {
        "one": '{"a":1}\n',
        "two": '{"b":2}\n',
    }
    assert len(errors) == 2
