"""What every catalog must do: the embedded one, our server as a remote one, and moto's Glue."""

import json
from contextlib import closing

import pytest

from tests.support.api import CREDENTIALS, Moto, Server
from tests.support.lake import LocalLake
from tests.support.proxies import S3Proxy
from tests.support.world import ENABLE, World, numbered, shown

TABLE = {"DatabaseName": "db", "TableName": "t"}
JOB = 'write(read(), format="parquet", table="t", partitionKeys=["day"]); job.commit()'


@pytest.fixture(scope="session")
def moto():
    with closing(Moto()) as server:
        yield server


@pytest.fixture
def served(world, tmp_path):
    (tmp_path / "server").mkdir()
    with closing(Server(World(tmp_path / "server", LocalLake(tmp_path / "unused")))) as server:
        world.environment |= CREDENTIALS | {"MASTIC_CATALOG": server.url}
        yield server


@pytest.fixture(
    params=["embedded", "served", pytest.param("moto", marks=pytest.mark.xdist_group("moto"))]
)
def catalog(request, world):
    if request.param != "embedded":
        server = request.getfixturevalue(request.param)
        world.environment["MASTIC_CATALOG"] = server.url
        assert request.param != "moto" or server.reset()
    world.api("CreateDatabase", DatabaseInput={"Name": "db"})
    return request.param


def test_tables_and_their_versions(world, catalog):
    world.api("CreateDatabase", fails="AlreadyExistsException", DatabaseInput={"Name": "db"})
    world.api("GetTable", fails="EntityNotFoundException", DatabaseName="db", Name="t")
    for name in ("t", "u"):
        world.api("CreateTable", DatabaseName="db", TableInput={"Name": name, "Description": "one"})
    world.api("CreateTable", fails="AlreadyExists", DatabaseName="db", TableInput={"Name": "t"})
    first = world.api("GetTable", DatabaseName="db", Name="t")["Table"]["VersionId"]
    update = {"Name": "t", "Description": "two"}
    world.api("UpdateTable", DatabaseName="db", TableInput=update, VersionId=first)
    versions = world.api("GetTableVersions", **TABLE)["TableVersions"]
    assert sorted(version["Table"]["Description"] for version in versions) == ["one", "two"]
    old = world.api("GetTableVersion", **TABLE, VersionId=first)["TableVersion"]
    assert old["Table"]["Description"] == "one"
    world.api("DeleteTableVersion", **TABLE, VersionId=first)
    assert len(world.api("GetTableVersions", **TABLE)["TableVersions"]) == 1
    reply = world.api("BatchDeleteTable", DatabaseName="db", TablesToDelete=["u", "none"])
    assert [error["TableName"] for error in reply["Errors"]] == ["none"]
    assert [t["Name"] for t in world.api("GetTables", DatabaseName="db")["TableList"]] == ["t"]


def test_partitions(world, catalog):
    world.create_table("db.t", "s3://lake/t/", "id int", "day string; n int")

    def partition(day, n, location="x"):
        return {"Values": [day, n], "StorageDescriptor": {"Location": f"s3://lake/{location}"}}

    def values(**request):
        found = world.api("GetPartitions", **TABLE, **request)["Partitions"]
        return sorted("".join(each["Values"]) for each in found)

    inputs = [partition(*pair) for pair in [("a", "2"), ("a", "10"), ("b", "3"), ("a", "2")]]
    (error,) = world.api("BatchCreatePartition", **TABLE, PartitionInputList=inputs)["Errors"]
    assert error["ErrorDetail"]["ErrorCode"] == "AlreadyExistsException"
    assert values(Expression="n > 2") == ["a10", "b3"]
    assert values(Expression="day in ('a', 'c') and n between 1 and 9") == ["a2"]
    wanted = [{"Values": ["b", "3"]}, {"Values": ["z", "0"]}]
    assert len(world.api("BatchGetPartition", **TABLE, PartitionsToGet=wanted)["Partitions"]) == 1
    moved = {"PartitionValueList": ["a", "2"], "PartitionInput": partition("a", "2", "moved")}
    world.api("BatchUpdatePartition", **TABLE, Entries=[moved])
    assert len(world.api("BatchDeletePartition", **TABLE, PartitionsToDelete=wanted)["Errors"]) == 1
    assert world.partitions("t") == {"a/2": "s3://lake/moved", "a/10": "s3://lake/x"}


def test_jobs_queries_and_crawls(world, lake, catalog):
    days = [f"{number:03}" for number in range(1, 251)]
    lake.put_rows("in/a.json", [{"id": int(day), "day": day} for day in days])
    if catalog != "embedded":
        world.run(JOB, *ENABLE, fails="mastic bookmark init job")
        assert lake.keys("out/") == []
        world.mastic("bookmark", "init", "job")
    world.run(JOB, *ENABLE)
    lake.put_rows("in/b.json", numbered(251, 251, day="001", extra="new"))
    world.run(JOB, *ENABLE)

    assert sorted(world.partitions("t")) == days
    assert world.columns("t") == {"id": "int", "extra": "string"}
    assert world.query("SELECT count(*) n FROM db.t") == [{"n": 251}]
    some = "SELECT id FROM db.t WHERE day = '001' OR day > '249' ORDER BY 1"
    assert [row["id"] for row in world.query(some)] == [1, 250, 251]
    read = 'glue.create_dynamic_frame.from_catalog("db", "t", push_down_predicate="day=7").show()'
    assert [row["id"] for row in shown(world.run(read))] == [7]

    world.mastic("crawl", lake.uri("out"), "--database", "found")
    assert sorted(world.partitions("out", "found")) == days
    assert world.query("SELECT max(extra) e, sum(id) s FROM found.out") == [
        {"e": "new", "s": 31626}
    ]
    script = 'import boto3; print(boto3.client("glue").get_table(DatabaseName="db", Name="t")["Table"]["Name"])'
    assert world.run(script).stdout == "t\n"


def test_descriptors_name_the_classes_that_athena_reads_by(world, lake, catalog):
    lake.put_rows("in/a.json", numbered(1, 1, day="1"))
    world.run(JOB)
    table = world.api("GetTable", DatabaseName="db", Name="t")["Table"]
    (partition,) = world.api("GetPartitions", **TABLE)["Partitions"]
    assert table["TableType"] == "EXTERNAL_TABLE"
    package = "org.apache.hadoop.hive.ql.io.parquet."
    for descriptor in (table["StorageDescriptor"], partition["StorageDescriptor"]):
        assert descriptor["InputFormat"] == package + "MapredParquetInputFormat"
        assert descriptor["SerdeInfo"]["SerializationLibrary"] == package + "serde.ParquetHiveSerDe"
        assert descriptor["Columns"] == [{"Name": "id", "Type": "int"}]


@pytest.fixture
def proxy(world, served):
    with closing(S3Proxy(int(served.url.rpartition(":")[2]))) as relay:
        world.environment["MASTIC_CATALOG"] = f"http://127.0.0.1:{relay.port}"
        world.mastic("database", "create", "db")
        world.mastic("bookmark", "init", "job")
        yield relay


def test_throttling_and_lost_replies_are_retried(world, lake, proxy):
    lake.put_rows("in/a.json", [{"id": n, "day": str(n)} for n in range(120)])
    faults = iter(["throttle", None, "lose reply", None] * 8)
    proxy.fault = lambda method, path: next(faults, None)
    world.run(JOB, *ENABLE)
    assert world.query("SELECT count(*) n, count(DISTINCT day) d FROM db.t") == [
        {"n": 120, "d": 120}
    ]


@pytest.mark.faults
def test_an_outage_at_any_request_loses_and_repeats_nothing(world, lake, proxy):
    for step in range(1, 100):
        lake.put_rows(f"in/{step}.json", numbered(step, step, day=str(step), **{f"c{step}": 1}))
        sent = iter(range(1, 1000))
        proxy.fault = lambda *_, s=step, sent=sent: "throttle" if next(sent) >= s else None
        result = world.run(JOB, *ENABLE, fails=None, env={"AWS_MAX_ATTEMPTS": "1"})
        proxy.fault = lambda *_: None
        world.run(JOB, *ENABLE)
        ids = [row["id"] for row in world.query("SELECT id FROM db.t ORDER BY 1")]
        assert ids == list(range(1, step + 1))
        if result.returncode == 0:
            break
    assert 4 < step < 99


def test_settings_that_cannot_work_are_named(world, served):
    world.mastic(
        "tables", env={"AWS_SECRET_ACCESS_KEY": "wrong"}, fails="InvalidSignatureException"
    )
    world.mastic("tables", env={"AWS_ACCESS_KEY_ID": None}, fails="no AWS credentials")
    world.mastic("tables", "--catalog", "aws", fails="Under --s3-root nothing reaches AWS")
    world.mastic("tables", "--catalog", "glue", fails="must be aws or the URL")
    world.mastic("database", "create", "db")
    world.mastic("query", "CREATE TABLE db.t AS SELECT 1 a", fails="needs a location")


def test_catalog_aws_follows_the_standard_endpoint_setting(world, served):
    standard = {
        "MASTIC_CATALOG": "aws",
        "MASTIC_S3_ROOT": None,
        "AWS_ENDPOINT_URL_GLUE": served.url,
    }
    world.mastic("database", "create", "db", env=standard)
    assert served.glue.get_database(Name="db")["Database"]["Name"] == "db"
    embedded = world.mastic("api", "glue", "GetDatabases", env={"MASTIC_CATALOG": None})
    assert json.loads(embedded.stdout) == {"DatabaseList": []}
