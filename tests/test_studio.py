"""Scripts in the shape that Glue Studio generates, one for each kind of node."""

import pytest

from tests.support.world import shown

PEOPLE = [
    {"id": 1, "name": "Ann Lee", "team": "a", "pay": 10, "at": "2024-05-06T07:08:09Z", "no": ""},
    {"id": 2, "name": "Bo", "team": "a", "pay": 30, "at": "1714979289000", "no": ""},
    {"id": 3, "name": "Cy", "team": "b", "pay": None, "at": "soon", "no": ""},
]
TEAMS = [
    {"code": "a", "home": {"city": "Oslo", "spot": {"x": 1}}, "tags": ["x", "y"]},
    {"tags": []},
]
START = """
from awsglue import DynamicFrame
from awsglue.dynamicframe import DynamicFrameCollection
glueContext, spark = glue, glue.spark_session
People_node1 = read("people/", ctx="People_node1")
Teams_node2 = read("teams/", ctx="Teams_node2")
"""

# Each script leaves its result in `node`. Only the columns that are listed are compared.
NODES = {
    "select and rename": (
        """
picked = SelectFields.apply(frame=People_node1, paths=["id", "name"], transformation_ctx="n3")
picked = DropFields.apply(frame=picked, paths=["id"], transformation_ctx="n4")
node = RenameField.apply(frame=picked, old_name="name", new_name="who", transformation_ctx="n5")
""",
        {"who": ["Ann Lee", "Bo", "Cy"], "id": [None] * 3},
    ),
    "filter": (
        """
import re
node = Filter.apply(frame=People_node1, f=lambda row: (bool(re.match("B|C", row["name"])) and row["pay"] > 1), transformation_ctx="n3")
""",
        {"id": [2]},
    ),
    "join": (
        """
node = Join.apply(frame1=People_node1, frame2=Teams_node2, keys1=["team"], keys2=["code"], transformation_ctx="n3")
""",
        {"id": [1, 2], "tags": [["x", "y"]] * 2},
    ),
    "merge": (
        """
staged = People_node1.filter(lambda row: row["id"] == 2).drop_fields(["pay"])
node = People_node1.mergeDynamicFrame(stage_dynamic_frame=staged, primary_keys=["id"], transformation_ctx="n3")
""",
        {"id": [1, 2, 3], "pay": [10, None, None]},
    ),
    "spigot": (
        """
passed = Spigot.apply(frame=People_node1, path=LAKE + "sample/", options={"topk": 2, "prob": 1.0}, transformation_ctx="n3")
node = passed.union(read("sample/", ctx=""))
""",
        {"id": [1, 1, 2, 2, 3]},
    ),
    "left join": (
        """
left, right = People_node1.toDF(), Teams_node2.toDF()
node = DynamicFrame.fromDF(left.join(right, (left["team"] == right["code"]), "left"), glueContext, "n3")
""",
        {"code": ["a", "a", None]},
    ),
    "sql and union": (
        """
for alias, frame in {"source1": People_node1, "source2": People_node1}.items():
    frame.toDF().createOrReplaceTempView(alias)
node = DynamicFrame.fromDF(spark.sql("(select * from source1) UNION DISTINCT (select * from source2)"), glueContext, "n3")
""",
        {"id": [1, 2, 3]},
    ),
    "aggregate and drop duplicates": (
        """
from pyspark.sql import functions as SqlFuncs
sums = [getattr(SqlFuncs, name)(column) for column, name in [["pay", "sum"], ["id", "countDistinct"]]]
node = DynamicFrame.fromDF(People_node1.toDF().groupBy("team").agg(*sums).dropDuplicates(["team"]).sort("team"), glueContext, "n3")
""",
        {"sum(pay)": [40, None], "count(DISTINCT id)": [2, 1]},
    ),
    "drop null fields": (
        """
from awsglue.gluetypes import *
texts = [field.name for field in People_node1.schema() if isinstance(field.dataType, (StringType, NullType))]
rows = People_node1.toDF()
empty = [name for name in texts if {row[0] for row in rows.select(name).distinct().collect()} <= {""}]
node = DropFields.apply(frame=People_node1, paths=empty, transformation_ctx="n3")
""",
        {"no": [None] * 3, "team": ["a", "a", "b"]},
    ),
    "route": (
        """
import concurrent.futures
tests = {"first": lambda row: row["id"] < 2, "default_group": lambda row: not row["id"] < 2}
with concurrent.futures.ThreadPoolExecutor(max_workers=5) as pool:
    made = {name: pool.submit(Filter.apply, frame=People_node1, f=test) for name, test in tests.items()}
routes = DynamicFrameCollection({name: future.result() for name, future in made.items()}, glueContext)
node = SelectFromCollection.apply(dfc=routes, key="default_group", transformation_ctx="n4")
""",
        {"id": [2, 3]},
    ),
    "split fields and custom code": (
        """
def MyTransform(glueContext, dfc) -> DynamicFrameCollection:
    return DynamicFrameCollection({"mine": dfc.select(list(dfc.keys())[1])}, glueContext)
made = MyTransform(glueContext, SplitFields.apply(frame=People_node1, paths=["name"], transformation_ctx="n3"))
node = SelectFromCollection.apply(dfc=made, key=list(made.keys())[0], transformation_ctx="n5")
""",
        {"id": [1, 2, 3], "name": [None] * 3},
    ),
    "data quality": (
        """
from awsgluedq.transforms import EvaluateDataQuality
options = dict(publishing_options={"dataQualityEvaluationContext": "n3"}, additional_options={"observations.scope": "ALL"})
EvaluateDataQuality().process_rows(frame=read("missing/"), ruleset="Rules = [ColumnCount > 0]", **options)
results = EvaluateDataQuality().process_rows(frame=People_node1, ruleset='Rules = [IsComplete "pay"]', **options)
assert results[EvaluateDataQuality.DATA_QUALITY_RULE_OUTCOMES_KEY].filter(lambda x: x["Outcome"] == "Failed").count() == 1
node = SelectFromCollection.apply(dfc=results, key="rowLevelOutcomes", transformation_ctx="n4")
""",
        {"DataQualityEvaluationResult": ["Passed", "Passed", "Failed"]},
    ),
    "text": (
        """
import gs_array_to_cols, gs_concat, gs_derived, gs_split
node = People_node1.gs_split(colName="name", pattern=r"\\s", newColName="parts").gs_array_to_cols(colName="parts", colList="first, last")
node = node.gs_derived(colName="twice", expr="pay * 2").gs_concat(colName="tag", colList=["last", "twice"], spacer="-")
""",
        {"first": ["Ann", "Bo", "Cy"], "tag": ["Lee-20", "-60", "-"]},
    ),
    "times": (
        """
import gs_format_timestamp, gs_now, gs_to_timestamp
node = People_node1.gs_to_timestamp(colName="at", colType="autodetect").gs_now(colName="now", dateFormat="'T'")
node = node.gs_format_timestamp(colName="at", dateFormat="%d/%m/%YT%H:%M")
""",
        {"at": ["06/05/2024T07:08"] * 2 + [None], "now": ["T"] * 3},
    ),
    "nesting": (
        """
import gs_explode, gs_flatten, gs_null_rows
node = Teams_node2.gs_null_rows(extended=True).gs_flatten().gs_explode(colName="tags", newCol="tag", outer=True)
""",
        {"home.spot.x": [1, 1], "tag": ["x", "y"]},
    ),
}


@pytest.mark.parametrize("name", NODES)
def test_node(world, lake, name):
    script, expected = NODES[name]
    lake.put_rows("people/a.json", PEOPLE)
    lake.put_rows("teams/a.json", TEAMS)
    rows = sorted(
        shown(world.run(START + script + "node.show()")), key=lambda row: row.get("id", 0)
    )
    assert {column: [row.get(column) for row in rows] for column in expected} == expected
