"""The visual editor in a browser."""

import json

import pytest
from playwright.sync_api import expect

from tests.test_visual_jobs import PEOPLE, in_order, node, source, target


@pytest.fixture
def editor(console, lake):
    """Has one source, which is selected."""
    lake.put_rows("people/a.json", PEOPLE)
    console.new_job("job")
    console.add_node("S3 files", {"Path": "s3://lake/people", "Name": "People"})
    console.sees_column(1, ["1", "2", "3"], console.preview)
    return console


def test_each_transform_s_form_changes_the_preview_and_the_run(editor, lake):
    def step(kind, values, number, column):
        editor.add_node(kind, values)
        editor.sees_column(number, column, editor.preview)

    lake.put("teams/a.csv", "code;floor\na;1\nb;2\n")
    step("Change schema", {"New name of pay": "wage", "New type of pay": "double"}, 4, ["10.0", "30.0", "null"])  # fmt: skip
    step("Drop fields", {"id": True}, 1, ["Ann Lee", "Bo", "Cy"])
    step("Rename field", {"Column": "name", "New name": "who"}, 1, ["Ann Lee", "Bo", "Cy"])
    expect(editor.preview.get_by_role("columnheader", name="who")).to_be_visible()
    step("Filter", {"Column": "home.city", "Test": "is not null"}, 1, ["Ann Lee", "Bo"])
    step("Select fields", {"team": True, "wage": True}, 1, ["a", "a"])
    step("S3 files", {"Path": "s3://lake/teams", "Format": "CSV", "Separator": "semicolon"}, 2, ["1", "2"])  # fmt: skip
    keys = {"Add an input": "Select fields", "Left key": "code", "Right key": "team"}
    step("Join", keys, 2, ["1", "1"])
    step("Aggregate", {"floor": True, "Function": "sum", "Column": "wage"}, 2, ["40.0"])
    step("SQL query", {"Spark SQL": "SELECT floor, `sum(wage)` + 1 AS total FROM source"}, 2, ["41.0"])  # fmt: skip
    step("Data quality", {"Rules": "Rules = [RowCount = 1]"}, 2, ["41.0"])
    step("Union", {"Add an input": "SQL query"}, 2, ["41.0", "41.0"])
    step("Drop duplicates", {}, 2, ["41.0"])
    code = 'frame = dfc[list(dfc.keys())[0]].drop_fields(["floor"])\n'
    editor.add_node("Custom code", {"Python": code + 'return DynamicFrameCollection({"a": frame}, glueContext)'})  # fmt: skip
    editor.node("Select a frame").click()
    editor.sees_column(1, ["41.0"], editor.preview)
    editor.add_node("S3 target", {"Folder": "s3://lake/out"})
    editor.run()
    assert lake.rows("out/") == [{"total": 41.0}]


def test_a_database_is_read_into_a_table_of_the_catalog(console, world, lake, db):
    db.sql("CREATE TABLE origin AS SELECT 7 AS id, date '2024-05-06' AS day")
    world.mastic("connection", "add", "pg", db.url())
    world.create_table("db.days", lake.uri("days"), "id int", "day date", classification="json")
    console.new_job("job")
    console.add_node("PostgreSQL", {"Connection": "pg", "Table": "public.origin"})
    console.add_node("Filter", {"Column": "day", "Value": "2024-05-06"})
    console.add_node("Catalog target", {"Database": "db", "Table": "days"})
    console.run()
    assert world.query("SELECT * FROM db.days") == [{"id": 7, "day": "2024-05-06"}]


def test_a_join_is_marked_until_what_it_looks_up_is_read_whole(editor, server, lake):
    lake.put_rows("teams/a.json", [{"code": "a"}])
    editor.add_node("S3 files", {"Path": "s3://lake/teams"})
    editor.add_node("Join", {"Add an input": "People", "Left key": "code", "Right key": "team"})
    editor.add_node("S3 target", {"Folder": "s3://lake/out"})
    editor.follow("Details")
    editor.fill({"Job bookmark": "Enable"})
    editor.follow("Visual")
    expect(editor.node("Join")).to_contain_text("meet only new rows")
    editor.node("S3 files").click()
    editor.field("Read all rows on every run").click()
    expect(editor.page.locator(".mistaken")).to_have_count(0)
    editor.run()
    lake.put_rows("people/b.json", [{"id": 4, "team": "a"}])
    server.run("job")
    assert lake.ids("out/") == [1, 2, 4]


def test_mistakes_show_on_their_node(editor):
    editor.add_node("SQL query", {"Spark SQL": "SELECT wage FROM source"})
    expect(editor.node("SQL query")).to_contain_text("wage")
    expect(editor.form.get_by_role("alert")).to_contain_text("wage")
    editor.fill({"Spark SQL": "SELECT pay FROM source"})
    expect(editor.page.locator(".mistaken")).to_have_count(0)
    editor.add_node("S3 target")
    expect(editor.node("S3 target")).to_contain_text("Path is required")
    editor.press("Save and run")
    editor.sees('The node "S3 target": Path is required')


def test_the_keyboard_adds_moves_deletes_and_undoes(editor, server):
    def add(search):
        editor.keys("a", *search, "Enter")

    names = editor.page.locator(".react-flow__node strong")
    selected = editor.page.locator(".react-flow__node .selected strong")
    editor.keys("Escape")
    add("dupl")
    add("sql")
    expect(names).to_have_text(["People", "Drop duplicates", "SQL query"])
    lefts = [name.bounding_box()["x"] for name in names.all()]
    assert lefts == sorted(set(lefts))
    editor.keys("ArrowLeft")
    expect(selected).to_have_text("Drop duplicates")
    editor.keys("Delete")
    expect(names).to_have_text(["People", "SQL query"])
    expect(editor.page.locator(".react-flow__edge")).to_have_count(1)
    editor.keys("Control+z")
    expect(names).to_have_count(3)
    editor.keys("Control+Shift+z")
    expect(names).to_have_count(2)
    editor.keys("ArrowRight", "Enter", "Control+a", *"Mine", "Control+s")
    editor.sees("Saved")
    nodes = server.glue.get_job(JobName="job")["Job"]["CodeGenConfigurationNodes"]
    assert {kind: v["Name"] for item in nodes.values() for kind, v in item.items()} == {
        "S3JsonSource": "People",
        "SparkSQL": "Mine",
    }


def test_dragging_between_dots_connects_nodes(editor):
    editor.page.locator(".react-flow__pane").click(position={"x": 20, "y": 300})
    editor.add_node("Drop duplicates")
    expect(editor.node("Drop duplicates").locator(".mistaken")).to_be_visible()
    editor.node("People").locator(".source.react-flow__handle").drag_to(
        editor.node("Drop duplicates").locator(".target.react-flow__handle")
    )
    expect(editor.page.locator(".react-flow__edge")).to_have_count(1)
    expect(editor.page.locator(".mistaken")).to_have_count(0)


def test_an_exported_job_opens_and_keeps_the_nodes_that_have_no_form(console, lake, tmp_path):
    lake.put_rows("people/a.json", PEOPLE)
    nodes = {
        "a": source("people"),
        "b": node("DropNullFields", "a", NullCheckBoxList={"IsEmpty": True}),
        "c": target("b"),
    }
    job = {"Name": "theirs", "Role": "arn:aws:iam::1:role/r", "CodeGenConfigurationNodes": nodes}
    job["Command"] = {"Name": "glueetl", "ScriptLocation": "s3://assets/theirs.py"}
    (export := tmp_path / "export.json").write_text(json.dumps({"Job": job}))
    console.open("jobs")
    console.press("Import")
    console.field("File").set_input_files(export)
    console.submit("Import")
    console.node("DropNullFields").click()
    expect(console.form).to_contain_text("NullCheckBoxList")
    console.sees_column(1, ["1", "2", "3"], console.preview)
    console.run()
    expected = [{name: row[name] for name in row if name != "no"} for row in PEOPLE]
    assert in_order(lake.rows("out/")) == in_order(expected)
    with console.page.expect_download() as download:
        console.press("Export")
    exported = json.loads(download.value.path().read_text())["Job"]
    assert exported["CodeGenConfigurationNodes"] == json.loads(json.dumps(nodes))
