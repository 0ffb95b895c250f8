"""Graphs of nodes: their scripts, their previews and their runs."""

import ast
import json

import pytest

from tests.support.world import ENABLE, numbered

PEOPLE = [
    {"id": 1, "name": "Ann Lee", "team": "a", "pay": 10, "home": {"city": "Oslo"}, "no": ""},
    {"id": 2, "name": "Bo", "team": "a", "pay": 30, "home": {"city": "Rome"}, "no": ""},
    {"id": 3, "name": "Cy", "team": "b", "no": ""},
]


def node(kind, *inputs, **settings):
    return {kind: {"Name": kind, **({"Inputs": inputs} if inputs else {}), **settings}}


def source(path, kind="S3JsonSource", **settings):
    return node(kind, Paths=[f"s3://lake/{path}"], **settings)


def condition(operation, column, value=None, **more):
    values = [{"Type": "COLUMNEXTRACTED", "Value": column}, {"Type": "CONSTANT", "Value": [value]}]
    return {"Operation": operation, "Values": values[: 1 if value is None else 2], **more}


def mapping(name, kind, to=None, to_kind=None, **more):
    return {
        "FromPath": [name],
        "FromType": kind,
        "ToKey": to or name,
        "ToType": to_kind or kind,
        **more,
    }


def join(kind):
    sides = [{"From": "people", "Keys": [["team"]]}, {"From": "teams", "Keys": [["code"]]}]
    return node("Join", "people", "teams", JoinType=kind, Columns=sides)


def ask(world, operation, nodes, **request):
    text = json.dumps({"CodeGenConfigurationNodes": nodes, **request})
    return json.loads(world.mastic("api", "mastic", operation, "-", stdin=text).stdout)


def preview(world, nodes, node_id, **request):
    reply = ask(world, "GetPreview", nodes, NodeId=node_id, **request)
    assert (reply.get("Error"), reply["NodeErrors"]) == (None, {})
    return [json.loads(row) for row in reply["Frames"][0]["Rows"]]


def run(world, nodes, *arguments, **expectations):
    reply = ask(world, "GetScript", nodes)
    assert reply["NodeErrors"] == {}
    (script := world.folder / "visual.py").write_text(reply["Script"])
    return world.mastic("run", script, *arguments, **expectations)


def target(input_id, **settings):
    return node(
        "S3DirectTarget", input_id, **{"Path": "s3://lake/out", "Format": "json"} | settings
    )


def in_order(rows):
    return sorted(({k: v for k, v in row.items() if v is not None} for row in rows), key=str)


RULES = 'Rules = [IsComplete "pay"]'
DOUBLE = 'rows = dfc[list(dfc.keys())[0]].map(lambda r: {"id": r["id"] * 2})\nreturn DynamicFrameCollection({"x": rows}, glueContext)'
# The nodes that follow the sources, and the values of one column of the last.
CASES = {
    "csv": ([source("teams", "S3CsvSource", Separator="semicolon", QuoteChar="quote", WithHeader=True)], "code", ["a"]),
    "parquet": ([source("typed", "S3ParquetSource", Recurse=True, Exclusions=["*.bak"])], "id", [1, 2, 3]),
    "catalog": ([node("S3CatalogSource", Database="db", Table="typed")], "id", [1, 2, 3]),
    "mapping": (
        [node("ApplyMapping", "people", Mapping=[mapping("id", "int", "n", "string"), mapping("pay", "int", Dropped=True)])],
        "n", ["1", "2", "3"],
    ),
    "nested mapping": (
        [node("ApplyMapping", "people", Mapping=[mapping("home", "struct", "at", Children=[mapping("city", "string", "town")])]), node("SparkSQL", "n0", SqlQuery="SELECT at.town FROM t", SqlAliases=[{"From": "n0", "Alias": "t"}])],
        "town", ["Oslo", "Rome", None],
    ),
    "select": ([node("SelectFields", "people", Paths=[["id"]])], "name", [None] * 3),
    "drop": ([node("DropFields", "people", Paths=[["id"]])], "id", [None] * 3),
    "rename": ([node("RenameField", "people", SourcePath=["id"], TargetPath=["a.b"])], "a.b", [1, 2, 3]),
    "drop nulls": ([node("DropNullFields", "people", NullCheckBoxList={"IsEmpty": True})], "no", [None] * 3),
    "filter and": (
        [node("Filter", "people", LogicalOperator="AND", Filters=[condition("GT", ["pay"], "5"), condition("EQ", ["home", "city"], "Oslo", Negated=True)])],
        "id", [2],
    ),
    "filter or": (
        [node("Filter", "people", LogicalOperator="OR", Filters=[condition("LT", ["pay"], "20"), condition("REGEX", ["name"], "C.")])],
        "id", [1, 3],
    ),
    "filter of dates and decimals": (
        [node("SparkSQL", "people", SqlQuery="SELECT id, date_add(date '2024-01-01', id) day, id * 0.1 part FROM t", SqlAliases=[{"From": "people", "Alias": "t"}]),
         node("Filter", "n0", LogicalOperator="OR", Filters=[condition("GT", ["day"], "2024-01-03"), condition("EQ", ["part"], "0.1"), condition("REGEX", ["id"], "9")]),
         node("SelectFields", "n1", Paths=[["id"]])],
        "id", [1, 3],
    ),
    "mapping of whole structs": (
        [node("ApplyMapping", "people", Mapping=[mapping("home", "struct", "at")]), node("SparkSQL", "n0", SqlQuery="SELECT at.city FROM t", SqlAliases=[{"From": "n0", "Alias": "t"}])],
        "city", ["Oslo", "Rome", None],
    ),
    "filter null": ([node("Filter", "people", Filters=[condition("ISNULL", ["home", "city"])])], "id", [3]),
    "inner join": ([join("equijoin")], "code", ["a", "a"]),
    "left join": ([join("left")], "code", ["a", "a", None]),
    "anti join": ([join("leftanti")], "id", [3]),
    "union": ([node("Union", "people", "people", UnionType="ALL")], "id", [1, 1, 2, 2, 3, 3]),
    "distinct union": ([node("Union", "people", "people", UnionType="DISTINCT")], "id", [1, 2, 3]),
    "merge": (
        [node("SelectFields", "people", Paths=[["id"]]), node("Merge", "n0", "people", Source="people", PrimaryKeys=[["id"]])],
        "name", [None] * 3,
    ),
    "aggregate": ([node("Aggregate", "people", Groups=[["team"]], Aggs=[{"Column": ["pay"], "AggFunc": "sum"}])], "sum(pay)", [40, None]),
    "duplicates": ([node("SelectFields", "people", Paths=[["team"]]), node("DropDuplicates", "n0", Columns=[["team"]])], "team", ["a", "b"]),
    "spigot": ([node("Spigot", "people", Path="s3://lake/sample", Topk=1)], "id", [1, 2, 3]),
    "split": ([node("SplitFields", "people", Paths=[["name"]]), node("SelectFromCollection", "n0", Index=0)], "id", [None] * 3),
    "route": (
        [node("Route", "people", GroupFiltersList=[{"GroupName": "rich", "Filters": [condition("GTE", ["pay"], "30")]}]), node("SelectFromCollection", "n0", Index=1)],
        "id", [1, 3],
    ),
    "custom code": ([node("CustomCode", "people", ClassName="Double", Code=DOUBLE), node("SelectFromCollection", "n0", Index=0)], "id", [2, 4, 6]),
    "dynamic": (
        [node("DynamicTransform", "people", FunctionName="gs_derived", Parameters=[{"Name": n, "Type": "str", "Value": [v]} for n, v in [("colName", "x"), ("expr", "id + 1")]])],
        "x", [2, 3, 4],
    ),
    "quality": ([node("EvaluateDataQuality", "people", Ruleset=RULES, Output="EvaluationResults")], "Outcome", ["Failed"]),
    "quality of rows": (
        [node("EvaluateDataQualityMultiFrame", "people", Ruleset=RULES), node("SelectFromCollection", "n0", Name="rowLevelOutcomes", Index=0)],
        "DataQualityEvaluationResult", ["Failed", "Passed", "Passed"],
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_a_run_gives_the_previewed_rows(world, lake, name):
    steps, column, expected = CASES[name]
    lake.put_rows("people/a.json", PEOPLE)
    lake.put("teams/a.csv", "code;floor\na;1\n")
    lake.put_rows("typed/a.parquet", PEOPLE)
    if name == "catalog":
        world.create_table("db.typed", lake.uri("typed"), classification="parquet")
    nodes = {"people": source("people"), "teams": CASES["csv"][0][0]}
    nodes |= {f"n{number}": step for number, step in enumerate(steps)}
    nodes["out"] = target(f"n{len(steps) - 1}")
    before = lake.keys("")

    rows = preview(world, nodes, "out")
    assert sorted((row.get(column) for row in rows), key=lambda v: (v is None, v)) == expected
    assert lake.keys("") == before
    run(world, nodes)
    assert in_order(lake.rows("out/")) == in_order(rows)


@pytest.mark.parametrize("kind", ["json", "csv", "avro", "orc", "parquet", "xml", "glueparquet"])
def test_targets(world, lake, kind):
    rows = [{"id": "x1", "day": "a"}, {"id": "x2", "day": "b"}]
    lake.put_rows("in/a.json", rows)
    world.mastic("database", "create", "db")
    update, keys = {"EnableUpdateCatalog": True}, {"PartitionKeys": [["day"]]}
    settings = {"Compression": "snappy", "NumberTargetPartitions": "1"} | keys
    kind, settings = (
        ("S3GlueParquetTarget", settings)
        if kind == "glueparquet"
        else ("S3DirectTarget", settings | {"Format": kind})
    )
    table = {"Database": "db", "Table": "t"}
    run(world, {
        "in": source("in"),
        "t1": node(kind, "in", Path="s3://lake/plain", **settings),
        "t2": node(kind, "in", Path="s3://lake/t", SchemaChangePolicy=update | table, **settings),
        "t3": node("S3CatalogTarget", "in", SchemaChangePolicy=update, **table, **keys),
    })  # fmt: skip
    assert world.query("SELECT * FROM db.t ORDER BY id") == [rows[0], rows[0], rows[1], rows[1]]
    assert lake.folders("plain/") == ["day=a", "day=b"]


def test_a_visual_job_keeps_its_bookmark_through_renames_and_previews(world, lake, db, server):
    world.mastic("connection", "add", "pg", db.url())
    world.create_table(
        "db.t", f"{db.name}.public.target", classification="postgresql", connectionName="pg"
    )
    nodes = {
        "node-1": source("in", "S3ParquetSource"),
        "node-2": node("PostgreSQLCatalogTarget", "node-1", Database="db", Table="t"),
    }
    job = {
        "Command": {"Name": "glueetl"},
        "CodeGenConfigurationNodes": nodes,
        "DefaultArguments": dict([ENABLE]),
    }
    server.glue.create_job(Name="job", Role="r", **job)
    lake.put_rows("in/a.parquet", numbered(1, 100))
    assert server.run("job")["JobRunState"] == "SUCCEEDED"
    lake.put_rows("in/a.parquet", numbered(1, 120))
    assert preview(world, nodes, "node-2", SampleRows=7) == numbered(1, 7)
    nodes["node-1"]["S3ParquetSource"]["Name"] = "Renamed"
    server.glue.update_job(JobName="job", JobUpdate=job)
    server.run("job")
    assert db.ids() == list(range(1, 121))
    assert len(world.mastic("runs").stdout.splitlines()) == 3

    direct = node(
        "DirectJDBCSource",
        Database=db.name,
        Table="target",
        ConnectionName="pg",
        ConnectionType="postgresql",
    )
    for read in (direct, node("PostgreSQLCatalogSource", Database="db", Table="t")):
        assert len(preview(world, {"n": read}, "n", SampleRows=5)) == 5
    nodes["node-3"] = node("PIIDetection", "node-1", PiiType="RowAudit", EntityTypesToDetect=[])
    server.glue.update_job(JobName="job", JobUpdate=job)
    with pytest.raises(server.glue.exceptions.InvalidInputException, match="PIIDetection"):
        server.run("job")


@pytest.mark.parametrize(
    "text", ['"); import os; os._exit(7) #', "a\nimport os; os._exit(7)\r'''\\", "{0}`é.[*]"]
)
def test_names_and_values_stay_data(world, lake, text):
    lake.put_rows("in/a.json", [{text: text}, {text: "other"}])
    nodes = {
        text: source("in", Name=text),
        "f": node("Filter", text, Name=text, Filters=[condition("EQ", [text], text)]),
        "m": node("ApplyMapping", "f", Name="1" + text, Mapping=[mapping(text, "string")]),
        "r": node("RenameField", "m", SourcePath=[text], TargetPath=[text + "2"]),
        "out": target("r"),
    }
    run(world, nodes)
    assert lake.rows("out/") == [{text + "2": text}]
    tree = ast.parse(ask(world, "GetScript", nodes)["Script"])
    assert "os" not in {alias.name for alias in ast.walk(tree) if isinstance(alias, ast.alias)}


def test_mistakes_are_named_by_node(world, lake):
    nodes = {
        "in": source("in"),
        "empty": node("Filter", "in", Filters=[]),
        "after": node("SelectFields", "empty", Paths=[["a"]]),
        "alone": node("Join", "in"),
        "many": node("SplitFields", "in", Paths=[["a"]]),
        "direct": target("many"),
        "loop": node("DropFields", "loop", Paths=[["a"]]),
        "lost": node("DropFields", "none", Paths=[["a"]]),
        "typed": node("DropFields", "in", Paths=[7]),
        "code": node("CustomCode", "in", ClassName="a b", Code="pass"),
    }
    expected = {
        "empty": "at least one condition",
        "alone": "needs 2 inputs",
        "direct": "SelectFromCollection",
        "loop": "its own input",
        "lost": "is not there",
        "typed": "wrong type",
        "code": "not a name",
    }
    faults = ask(world, "GetScript", nodes)["NodeErrors"]
    assert faults.keys() == expected.keys()
    assert all(words in faults[key] for key, words in expected.items())
    assert ask(world, "GetPreview", nodes, NodeId="after")["NodeErrors"].keys() == {"empty"}
    lake.put_rows("in/a.json", numbered(1, 1))
    nodes["sql"] = node(
        "SparkSQL",
        "in",
        SqlQuery="SELECT nothing FROM t",
        SqlAliases=[{"From": "in", "Alias": "t"}],
    )
    assert "nothing" in ask(world, "GetPreview", nodes, NodeId="sql")["Error"]


@pytest.mark.parametrize(("timing", "written"), [("Immediate", []), ("AfterDataLoad", [1, 2, 3])])
def test_failed_rules_stop_the_job(world, lake, timing, written):
    lake.put_rows("in/a.json", PEOPLE)
    check = node(
        "EvaluateDataQuality",
        "in",
        Ruleset=RULES,
        StopJobOnFailureOptions={"StopJobOnFailureTiming": timing},
    )
    run(world, {"in": source("in"), "q": check, "t": target("q")}, fails="failed the rules")
    assert lake.ids("out/") == written


@pytest.mark.parametrize(
    "code",
    [
        'dfc[list(dfc.keys())[0]].write("s3", {"path": "s3://lake/out"}, "json")',
        'glueContext.purge_s3_path("s3://lake/in", {"retentionPeriod": 0}); job.commit()',
        'spark.sql("DROP TABLE db.t")',
        'import boto3; boto3.client("glue").delete_table(DatabaseName="db", Name="t")',
        'import boto3; boto3.client("athena").start_query_execution(QueryString="DROP TABLE db.t")',
        'import boto3; boto3.client("s3").delete_object(Bucket="lake", Key="in/a.json")',
        'job.init("other", {"job_bookmark_option": "job-bookmark-enable"}); job.commit()',
    ],
)
def test_custom_code_changes_nothing_in_a_preview(world, lake, code):
    lake.put_rows("in/a.json", numbered(1, 1))
    world.create_table("db.t", lake.uri("in"), "id int", classification="json")
    nodes = {
        "in": source("in"),
        "c": node("CustomCode", "in", ClassName="F", Code=f"print('ran'); {code}\nreturn dfc"),
    }
    assert "ran" in ask(world, "GetPreview", nodes, NodeId="c")["Log"]
    assert (lake.keys(""), world.query("SELECT * FROM db.t")) == (["in/a.json"], [{"id": 1}])
    world.api("GetJobBookmark", JobName="other", fails="has no bookmark")
