"""Files as Windows, spreadsheets and people save them give a clean file's rows, or say why not."""

import gzip
import json

import pytest

from tests.support.world import shown

ROWS = [{"id": 1, "day": "2024-05-06"}, {"id": 2, "day": "2024-11-23"}]
CSV = "id,day\n1,2024-05-06\n2,2024-11-23\n"
JSON = "".join(json.dumps(row) + "\n" for row in ROWS)
SCRIPT = """
    frame = read(format={!r}, withHeader=True)
    frame.apply_mapping([("id", "string", "id", "long"), ("day", "string", "day", "date")]).show()
"""


def saved(text):
    return [
        "\ufeff" + text.replace("\n", "\r\n"),
        "\n" + text.replace("\n", "\n\n"),
        text.rstrip(),
        text.replace("id", "ID").replace("day", "Day"),
    ]


@pytest.mark.parametrize(
    ("format", "text"),
    [
        *(("csv", text) for text in saved(CSV)),
        *(("json", text) for text in saved(JSON)),
        ("csv", CSV.replace(",", " , ")),
        ("csv", "sep=,\r\n" + CSV),
        ("json", json.dumps(ROWS, indent="\t")),
    ],
)
def test_the_same_rows(world, lake, format, text):
    lake.put("in/a", text)
    assert shown(world.run(SCRIPT.format(format))) == ROWS


@pytest.mark.parametrize(
    ("format", "content", "cause"),
    [
        ("csv", CSV.replace(",", ";"), "holds ';'"),
        ("csv", "sep=;\n" + CSV.replace(",", ";"), "its separator is ';'"),
        ("csv", "Sales in May\n" + CSV, "no title stands above the header"),
        ("csv", "Sales in May,,\n" + CSV, "looks like a title"),
        ("csv", CSV.encode("utf-16"), "saved as UTF-16"),
        ("csv", CSV.replace("2,", "é,").encode("cp1252"), "line 3: The text is not valid UTF-8"),
        ("csv", CSV[:-12], "line 3: Wrong number of CSV fields"),
        ("csv", gzip.compress(CSV.encode())[:-9], "damaged, cut short"),
        ("json", JSON[:-5], "line 2"),
        ("json", json.dumps(ROWS)[:-1], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_an_error_that_names_the_cause(world, lake, format, content, cause):
    lake.put("in/a", content)
    assert lake.uri("in/a") in world.run(SCRIPT.format(format), fails=cause).stderr


@pytest.mark.parametrize("spelling", ["06/05/2024", "6.5.2024", "May 6 2024", "45418"])
def test_another_spelling_of_a_date_is_counted_with_a_sample(world, lake, spelling):
    lake.put("in/a", CSV.replace("2024-05-06", spelling))
    result = world.run(SCRIPT.format("csv"))
    assert shown(result) == [{"id": 1, "day": None}, ROWS[1]]
    assert f'"{spelling}"' in result.stderr
