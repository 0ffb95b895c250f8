"""Real clients against the running server."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pytest

from tests.support.api import CREDENTIALS, client
from tests.support.marks import on_s3
from tests.support.servers import BIN, PASSWORD, S3Server
from tests.support.world import ROOT, numbered


def cli(server, environment):
    """Calls the AWS CLI the way that boto3 is called."""

    def call(operation, **request):
        command = [BIN / "aws", "glue", operation.replace("_", "-"), "--endpoint-url", server.url]
        command += ["--region", "eu-west-1", "--cli-input-json", json.dumps(request)]
        done = subprocess.run(
            command, env=environment | CREDENTIALS, capture_output=True, check=True
        )
        return json.loads(done.stdout or "{}")

    return call


@pytest.mark.parametrize("tool", ["boto3", pytest.param("cli", marks=pytest.mark.peers)])
def test_both_main_jobs(world, lake, db, server, tool):
    call = cli(server, world.environment)
    if tool == "boto3":
        call = lambda operation, **request: getattr(server.glue, operation)(**request)  # noqa: E731

    def run(name, **arguments):
        run_id = call("start_job_run", JobName=name, Arguments=arguments)["JobRunId"]
        assert server.wait(name, run_id).get("ErrorMessage") is None
        return run_id

    incoming = lake.folder.parent / "shop/incoming"
    incoming.mkdir(parents=True)
    (incoming / "orders.json").write_bytes((ROOT / "examples/orders.json").read_bytes())
    for name in ("partition_orders", "load_mart"):
        lake.put(f"scripts/{name}.py", (ROOT / f"examples/{name}.py").read_bytes())
        command = {"Name": "glueetl", "ScriptLocation": lake.uri(f"scripts/{name}.py")}
        call("create_job", Name=name, Role="unused", Command=command)
    call("create_database", DatabaseInput={"Name": "shop"})
    run_id = run("partition_orders")
    state = call("get_job_run", JobName="partition_orders", RunId=run_id)["JobRun"]["JobRunState"]
    assert state == "SUCCEEDED"
    assert len(call("get_partitions", DatabaseName="shop", TableName="orders")["Partitions"]) == 3

    login = {"JDBC_CONNECTION_URL": db.address(), "USERNAME": "postgres", "PASSWORD": PASSWORD}
    connection = {"Name": "pg", "ConnectionType": "JDBC", "ConnectionProperties": login}
    call("create_connection", ConnectionInput=connection)
    world.create_table("shop.customers", lake.uri("customers/"), classification="parquet")
    location = f"{db.name}.public.target"
    world.create_table("mart.customers", location, classification="postgresql", connectionName="pg")
    for rows in (100, 120):
        lake.put_rows("customers/export.parquet", numbered(1, rows))
        last = run("load_mart", **{"--job-bookmark-option": "job-bookmark-enable"})
    assert db.ids() == list(range(1, 121))
    assert call("get_job_bookmark", JobName="load_mart")["JobBookmarkEntry"]["RunId"] == last


def athena_cursor(server, lake, **options):
    import pyathena

    return pyathena.connect(
        s3_staging_dir=lake.uri("results/"),
        endpoint_url=server.url,
        region_name="us-east-1",
        aws_access_key_id=S3Server.ACCESS_KEY,
        aws_secret_access_key=PASSWORD,
        poll_interval=0.02,
    ).cursor(**options)


@on_s3
def test_pyathena(world, lake, server):
    from pyathena.error import OperationalError

    world.mastic("database", "create", "db")
    lake.put_rows("in/a.json", [{"id": n, "day": str(n % 3)} for n in range(2500)])
    world.run('write(read(), format="parquet", table="t", partitionKeys=["day"])')
    cursor = athena_cursor(server, lake)

    assert cursor.execute("SELECT id FROM db.t ORDER BY 1").fetchall() == [
        (n,) for n in range(2500)
    ]
    assert lake.get(f"results/{cursor.query_id}.csv").startswith(b'"id"\n"0"\n')
    cursor.execute(
        "SELECT %(text)s, '', CAST(NULL AS varchar), 1.5e0, DECIMAL '1.10', DATE '2024-05-06', "
        "TIMESTAMP '2024-05-06 07:08:09.123', true, ARRAY[1, 2]",
        {"text": 'a "b",\nc'},
    )
    moment = datetime(2024, 5, 6, 7, 8, 9, 123000)
    expected = ('a "b",\nc', "", None, 1.5, Decimal("1.10"), date(2024, 5, 6), moment, True, [1, 2])
    assert cursor.fetchall() == [expected]
    cursor.execute("SELECT count(*) FROM db.t WHERE day = ?", ["'1'"], paramstyle="qmark")
    assert cursor.fetchall() == [(833,)]
    assert cursor.execute("SHOW PARTITIONS db.t").fetchall() == [(f"day={n}",) for n in range(3)]
    assert cursor.execute("INSERT INTO db.t VALUES (1, 'x'), (2, 'x')").rowcount == 2
    assert [table.name for table in cursor.list_table_metadata(schema_name="db")] == ["t"]
    metadata = cursor.get_table_metadata("t", schema_name="db")
    assert (metadata.location, metadata.partition_keys[0].name) == (lake.uri("out/"), "day")
    assert [database.name for database in cursor.list_databases("AwsDataCatalog")] == ["db"]
    with pytest.raises(OperationalError, match="nothing"):
        cursor.execute("SELECT nothing FROM db.t")
    assert not lake.leftovers()


def test_pyiceberg_commits_and_one_of_two_racing_commits_wins(server, tmp_path):
    from pyiceberg.catalog.glue import GlueCatalog
    from pyiceberg.exceptions import CommitFailedException

    catalog = GlueCatalog("lake", client=server.glue, warehouse=f"file://{tmp_path}/iceberg")
    catalog.create_namespace("ice")
    rows = pa.table({"id": pa.array([1, 2], pa.int64())})
    catalog.create_table("ice.t", rows.schema).append(rows)
    assert catalog.load_table("ice.t").scan().to_arrow() == rows

    # The rival commits after this commit has read the version, so only the catalog can tell.
    def rival(**_):
        other = GlueCatalog("lake", client=client("glue", server.url))
        other.load_table("ice.t").append(pa.table({"id": pa.array([3], pa.int64())}))

    server.glue.meta.events.register("before-call.glue.UpdateTable", rival)
    with pytest.raises(CommitFailedException, match="concurrent update"):
        catalog.load_table("ice.t").append(rows)
    assert sorted(catalog.load_table("ice.t").scan().to_arrow()["id"].to_pylist()) == [1, 2, 3]


def test_32_clients_writing_at_once_lose_nothing(world, server):
    world.create_table("db.t", "s3://lake/t", keys="client string; n string", count="0")
    glue = server.glue

    def write(number):
        for batch in range(3):
            inputs = [{"Values": [str(number), f"{batch}-{n}"]} for n in range(20)]
            reply = glue.batch_create_partition(
                DatabaseName="db", TableName="t", PartitionInputList=inputs
            )
            assert reply["Errors"] == []
        while True:
            table = glue.get_table(DatabaseName="db", Name="t")["Table"]
            counted = {"count": str(int(table["Parameters"]["count"]) + 1)}
            update = {"Name": "t", "PartitionKeys": table["PartitionKeys"], "Parameters": counted}
            try:
                return glue.update_table(
                    DatabaseName="db", TableInput=update, VersionId=table["VersionId"]
                )
            except glue.exceptions.ConcurrentModificationException:
                continue

    with ThreadPoolExecutor(32) as pool:
        list(pool.map(write, range(32)))
    server.close()
    server.start()

    assert server.glue.get_table(DatabaseName="db", Name="t")["Table"]["Parameters"] == {
        "count": "32"
    }
    pages = server.glue.get_paginator("get_partitions")
    found = [
        tuple(partition["Values"])
        for number in range(3)
        for page in pages.paginate(
            DatabaseName="db",
            TableName="t",
            Segment={"SegmentNumber": number, "TotalSegments": 3},
            PaginationConfig={"PageSize": 300},
        )
        for partition in page["Partitions"]
    ]
    assert len(found) == len(set(found)) == 32 * 60
    versions = server.glue.get_paginator("get_table_versions").paginate(
        DatabaseName="db", TableName="t", PaginationConfig={"PageSize": 1}
    )
    assert list(versions.search("TableVersions[].VersionId")) == [str(n) for n in range(32, -1, -1)]


def test_who_am_i(server):
    assert client("sts", server.url).get_caller_identity()["Account"] == "000000000000"
