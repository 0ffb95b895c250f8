import json
import xml.etree.ElementTree as ET

import pytest

from tests.support.frames import module, records, types
from tests.support.samples import XML
from tests.support.world import ENABLE


def test_elements_attributes_and_text(read):
    frame = read(XML, format="xml", rowTag="row")
    assert records(frame) == [
        {
            **{"zip": "007", "total": {"_unit": "EUR", "_VALUE": 1.5}, "paid": True},
            **{"item": ["a & b", "</row>"], "gap": "", "_id": 1, "_when": "a>b"},
        },
        {"item": "é", "address": {"city": "Oslo"}, "_id": 5000000000},
        {"_id": 3},
    ]
    assert types(frame)["item"] == "choice"


def test_options(read):
    text = '<row n="1"><a u="m"> 2 </a><b></b></row>'

    def first(**options):
        return records(read(text, format="xml", rowTag="row", **options))[0]

    assert first(attributePrefix="@", valueTag="v") == {
        "a": {"@u": "m", "v": " 2 "},
        "b": "",
        "@n": 1,
    }
    plain = {"excludeAttribute": True, "ignoreSurroundingSpaces": True}
    assert first(**plain, treatEmptyValuesAsNulls=True) == {"a": 2, "b": None}
    latin = "<row><a>é</a></row>".encode("latin1")
    assert records(read(latin, format="xml", rowTag="row", encoding="ISO-8859-1")) == [{"a": "é"}]
    with pytest.raises(Exception, match=r"line 1.*not valid UTF-8"):
        read(latin, format="xml", rowTag="row").count()


def test_a_schema_keeps_text_and_makes_arrays(read):
    g = module("gluetypes")
    fields = [g.Field("v", g.StringType()), g.Field("n", g.ArrayType(g.LongType()))]
    schema = json.dumps(g.StructType(fields).jsonValue())
    frame = read("<row><v>1.10</v><n>1</n></row>", format="xml", rowTag="row", withSchema=schema)
    assert records(frame) == [{"v": "1.10", "n": [1]}]


def test_what_is_written_reads_back(read, write):
    rows = [
        {"a": 'x<&>"\r\n', "list": [1, None, 2], "s": {"_unit": "m\t", "_VALUE": 2.5}, "_id": 1},
        {"a": 7, "_id": 2},
    ]
    (file,) = write(read("\n".join(map(json.dumps, rows))), "xml")
    assert [row.findtext("a") for row in ET.parse(file).getroot()] == ['x<&>"\r\n', "7"]
    assert records(read(file.read_bytes(), format="xml", rowTag="record")) == rows
    for text, fault in {'{"a b": 1}': 'name "a b"', '{"a": "\\u0001"}': "control"}.items():
        with pytest.raises(Exception, match=fault):
            write(read(text), "xml")


def test_a_large_file_on_one_line(read):
    rows = "".join(f"<row><id>{number}</id><!-- {'x' * 50} --></row>" for number in range(30_000))
    frame = read(f"<all><!--{'y' * 600_000}-->{rows}</all>", format="xml", rowTag="row")
    assert [row["id"] for row in records(frame)] == list(range(30_000))


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("<all>\n<row><a>1</b></row></all>", "line 2.*malformed"),
        ("<all><row><a>1</a></row>\n<row><a>", "line 2.*cut short"),
        ("<all><row><a>1</a></row>", "cut short"),
        ("<all><Row/></all>", "differ only by case"),
        ('{"a": 1}', "not XML"),
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "secret">]><row>&e;</row>', "Entities"),
        ("<row>" + "<a>" * 200 + "</a>" * 200 + "</row>", "deeper than the limit"),
    ],
)
def test_faults_are_named(read, text, fault):
    with pytest.raises(Exception, match=f"file0.*{fault}"):
        records(read(text, format="xml", rowTag="row"))


def test_a_bad_record_is_kept_whole(read):
    bad = "<row>\n<a>2</b>\n</row>"
    frame = read(
        f"<all><row><a>1</a></row>{bad}<row><a>3</a></row></all>", format="xml", rowTag="row"
    )
    assert [row["error"]["input"] for row in records(frame.errorsAsDynamicFrame())] == [bad]
    assert records(frame) == [{"a": 1}, {"a": 3}]


def test_a_grown_file_gives_only_its_new_rows(world, lake):
    for last in (3, 5):
        rows = "".join(f"<row><id>{number}</id></row>\n" for number in range(last))
        lake.put("in/a.xml", f"<all>\n{rows}</all>\n")
        world.run("write(read(format='xml', rowTag='row')); job.commit()", *ENABLE)
    assert lake.ids("out/") == list(range(5))
