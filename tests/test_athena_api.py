import pytest
from botocore.exceptions import ClientError

from tests.support.servers import wait_until

ENDLESS = """
    WITH t AS (SELECT n FROM UNNEST(sequence(1, 9000)) x(n))
    SELECT sum(a.n * b.n * c.n) FROM t a, t b, t c
"""


def execution(athena, query_id):
    return athena.get_query_execution(QueryExecutionId=query_id)["QueryExecution"]


def finish(athena, query_id):
    wait_until(
        lambda: execution(athena, query_id)["Status"]["State"] not in ("QUEUED", "RUNNING"),
        "the query",
    )
    return execution(athena, query_id)


def ask(athena, sql, **options):
    return finish(
        athena, athena.start_query_execution(QueryString=sql, **options)["QueryExecutionId"]
    )


def rows(athena, done, size=1000):
    pages = athena.get_paginator("get_query_results").paginate(
        QueryExecutionId=done["QueryExecutionId"], PaginationConfig={"PageSize": size}
    )
    return [
        [cell.get("VarCharValue") for cell in data]
        for data in pages.search("ResultSet.Rows[*].Data")
    ]


def test_statements_and_their_results(lake, server):
    athena = server.athena
    options = {
        "ResultConfiguration": {"OutputLocation": lake.uri("results")},
        "QueryExecutionContext": {"Database": "db"},
    }
    assert ask(athena, "CREATE DATABASE db", **options)["StatementType"] == "DDL"
    made = ask(
        athena,
        """CREATE TABLE t AS SELECT * FROM (VALUES (1, '"'), (2, ''), (3, NULL)) v(a, b)""",
        **options,
    )
    reply = athena.get_query_results(QueryExecutionId=made["QueryExecutionId"])
    assert (made["SubstatementType"], reply["UpdateCount"], reply["ResultSet"]["Rows"]) == (
        "CREATE_TABLE_AS_SELECT",
        3,
        [],
    )

    done = ask(athena, "-- all\nSELECT * FROM t ORDER BY a", **options)
    key = f"results/{done['QueryExecutionId']}.csv"
    assert done["ResultConfiguration"]["OutputLocation"] == lake.uri(key)
    assert lake.get(key) == b'"a","b"\n"1",""""\n"2",""\n"3",\n'
    assert done["Statistics"]["DataScannedInBytes"] > 0
    for size in (1, 3, 1000):
        assert rows(athena, done, size) == [["a", "b"], ["1", '"'], ["2", ""], ["3", None]]
    assert rows(athena, ask(athena, "SELECT b FROM t WHERE a = 3", **options)) == [["b"], [None]]
    assert rows(athena, ask(athena, "SELECT b FROM t WHERE a = 4", **options)) == [["b"]]
    assert rows(athena, ask(athena, "SHOW TABLES", **options)) == [["t"]]
    lake.put(key, "other")
    with pytest.raises(ClientError, match="removed or changed"):
        rows(athena, done)

    failed = ask(athena, "SELECT 1 / (a - 3) FROM t", **options)
    assert (failed["Status"]["State"], failed["Status"]["AthenaError"]["ErrorCategory"]) == (
        "FAILED",
        2,
    )
    with pytest.raises(athena.exceptions.InvalidRequestException, match="FAILED"):
        rows(athena, failed)
    assert not [key for key in lake.keys("results") if failed["QueryExecutionId"] in key]
    assert not lake.leftovers()
    listed = athena.list_query_executions(MaxResults=2)["QueryExecutionIds"]
    reply = athena.batch_get_query_execution(QueryExecutionIds=[listed[0], "none"])
    assert (reply["QueryExecutions"], len(reply["UnprocessedQueryExecutionIds"])) == ([failed], 1)


def test_a_repeated_request_runs_once(world, server):
    world.mastic("query", "CREATE TABLE t AS SELECT 1 a")
    token = {"ClientRequestToken": "t" * 32}
    first, second = (ask(server.athena, "INSERT INTO t VALUES (2)", **token) for _ in range(2))
    assert first == second
    assert world.query("SELECT count(*) n FROM t") == [{"n": 2}]
    with pytest.raises(ClientError, match="belongs to another query"):
        ask(server.athena, "SELECT 1", **token)


def test_stop(server):
    query_id = server.athena.start_query_execution(QueryString=ENDLESS)["QueryExecutionId"]
    assert execution(server.athena, query_id)["Status"]["State"] == "RUNNING"
    server.athena.stop_query_execution(QueryExecutionId=query_id)
    status = finish(server.athena, query_id)["Status"]
    assert status["State"] == "CANCELLED" and "stopped" in status["StateChangeReason"]


def test_work_groups(lake, server):
    athena = server.athena
    own = {"ResultConfiguration": {"OutputLocation": lake.uri("own")}}
    configuration = {"ResultConfiguration": {"OutputLocation": lake.uri("group")}}
    athena.create_work_group(
        Name="etl", Configuration=configuration, Tags=[{"Key": "a", "Value": "1"}]
    )

    def folder(**options):
        done = ask(athena, "SELECT 1", WorkGroup="etl", **options)
        return done["ResultConfiguration"]["OutputLocation"].split("/")[-2]

    assert folder(**own) == "group"
    athena.update_work_group(
        WorkGroup="etl", ConfigurationUpdates={"EnforceWorkGroupConfiguration": False}
    )
    assert (folder(**own), folder()) == ("own", "group")
    removal = {"ResultConfigurationUpdates": {"RemoveOutputLocation": True}}
    athena.update_work_group(WorkGroup="etl", State="DISABLED", ConfigurationUpdates=removal)
    assert (
        athena.get_work_group(WorkGroup="etl")["WorkGroup"]["Configuration"]["ResultConfiguration"]
        == {}
    )
    with pytest.raises(ClientError, match="disabled"):
        folder()
    arn = "arn:aws:athena:us-east-1:000000000000:workgroup/etl"
    athena.tag_resource(ResourceARN=arn, Tags=[{"Key": "b", "Value": "2"}])
    athena.untag_resource(ResourceARN=arn, TagKeys=["a"])
    assert athena.list_tags_for_resource(ResourceARN=arn)["Tags"] == [{"Key": "b", "Value": "2"}]
    assert [group["Name"] for group in athena.list_work_groups()["WorkGroups"]] == [
        "etl",
        "primary",
    ]
    athena.delete_work_group(WorkGroup="etl")
    with pytest.raises(athena.exceptions.InvalidRequestException, match="is not found"):
        folder()


def test_metadata(world, server):
    athena, catalog = server.athena, {"CatalogName": "AwsDataCatalog"}
    for name in ("a", "b", "other"):
        world.create_table(f"db.{name}", "s3://lake/t", "id int", classification="json")
    assert athena.list_data_catalogs()["DataCatalogsSummary"][0].items() >= catalog.items()
    assert athena.get_data_catalog(Name="awsdatacatalog")["DataCatalog"]["Type"] == "GLUE"
    assert athena.get_database(**catalog, DatabaseName="db")["Database"] == {"Name": "db"}
    pages = athena.get_paginator("list_table_metadata").paginate(
        **catalog, DatabaseName="db", Expression="a|b", PaginationConfig={"PageSize": 1}
    )
    assert list(pages.search("TableMetadataList[].Name")) == ["a", "b"]
    with pytest.raises(athena.exceptions.MetadataException, match="EntityNotFoundException"):
        athena.get_table_metadata(**catalog, DatabaseName="db", TableName="none")
