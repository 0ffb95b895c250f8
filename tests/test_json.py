import bz2
import gzip
import json
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mastic import MasticError
from tests.support.lake import json_lines
from tests.support.world import numbered

# With no time in it, so that every process gives a test the same name.
gzipped = partial(gzip.compress, mtime=0)
ROWS = [{"a": 1, "b": {"c": "é\n"}}, {"a": 2, "b": {"c": "}{"}}]
LINES = json_lines(ROWS)


def rows_of(files):
    return [json.loads(line) for path in files for line in path.read_bytes().splitlines()]


@pytest.mark.parametrize(
    "content",
    [
        LINES,
        LINES.rstrip(),
        "\ufeff" + LINES.replace("\n", "\r\n\r\n"),
        LINES.replace("\n", ""),
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
        "[\n" + LINES.strip().replace("\n", ",\n") + "\n]\n",
        "\n".join(json.dumps(row, indent="\t", ensure_ascii=False) for row in ROWS),
        gzipped(LINES.encode()),
        gzipped(LINES[:9].encode()) + gzipped(LINES[9:].encode()),
        bz2.compress(LINES.encode()),
        pa.compress(LINES.encode(), "zstd", asbytes=True),
    ],
)
@pytest.mark.parametrize("multi_line", [False, True])
def test_every_layout_gives_the_same_rows(read, content, multi_line):
    assert pa.table(read(content, multiLine=multi_line)).to_pylist() == ROWS


@pytest.mark.parametrize("content", ["", "\n \n", "[]", " [ ]\n"])
def test_a_file_without_records(read, content):
    assert read(content).count() == 0


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"a":1}\n{"a":\n{"a":3}\n', "line 2: The JSON record is not closed.*multiLine"),
        ('{"a":1}\n{"a":"x\n{"a":3}\n', "line 2: .*closing quote"),
        ('{"a":1}\n\n{"a":tru}', "line 3: .*expected a value"),
        ('{"a":01}', "leading zeros"),
        ('{"a":1,}', "a key in double quotes"),
        ('{"a":1,"skipped":[1 2]}', "a comma or ]"),
        ('{"a":"\\ud800"}', "surrogate"),
        ('{"a":1,"a":2}', 'The key "a" appears twice'),
        ("[1, 2]", "a record that starts with"),
        ('[{"a":1},\n{"a":2},\n', "never closed"),
        ('{"a":' + "[" * 101 + "]" * 101 + "}", "deeper than the limit of 100"),
        (b'{"a":1}\n{"a":"\xe9"}\n', "line 2: The text is not valid UTF-8"),
        ('{"a":1}'.encode("utf-16"), "saved as UTF-16"),
        (gzipped(LINES.encode() * 99)[:-20], "damaged, cut short or not gzip"),
    ],
)
def test_bad_input_is_named(read, content, message):
    frame = read(content).apply_mapping([("a", "a")])
    with pytest.raises(MasticError, match=f"file0.*{message}"):
        frame.count()


def test_types_are_chosen_for_each_value(read, capsys):
    files = ['{"id":7,"l":[]}', '{"id":5000000000,"n":null}', '{"id":"n/a","l":[{"x":1.5}]}']
    read(*files).printSchema()
    assert capsys.readouterr().out.splitlines() == [
        "root",
        "|-- id: choice",
        "|    |-- int",
        "|    |-- long",
        "|    |-- string",
        "|-- l: array",
        "|    |-- element: struct",
        "|    |    |-- x: double",
        "|-- n: null",
        "",
    ]


def test_a_key_that_first_appears_at_the_end(read, write):
    frame = read('{"a":{"x":1}}\n' * 400_000 + '{"a":{"x":1,"y":2},"b":"late"}\n')
    (path,) = write(frame, "parquet")
    for table in (pq.read_table(path), pa.table(frame)):
        flat = table.flatten()
        assert flat.num_rows == 400_001
        assert flat["a.y"].drop_null().to_pylist() == [2]
        assert flat["b"].drop_null().to_pylist() == ["late"]


def test_int_and_long_are_written_as_long_and_other_choices_as_structs(read, write):
    (path,) = write(read('{"n":1,"x":1}\n{"n":5000000000,"x":"a"}'), "parquet")
    assert pq.read_table(path).to_pylist() == [
        {"n": 1, "x": {"int": 1, "string": None}},
        {"n": 5_000_000_000, "x": {"int": None, "string": "a"}},
    ]


@pytest.mark.parametrize("indent", [None, 1])
def test_splits_meet_exactly_and_keep_the_order(read, write, indent):
    rows = [{"id": n, "text": "x" * (9_000_000 if n == 70 else n % 900)} for n in range(15_000)]
    frame = read("\n".join(json.dumps(row, indent=indent) for row in rows))
    assert frame.getNumPartitions() > 2
    assert rows_of(write(frame, "json")) == rows


def test_an_array_on_one_long_line(read):
    assert read(json.dumps(numbered(1, 100_000, pad="x" * 100))).count() == 100_000


def test_a_record_past_the_limit_is_refused(read):
    frame = read(gzipped(b'{"a":"' + b"x" * (200 << 20), compresslevel=1))
    with pytest.raises(MasticError, match="line 1: The record is longer than the limit of 128 MiB"):
        frame.count()


def test_the_first_bad_record_is_the_one_reported(read):
    lines = [json.dumps({"id": n, "pad": "x" * 200}) for n in range(70_000)]
    lines[19_000] = lines[19_700] = lines[50_000] = "{oops"
    with pytest.raises(MasticError, match="line 19001:"):
        read("\n".join(lines)).count()


@pytest.mark.parametrize(
    ("compression", "suffix"), [("gzip", ".gz"), ("bzip2", ".bz2"), ("zstd", ".zst")]
)
def test_compressed_output(read, write, compression, suffix):
    rows = numbered(1, 60_000, pad="x" * 80)
    (path,) = write(read(json_lines(rows)), "json", compression=compression)
    assert path.suffix == suffix
    assert [json.loads(line) for line in pa.input_stream(path).read().splitlines()] == rows


KEYS = st.sampled_from(["a", "b", "A", "", 'q"\\', "é", "a_name_longer_than_sixteen_bytes"])
SCALARS = st.none() | st.booleans() | st.integers(-(10**30), 10**30) | st.text()
VALUES = st.recursive(
    SCALARS | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@given(st.lists(st.dictionaries(KEYS, VALUES), max_size=12), st.booleans())
def test_any_records_survive_json_to_json(read, write, rows, escaped):
    text = "\n".join(json.dumps(row, ensure_ascii=escaped) for row in rows)
    written = rows_of(write(read(text), "json"))
    assert json.dumps(written, sort_keys=True) == json.dumps(rows, sort_keys=True)


def test_bad_records_can_be_kept(world, lake):
    good = json_lines(numbered(1, 2)).encode()
    lake.put("in/a.json", b'{"id":9,"extra":\n' + good + b'nonsense\n{"id":"\xff"}\n{"id":3}')
    world.run("write(read())", fails="a.json, line 1")
    assert lake.keys("out/") == []

    result = world.run("f = read(); f.count(); write(f)", "--bad-records", "keep")

    assert lake.rows("out/") == numbered(1, 3)
    assert "3 bad records set aside" in result.stderr
    kept = rows_of((world.home / "bad-records").iterdir())
    assert [entry.get("record") for entry in kept] == ['{"id":9,"extra":', "nonsense", None]
    assert kept[1]["place"].endswith("a.json, line 4")
    assert kept[2]["record_base64"] == "eyJpZCI6Iv8ifQ=="
