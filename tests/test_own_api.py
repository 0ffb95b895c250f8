"""Mastic's own operations, which the console uses, and the serving of its files."""

import base64
import json
from contextlib import closing

import pytest

from tests.support.api import connect
from tests.support.marks import on_both_stores
from tests.support.servers import wait_until
from tests.support.world import ENABLE, numbered, run_id


def ask(world, operation, fails=False, **request):
    result = world.mastic("api", "mastic", operation, "-", stdin=json.dumps(request), fails=fails)
    return None if fails else json.loads(result.stdout)


def pages(world, operation, **request):
    replies = [ask(world, operation, **request)]
    while "NextToken" in replies[-1]:
        replies.append(ask(world, operation, **request, NextToken=replies[-1]["NextToken"]))
    return replies


def listed(world, operation, member, **request):
    return [
        item for page in pages(world, operation, MaxResults=2, **request) for item in page[member]
    ]


@on_both_stores
def test_a_script_file_is_replaced_only_by_who_has_read_it(world, lake):
    place = {"ScriptLocation": lake.uri("job.py")}
    ask(world, "GetScriptFile", fails="There is no script", **place)
    first = ask(world, "PutScriptFile", Script="é = 1", **place)["Version"]
    assert ask(world, "GetScriptFile", **place) == {"Script": "é = 1", "Version": first}
    ask(world, "PutScriptFile", fails="has changed", Script="lost", **place)
    ask(world, "PutScriptFile", Script="second", Version=first, **place)
    ask(world, "PutScriptFile", fails="has changed", Script="lost", Version=first, **place)
    assert lake.get("job.py") == b"second"
    lake.put("job.py", "é".encode("latin-1"))
    ask(world, "GetScriptFile", fails="not UTF-8", **place)


def test_script_files_stay_out_of_the_home(world):
    made = ask(world, "PutScriptFile", Script="")["ScriptLocation"]
    assert made.startswith(f"{world.home}/warehouse/scripts/")
    (secret := world.home / "credentials").write_text("mine")
    ask(world, "GetScriptFile", fails="credentials", ScriptLocation=str(secret))
    ask(world, "PutScriptFile", fails="new", Script="", ScriptLocation=str(world.home / "new"))
    ask(world, "GetScriptFile", fails="absolute path", ScriptLocation="job.py")


def test_runs_bad_records_and_bookmarks_come_in_pages(world, lake):
    runs = []
    for day in range(3):
        for part in range(3):
            lake.put(f"in/{day}{part}.json", f'{{"id": 1}}\n{{bad {part}\n')
        runs.insert(
            0, run_id(world.run("write(read()); job.commit()", *ENABLE, "--bad-records", "keep"))
        )
    for part in range(3):
        lake.put_rows(f"in/3{part}.json", numbered(1, 2))

    reports = listed(world, "ListRunReports", "Runs", JobName="job")
    assert [(r["Id"], r["RowsOut"], r["Report"]["bad_records"]) for r in reports] == [
        (run, 3, 3) for run in runs
    ]
    bad = listed(world, "ListBadRecords", "Records", RunId=runs[0])
    assert sorted(record["record"] for record in bad) == ["{bad 0", "{bad 1", "{bad 2"]
    commits = listed(world, "ListBookmarkCommits", "Commits", JobName="job")
    assert [commit["RunId"] for commit in commits] == runs
    first_input = commits[-1]["Inputs"][0]["Id"]
    files = listed(world, "ListBookmarkFiles", "Files", JobName="job", InputId=first_input)
    assert files == [{"Uri": lake.uri(f"in/0{part}.json"), "Read": "all"} for part in range(3)]
    ask(world, "ListBookmarkFiles", fails="no input", JobName="job", InputId=999)
    assert len(listed(world, "ListUnreadInput", "Inputs", JobName="job")) == 3


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"Columns": [{"Name": "a", "Type": "strng"}]}, "The column a"),
        ({"PartitionKeys": [{"Name": "A", "Type": "int"}]}, "Two columns are named A"),
        ({"Location": "lake/t"}, "absolute path"),
        ({"Classification": "xls"}, "xls"),
    ],
)
def test_a_table_s_mistakes_are_named(world, changes, error):
    table = {"Name": "t", "Classification": "csv", "Location": "s3://lake/t"}
    table["Columns"] = [{"Name": "a", "Type": "int"}]
    ask(world, "GetTableInput", fails=error, **table | changes)


def test_a_described_table_is_read(world, lake):
    lake.put("t/a.csv", 'a;b\n1;"x;y"\n')
    columns = [{"Name": "a", "Type": "int"}, {"Name": "b", "Type": "string"}]
    form = {"Classification": "csv", "Separator": ";", "WithHeader": True, "Columns": columns}
    world.mastic("database", "create", "db")
    described = ask(world, "GetTableInput", Name="t", Location=lake.uri("t"), **form)
    world.api("CreateTable", DatabaseName="db", **described)
    assert world.query("SELECT * FROM db.t") == [{"a": 1, "b": "x;y"}]


def test_a_large_result_file_comes_whole(world, server):
    sql = "SELECT n, lpad('', 1000, 'é') FROM UNNEST(sequence(1, 2000)) t(n)"
    query = server.athena.start_query_execution(QueryString=sql)["QueryExecutionId"]
    polled = lambda: server.athena.get_query_execution(QueryExecutionId=query)["QueryExecution"]  # noqa: E731
    wait_until(lambda: polled()["Status"]["State"] == "SUCCEEDED", "the query")
    parts = pages(world, "GetResultFile", QueryExecutionId=query)
    with open(polled()["ResultConfiguration"]["OutputLocation"], "rb") as file:
        assert b"".join(base64.b64decode(part["Base64"]) for part in parts) == file.read()
    assert len(parts) == 2


def test_only_the_console_s_files_need_no_signature(server):
    def get(path, **headers):
        with closing(connect(server.url)) as connection:
            connection.request("GET", path, headers=headers)
            return connection.getresponse()

    page = get("/")
    assert (page.status, page.headers.get_content_type()) == (200, "text/html")
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert get("/licenses.txt").status == 200
    assert get("/", Host="other.example").status == 403
    for path in ["/../__init__.py", "/assets/../../__init__.py", "/assets/"]:
        assert get(path).status == 403
