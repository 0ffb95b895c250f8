"""The source and target nodes of Glue Studio, with the options that it generates."""

import pytest

from tests.support.servers import PASSWORD
from tests.support.world import shown

ROWS = [{"id": "1", "day": "a"}, {"id": "2", "day": "b"}]
START = '''
from awsgluedq.transforms import EvaluateDataQuality
glueContext = glue
DEFAULT_DATA_QUALITY_RULESET = """
    Rules = [
        ColumnCount > 0
    ]
"""
'''
FROM_S3 = """node = glueContext.create_dynamic_frame.from_options(format_options={}, connection_type="s3", format="{}", connection_options={{"paths": [LAKE + "in/"], "recurse": True}}, transformation_ctx="AmazonS3_node1")\n"""
BEFORE_TARGET = """
EvaluateDataQuality().process_rows(frame=node, ruleset=DEFAULT_DATA_QUALITY_RULESET, publishing_options={"dataQualityEvaluationContext": "EvaluateDataQuality_node2", "enableDataQualityResultsPublishing": True}, additional_options={"dataQualityResultsPublishing.strategy": "BEST_EFFORT", "observations.scope": "ALL"})
if (node.count() >= 1):
   node = node.coalesce(1)
"""


@pytest.mark.parametrize(
    ("format", "options"),
    [
        (
            "csv",
            {"quoteChar": '"', "withHeader": True, "separator": ",", "optimizePerformance": False},
        ),
        ("json", {"multiLine": "false", "jsonPath": ""}),
        ("parquet", {}),
    ],
)
def test_s3_sources(world, lake, format, options):
    lake.put_rows(f"in/deep/a.{format}", ROWS)
    result = world.run(START + FROM_S3.format(options, format) + "node.show()")
    assert shown(result) == ROWS and "means nothing" not in result.stderr


@pytest.mark.parametrize("format", ["json", "csv", "avro", "orc", "glueparquet", "xml"])
def test_s3_targets(world, lake, format):
    lake.put_rows("in/a.json", ROWS)
    world.mastic("database", "create", "db")
    targets = f"""
glueContext.write_dynamic_frame.from_options(frame=node, connection_type="s3", format="{format}", connection_options={{"path": LAKE + "plain/", "compression": "snappy", "partitionKeys": []}}, transformation_ctx="AmazonS3_node3")
sink = glueContext.getSink(path=LAKE + "out/", connection_type="s3", updateBehavior="UPDATE_IN_DATABASE", partitionKeys=["day"], enableUpdateCatalog=True, transformation_ctx="AmazonS3_node4")
sink.setCatalogInfo(catalogDatabase="db", catalogTableName="t")
sink.setFormat("{format}", compression="snappy")
sink.writeFrame(node)
glueContext.write_dynamic_frame.from_catalog(frame=node, database="db", table_name="t", additional_options={{"enableUpdateCatalog": True, "updateBehavior": "UPDATE_IN_DATABASE", "partitionKeys": ["day"]}}, transformation_ctx="Catalog_node5")
glueContext.create_dynamic_frame.from_catalog(database="db", table_name="t", push_down_predicate="(day == 'b')", transformation_ctx="Catalog_node6").show()
read("plain/", "{format}", withHeader=True, rowTag="record").apply_mapping([("id", "id", "string"), ("day", "day")]).show()
"""
    result = world.run(START + FROM_S3.format({}, "json") + BEFORE_TARGET + targets)
    assert shown(result) == [ROWS[1], ROWS[1], *ROWS]


def test_database_sources_and_targets(world, db):
    db.sql("CREATE TABLE origin AS SELECT 1 id; CREATE TABLE target (id int)")
    add = ("connection", "add", "pg", db.address(), "--user", "postgres", "--ask-password")
    world.mastic(*add, stdin=PASSWORD)
    for name in ("origin", "target"):
        location = f"{db.name}.public.{name}"
        world.create_table(f"db.{name}", location, classification="postgresql", connectionName="pg")
    world.run("""
glueContext = glue
direct = glueContext.create_dynamic_frame.from_options(connection_type="postgresql", connection_options={"useConnectionProperties": "true", "dbtable": "origin", "connectionName": "pg"}, transformation_ctx="n1")
listed = glueContext.create_dynamic_frame.from_catalog(database="db", table_name="origin", transformation_ctx="n2")
for node in (direct, listed):
    glueContext.write_dynamic_frame.from_catalog(frame=node, database="db", table_name="target")
""")
    assert db.ids() == [1, 1]


@pytest.mark.parametrize(
    ("call", "name"),
    [
        ("glue.create_dynamic_frame.from_options('redshift', {})", "redshift"),
        ("read().write('dynamodb', {})", "dynamodb"),
        ("glue.create_data_frame.from_options('kinesis', {})", "kinesis"),
        ("glue.create_data_frame.from_options('kafka', {})", "kafka"),
        ("glue.forEachBatch(None, None, {})", "forEachBatch"),
        ("glue.create_data_frame.from_catalog('db', 'iceberg')", "iceberg"),
        ("glue.create_data_frame.from_catalog('db', 'stream')", "kinesis"),
        ("glue.create_dynamic_frame.from_catalog('db', 'dynamo')", "dynamodb"),
        ("glue.spark_session.read.format('delta').load(LAKE + 'x')", "delta"),
        ("glue.spark_session.range(1).write.format('hudi').save(LAKE + 'x')", "hudi"),
        ("select(url='jdbc:redshift://host/db')", "redshift"),
    ],
)
def test_other_services_and_lake_formats_are_named(world, lake, call, name):
    if "'db'" in call:
        world.create_table("db.iceberg", lake.uri("t"), table_type="ICEBERG")
        world.create_table("db.stream", "orders", classification="json", typeOfData="kinesis")
        world.create_table("db.dynamo", "arn:aws:dynamodb:x", classification="dynamodb")
    cause = world.run(call, fails="not supported").stderr.splitlines()[-1]
    assert name in cause
