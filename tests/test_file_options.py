"""The options of file sources and sinks that are not about one format's values."""

import json
import zlib

import pyarrow as pa
import pytest

from tests.support.frames import module, records, types
from tests.support.marks import on_both_stores
from tests.support.world import ENABLE, numbered, shown

DOCUMENT = {"meta": {"data": [9]}, "data": [{"id": 1, "in": [{"id": 3}]}, None, {"id": 2}], "n": 5}


@pytest.mark.parametrize(
    ("path", "ids"),
    [
        ("$.data[*]", [1, 2]),
        ("$.data", [1, 2]),
        ("$['data'][2]", [2]),
        ("$.data.[*].in[*]", [3]),
        ("$.data[5]", []),
    ],
)
@pytest.mark.parametrize("indent", [None, 0, 2])
def test_json_path(read, path, ids, indent):
    twice = json.dumps(DOCUMENT, indent=indent) + "\n" + json.dumps(DOCUMENT)
    assert [row["id"] for row in records(read(twice, jsonPath=path))] == ids * 2


def test_json_path_over_the_members_of_a_large_document(read):
    members = {f"key{row['id']}": row for row in numbered(1, 50_000, text="x" * 30)}
    text = json.dumps({"skipped": list(range(200_000)), "by": members})
    assert records(read(text, jsonPath="$.by.*")) == list(members.values())


@pytest.mark.parametrize(
    ("text", "path", "fault"),
    [
        ('{"Data": []}', "$.data[*]", "matches nothing"),
        ('{"data": [1]}', "$.data[*]", "not an object"),
        ('{"data": [{"id": 1},', "$.data[*]", "cut short"),
        ('{"data": [{"id": 1},\n{"id" 2}]}', "$.data[*]", "line 2"),
        ("{}", "$..data", r"\$\.\.data.* is not supported"),
    ],
)
def test_json_path_faults(read, text, path, fault):
    with pytest.raises(Exception, match=fault):
        read(text, jsonPath=path).count()


def test_a_grown_document_gives_only_its_new_rows(world, lake):
    for last in (3, 5):
        lake.put("in/a.json", json.dumps({"data": numbered(1, last, s={"a": [1]})}, indent=1))
        world.run("write(read(jsonPath='$.data[*]')); job.commit()", *ENABLE)
    assert lake.ids("out/") == [1, 2, 3, 4, 5]


def test_with_schema(read):
    g = module("gluetypes")
    fields = [g.Field("id", g.LongType()), g.Field("day", g.DateType())]
    schema = json.dumps(g.StructType(fields).jsonValue())
    for frame in (
        read('{"day": "2024-05-06", "id": "7", "other": 1}', withSchema=schema),
        read("7,2024-05-06", format="csv", withSchema=schema),
        read("DAY,id\n2024-05-06,7", format="csv", withSchema=schema, withHeader=True),
    ):
        assert types(frame) == {"id": "long", "day": "date"}
        assert records(frame) == [{"id": 7, "day": "2024-05-06"}]


def hadoop_blocks(content, codec):
    plain = b""
    while content:
        size, stored = int.from_bytes(content[:4]), int.from_bytes(content[4:8])
        plain += pa.decompress(content[8 : 8 + stored], size, codec, asbytes=True)
        content = content[8 + stored :]
    return plain


@pytest.mark.parametrize("compression", ["snappy", "lz4", "deflate"])
def test_hadoops_compressions_of_text(glue, read, write, compression):
    rows = numbered(1, 20_000, text="abc")
    (file,) = write(read("\n".join(map(json.dumps, rows))), "json", compression=compression)
    content = file.read_bytes()
    plain = (
        zlib.decompress(content)
        if compression == "deflate"
        else hadoop_blocks(content, compression.replace("lz4", "lz4_raw"))
    )
    assert (file.suffix, json.loads(plain.splitlines()[0])) == ("." + compression, rows[0])

    def back():
        return records(glue.create_dynamic_frame.from_options("s3", {"paths": [file]}, "json"))

    assert back() == rows
    file.write_bytes(content[:-9])
    with pytest.raises(Exception, match=f"{file.name}: The file is damaged"):
        back()


@on_both_stores
def test_wildcards(world, lake):
    for number, key in enumerate(
        ["a1/x.json", "a2/y.json", "a2/deep/z.json", "b/x.json", "c[1]/x"]
    ):
        lake.put_rows(f"in/{key}", [{"id": number}])
    script = """
        for path, recurse in [("a*", False), ("a?/", True), ("{a1,b}/*.json", False), ("c[1]", False)]:
            print([row.id for row in read("in/" + path, recurse=recurse).toDF().collect()])
    """
    assert shown(world.run(script)) == [[0, 1], [0, 2, 1], [0, 3], [4]]


@pytest.mark.parametrize("new_lake", ["s3"], indirect=True)
def test_storage_classes_can_be_left_out(world, lake):
    lake.put_rows("in/a.json", [{"id": 1}])
    lake._client.put_object(
        Bucket=lake.bucket, Key="in/b.json", Body=b'{"id": 2}', StorageClass="REDUCED_REDUNDANCY"
    )
    script = "read(excludeStorageClasses=['GLACIER', 'REDUCED_REDUNDANCY']).show()"
    assert shown(world.run(script)) == [{"id": 1}]
