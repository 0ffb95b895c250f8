import sqlite3
import stat
from contextlib import closing

import botocore.session
import pytest
from botocore.validate import ParamValidator

from tests.support.servers import PASSWORD
from tests.support.world import ENABLE, numbered

TABLE = {"DatabaseName": "db", "TableName": "t"}


@pytest.fixture
def table(world):
    world.create_table("DB.T", "s3://lake/t/", "Id int", "Day string", classification="json")


def test_names_fold_to_lower_case(world, table):
    assert world.columns("t") == {"id": "int"}
    assert (
        world.mastic("tables").stdout.splitlines()[1].split()
        == "db.t json 1 day s3://lake/t/".split()
    )
    assert "partition key" in world.mastic("tables", "db.t").stdout


@pytest.mark.parametrize(
    ("operation", "arguments", "error"),
    [
        ("GetDatabase", {"Name": "no"}, "EntityNotFoundException"),
        ("CreateDatabase", {"DatabaseInput": {"Name": "db"}}, "AlreadyExistsException"),
        ("CreateDatabase", {}, "InvalidInputException: DatabaseInput is required"),
        ("GetDatabases", {"MaxResults": "x"}, "InvalidInputException"),
        ("CreatePartition", TABLE | {"PartitionInput": {"Values": []}}, "InvalidInputException"),
        ("GetPartitions", TABLE | {"Expression": "day = = 1"}, "InvalidInputException"),
        ("StartWorkflowRun", {}, "StartWorkflowRun is not supported"),
    ],
)
def test_errors(world, table, operation, arguments, error):
    world.api(operation, fails=error, **arguments)


def test_a_stale_version_is_refused(world, table):
    update = {"DatabaseName": "db", "TableInput": {"Name": "t"}, "VersionId": "0"}
    world.api("UpdateTable", **update)
    world.api("UpdateTable", fails="ConcurrentModificationException", **update)


def test_partitions_in_batches_and_pages(world, table):
    inputs = [{"Values": [day]} for day in "abcda"]
    (error,) = world.api("BatchCreatePartition", **TABLE, PartitionInputList=inputs)["Errors"]
    assert error["PartitionValues"] == ["a"]
    assert error["ErrorDetail"]["ErrorCode"] == "AlreadyExistsException"
    world.api("BatchDeletePartition", **TABLE, PartitionsToDelete=[{"Values": ["b"]}])
    world.api(
        "UpdatePartition", **TABLE, PartitionValueList=["d"], PartitionInput={"Values": ["e"]}
    )
    first = world.api("GetPartitions", **TABLE, MaxResults=2)
    second = world.api("GetPartitions", **TABLE, MaxResults=2, NextToken=first["NextToken"])
    assert [p["Values"][0] for p in first["Partitions"] + second["Partitions"]] == list("ace")
    assert "NextToken" not in second

    world.api("DeleteDatabase", Name="db")
    world.create_table("db.t", "s3://lake/t/", keys="day string")
    assert world.partitions("t") == {}


def test_replies_have_the_shapes_of_the_glue_api(world, lake):
    world.mastic("database", "create", "db")
    world.mastic("connection", "add", "pg", "jdbc:postgresql://localhost/x")
    lake.put_rows("in/a.json", numbered(1, 2, day="1"))
    world.run('write(read(), table="t", partitionKeys=["day"]); job.commit()', *ENABLE)
    model = botocore.session.get_session().get_service_model("glue")
    for operation, request in {
        "GetDatabases": {},
        "GetTables": {"DatabaseName": "db", "Expression": "t*"},
        "GetPartitions": TABLE,
        "GetConnections": {},
        "GetJobRuns": {"JobName": "job"},
        "GetJobBookmark": {"JobName": "job"},
    }.items():
        reply = world.api(operation, **request)
        shape = model.operation_model(operation).output_shape
        assert all(reply.values())
        assert ParamValidator().validate(reply, shape).generate_report() == ""


def test_passwords_stay_private(world):
    url = f"jdbc:postgresql://localhost/x?password={PASSWORD}"
    world.mastic("connection", "add", "pg", url, "--ask-password", stdin=PASSWORD)
    assert PASSWORD not in world.mastic("connection", "list").stdout
    assert PASSWORD not in str(world.api("GetConnection", Name="pg", HidePassword=True))
    properties = world.api("GetConnection", Name="pg")["Connection"]["ConnectionProperties"]
    assert properties["PASSWORD"] == PASSWORD
    for path in (world.home, world.home / "state.db"):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0


def test_processes_can_create_one_home_at_once(world):
    runs = [world.start("database", "create", f"db{number}") for number in range(8)]
    assert [run.communicate()[1] for run in runs] == [""] * 8
    assert len(world.api("GetDatabases")["DatabaseList"]) == 8


def test_a_home_from_a_later_version_is_refused(world, table):
    with closing(sqlite3.connect(world.home / "state.db")) as state:
        assert state.execute("PRAGMA user_version").fetchone() == (1,)
        state.execute("PRAGMA user_version = 99")
    world.mastic("tables", fails="format 99, from a later version of Mastic")


def test_the_default_home_is_in_the_users_data_folder(world, tmp_path):
    world.mastic("tables", env={"MASTIC_HOME": None, "XDG_DATA_HOME": str(tmp_path / "data")})
    assert (tmp_path / "data" / "mastic" / "state.db").exists()
