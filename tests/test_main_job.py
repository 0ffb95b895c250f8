"""The two jobs that Mastic is built around, in the shape that Glue Studio generates."""

import subprocess

import pytest

from tests.support.marks import on_both_stores
from tests.support.servers import PASSWORD
from tests.support.world import ENABLE, ROOT, numbered, shown

PARTITION_JOB = """
    mappings = [(name, kind, name, kind) for name, kind in
                [("id", "int"), ("group", "string"), ("ymd", "string")]]
    frame = ApplyMapping.apply(frame=read(recurse=True, multiline=False), mappings=mappings)
    write(frame, table="t", partitionKeys=["ymd"], updateBehavior="UPDATE_IN_DATABASE")
    job.commit()
"""
DAYS = ["20230613", "20230614", "20230615"]
RECORDS = [
    {"id": number, "group": group, "ymd": day}
    for number, group, day in zip([1, 2, 3], ["blue", "blue", "yellow"], DAYS, strict=True)
]


@pytest.mark.both_engines(new_lake="s3", table_exists=True)
@on_both_stores
@pytest.mark.parametrize("table_exists", [True, False])
def test_partitions_appear_with_no_crawler(world, lake, table_exists):
    lake.put_rows("in/day.json", RECORDS)
    if table_exists:
        world.create_table("db.t", lake.uri("out/"), "id int; group string", "ymd string")
        assert world.partitions("t") == {}
    else:
        world.mastic("database", "create", "db")

    result = world.run(PARTITION_JOB)

    assert world.api("GetJobRuns", JobName="job")["JobRuns"][0]["JobRunState"] == "SUCCEEDED"
    assert lake.folders("out/") == [f"ymd={day}" for day in DAYS]
    assert world.partitions("t") == {day: lake.uri(f"out/ymd={day}") for day in DAYS}
    assert world.columns("t") == {"id": "int", "group": "string"}
    assert "3 rows in 3 files" in result.stderr and "3 partitions added" in result.stderr
    assert shown(world.run('glue.create_dynamic_frame.from_catalog("db", "t").show()')) == RECORDS
    assert world.query("SELECT * FROM db.t") == RECORDS
    assert not lake.leftovers()


@pytest.mark.both_engines(new_lake="s3", second_name="export.parquet", total=120)
@on_both_stores
@pytest.mark.parametrize("second_name", ["export.parquet", "export-2.parquet"])
@pytest.mark.parametrize(("option", "total"), [((), 220), (ENABLE, 120)])
def test_a_longer_export_into_postgresql(world, lake, db, second_name, option, total):
    world.create_table("shop.customers", lake.uri("customers/"), classification="parquet")
    location = f"{db.name}.public.user"
    world.create_table("mart.customers", location, classification="postgresql", connectionName="pg")
    login = ("--user", "postgres", "--ask-password")
    world.mastic("connection", "add", "pg", db.address(), *login, stdin=PASSWORD)
    script = ROOT / "examples" / "load_mart.py"

    lake.put_rows("customers/export.parquet", numbered(1, 100, name="x"))
    world.mastic("run", script, *option)
    lake.delete("customers/export.parquet")
    lake.put_rows(f"customers/{second_name}", numbered(1, 120, name="x"))
    world.mastic("run", script, *option)

    assert db.sql('SELECT count(*), count(DISTINCT id) FROM "user"') == [(total, 120)]


@pytest.mark.parametrize("file_format", ["parquet", "glueparquet"])
def test_a_job_needs_no_account_and_no_network(world, lake, file_format):
    """The shim kills the job if it sends anything at all."""
    lake.put_rows("in/a.json", RECORDS)
    world.create_table("db.raw", lake.uri("in/"), "id int; group string", classification="json")
    offline = {name: None for name in world.environment if name.startswith("AWS_")} | {
        "AWS_EC2_METADATA_DISABLED": "true",
        "LD_PRELOAD": str(ROOT / "build/tests/libfault_shim.so"),
        "FAULT_TEXT": "*",
        "FAULT_STEP": "1",
    }
    script = f"""
        raw = glue.create_dynamic_frame.from_catalog("db", "raw", transformation_ctx="raw")
        write(raw.apply_mapping([("id", "int", "id", "long")]), format="{file_format}", table="t")
        job.commit()
        glue.create_dynamic_frame.from_catalog("db", "t").show()
    """
    first, second = (world.run(script, *ENABLE, env=offline) for _ in range(2))
    assert shown(first) == shown(second) == numbered(1, 3)
    assert "read     0 rows from db.raw" in second.stderr


def test_the_demo(tmp_path):
    command = [ROOT / "examples" / "demo.sh", tmp_path]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    assert output.count('"order_id"') == 4
    assert "s3://shop/orders/day=2024-05-04" in output
    assert output.split()[-3:] == ["2024-05-04", "1", "3.10"]
