import random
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


def test_filtered_partitions_agree_with_a_plain_test_of_each(world, server):
    world.create_table("db.t", "s3://lake/t", keys="a string; n int; b string")
    texts = ["", "a", "a\0", "a\1", "a b", "ab", "b", "é", "it's"]
    rows = sorted(
        (a, str(n), b)
        for a in texts
        for n in range(0, 120, 7)
        for b in texts + list("cdefghijklmn")
    )
    for first in range(0, len(rows), 100):
        inputs = [{"Values": row} for row in rows[first : first + 100]]
        server.post("BatchCreatePartition", TABLE | {"PartitionInputList": inputs})
    chance = random.Random(1)

    def condition(depth):
        if depth > 0:
            (sql, code), (other_sql, other_code) = (
                condition(depth - 1),
                condition(chance.randrange(depth)),
            )
            word = chance.choice(["and", "and", "or", "and not"])
            return f"({sql} {word} {other_sql})", f"({code} {word} {other_code})"
        key, operator = chance.choice("anb"), chance.choice(["=", "=", "<", "<=", ">", ">=", "!="])
        value = (
            chance.randrange(0, 120, 7) if key == "n" else chance.choice([*texts[4:], "aa", "a"])
        )
        literal = value if key == "n" else "'" + value.replace("'", "''") + "'"
        order = chance.choice(["{0} {1} {2}", "{2} {1} {0}"])
        return order.format(key, operator, literal), order.format(
            key, "==" if operator == "=" else operator, repr(value)
        )

    for _ in range(60):
        sql, code = condition(chance.randrange(3))
        passes, found, request = (
            eval(f"lambda a, n, b: {code}"),
            [],
            TABLE | {"Expression": sql, "MaxResults": 500},
        )
        while request.get("NextToken") != "":
            reply = server.post("GetPartitions", request)
            found += [tuple(partition["Values"]) for partition in reply["Partitions"]]
            request["NextToken"] = reply.get("NextToken", "")
        assert found == [row for row in rows if passes(row[0], int(row[1]), row[2])], sql


def test_partitions_keep_their_own_members_and_limits_hold(world, server, table):
    glue = server.glue
    shared = {"Columns": [{"Name": "id", "Type": "int"}], "Compressed": True}
    inputs = [
        {
            "Values": ["a"],
            "StorageDescriptor": shared | {"Location": 's3://x/"é"'},
            "Parameters": {"k": "v"},
        },
        {"Values": ["b"], "StorageDescriptor": shared},
        {"Values": ["c"], "StorageDescriptor": {}},
        {"Values": ["d"]},
    ]
    glue.batch_create_partition(**TABLE, PartitionInputList=inputs)
    glue.delete_partition(**TABLE, PartitionValues=["b"])
    found = glue.get_partitions(**TABLE)["Partitions"]
    assert [{k: p[k] for k in p.keys() & inputs[0].keys()} for p in found] == [
        inputs[0],
        *inputs[2:],
    ]
    assert (
        "Columns"
        not in glue.get_partitions(**TABLE, ExcludeColumnSchema=True)["Partitions"][0][
            "StorageDescriptor"
        ]
    )
    glue.create_partition_index(**TABLE, PartitionIndex={"IndexName": "i", "Keys": ["day"]})
    assert (
        glue.get_partition_indexes(**TABLE)["PartitionIndexDescriptorList"][0]["IndexStatus"]
        == "ACTIVE"
    )
    many = [{"Values": [str(number)]} for number in range(101)]
    for call in (
        lambda: glue.batch_create_partition(**TABLE, PartitionInputList=many),
        lambda: glue.batch_delete_partition(**TABLE, PartitionsToDelete=many[:26]),
        lambda: glue.get_partitions(**TABLE, MaxResults=1001),
        lambda: glue.get_partitions(**TABLE, NextToken="made up"),
    ):
        with pytest.raises(glue.exceptions.InvalidInputException):
            call()
