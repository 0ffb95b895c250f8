"""Tables, columns and partitions that appear with the data."""

import pytest

from tests.support.world import shown

READ_BACK = 'glue.create_dynamic_frame.from_catalog("db", "t").show()'


@pytest.fixture
def write_day(world, lake):
    world.mastic("database", "create", "db")

    def write(day, rows, file_format="parquet", options="", fails=False):
        lake.put_rows(f"{day}/a.json", [row | {"day": day} for row in rows])
        call = f'"out/", "{file_format}", "t", partitionKeys=["day"], {options}'
        return world.run(f'write(read("{day}/"), {call})', fails=fails)

    return write


@pytest.mark.parametrize("file_format", ["parquet", "json"])
@pytest.mark.parametrize("costs", [(1.5, None), (None, 1.5)])
def test_a_column_of_nulls_keeps_the_tables_type(world, write_day, file_format, costs):
    for day, cost in zip("12", costs, strict=True):
        write_day(day, [{"id": 1, "cost": cost}], file_format)
    assert world.columns("t") == {"id": "int", "cost": "double"}
    assert tuple(row.get("cost") for row in shown(world.run(READ_BACK))) == costs
    schema = world.run(READ_BACK.replace("show", "printSchema")).stdout
    assert "cost: double" in schema


def test_both_partitions_have_the_tables_type(world, lake, write_day):
    write_day("1", [{"cost": 1.5}])
    write_day("2", [{"cost": None}])
    reply = world.api("GetPartitions", DatabaseName="db", TableName="t")
    columns = [partition["StorageDescriptor"]["Columns"] for partition in reply["Partitions"]]
    assert columns == [[{"Name": "cost", "Type": "double"}]] * 2
    assert "cost: double" in world.run('read("out/day=2", "parquet").printSchema()').stdout


def test_columns_are_added_and_widened_and_never_dropped(world, write_day):
    write_day("1", [{"n": 1, "old": "x", "s": {"a": 1}}])
    report = write_day("2", [{"N": 2**40, "s": {"b": [True]}, "new": 1.5}]).stderr
    assert world.columns("t") == {
        "n": "bigint",
        "old": "string",
        "s": "struct<a:int,b:array<boolean>>",
        "new": "double",
    }
    assert "widened the column n from int to bigint" in report
    assert "added the column new (double)" in report


@pytest.mark.parametrize(
    ("row", "file_format", "options", "message"),
    [
        ({"n": "x"}, "parquet", "", "The column n is int in the table, but string in the frame"),
        ({"n": 1, "c": 1}, "parquet", 'updateBehavior="LOG"', "The table lacks the columns c"),
        ({"n": 2**40}, "parquet", 'updateBehavior="LOG"', "too large for its column"),
        ({"n": 1}, "json", "", "The table holds parquet, but the write is json"),
    ],
)
def test_what_the_table_cannot_hold_fails_before_publishing(
    world, lake, write_day, row, file_format, options, message
):
    write_day("1", [{"n": 1}])
    write_day("2", [row], file_format, options, fails=message)
    assert lake.folders("out/") == ["day=1"] and list(world.partitions("t")) == ["1"]
    assert world.columns("t") == {"n": "int"}


def test_csv_keeps_its_column_order_and_reads_back(world, write_day):
    write_day("1", [{"a": 1, "b": 'x,"y"'}], "csv")
    write_day("2", [{"c": True, "b": "two\nlines"}], "csv")
    assert shown(world.run(READ_BACK)) == [
        {"a": 1, "b": 'x,"y"', "day": "1"},
        {"a": None, "b": "two\nlines", "c": True, "day": "2"},
    ]


def test_writing_through_the_catalog(world, lake):
    world.create_table("db.t", lake.uri("out/"), "a string", "day string", classification="json")
    lake.put_rows("in/a.json", [{"a": "x", "day": "1"}])
    call = 'glue.write_dynamic_frame.from_catalog(read(), "db", "t", additional_options={})'
    assert "enableUpdateCatalog adds them" in world.run(call).stderr
    assert world.partitions("t") == {}
    for _ in range(2):
        world.run(call.replace("{}", '{"enableUpdateCatalog": "true"}'))
    assert list(world.partitions("t")) == ["1"]
    assert shown(world.run(READ_BACK)) == [{"a": "x", "day": "1"}] * 3


def test_writes_that_the_table_would_not_show_are_refused(world, lake):
    lake.put_rows("in/a.json", [{"a": 1, "day": "x"}])
    world.run('write(read(), table="t")', fails="mastic database create db")
    world.create_table("db.t", lake.uri("out/"), "a int", "day int", classification="json")
    world.run('write(read(), table="t")', fails="partitioned by [day], but the write by []")
    world.run(
        'write(read(), table="t", partitionKeys=["day"])', fails='is int, but the frame holds "x"'
    )
    world.create_table("db.flat", lake.uri("elsewhere/"), classification="json")
    world.run('write(read(), table="flat")', fails="would not show files written to")
    assert lake.keys("out/") == []


def test_jobs_that_update_one_table_at_once_lose_nothing(world, lake):
    world.mastic("database", "create", "db")
    script = world.script('write(read(args["JOB_NAME"]), table="t", partitionKeys=["day"])')
    names = [f"c{number}" for number in range(6)]
    for name in names:
        lake.put_rows(f"{name}/a.json", [{name: 1, "day": name}])
    runs = [world.start("run", script, "--JOB_NAME", name) for name in names]
    assert [run.communicate()[1].split()[1] for run in runs] == ["SUCCEEDED"] * 6
    assert sorted(world.columns("t")) == list(world.partitions("t")) == names


def test_an_update_that_names_no_table_still_writes_the_files(world, lake):
    lake.put_rows("in/a.json", [{"id": 1}])
    result = world.run(
        'read().write("s3", {"path": LAKE + "out/", "enableUpdateCatalog": True}, "json")'
    )
    assert lake.ids("out/") == [1] and "enableUpdateCatalog means nothing here" in result.stderr
