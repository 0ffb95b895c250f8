"""The steps of AWS's three walk-throughs in aws-glue-samples, on data of our own of the same shape."""

import pytest

from tests.support.world import shown

LINK = {"note": "site", "url": "u"}
PEOPLE = [
    {
        **{"id": "p1", "name": "Ann", "image": "ann.png", "links": [LINK]},
        "contact_details": [{"type": "fax"}, {"value": "555-1"}],
        "images": [{"url": "u"}],
    },
    {"id": "p2", "name": "Bo", "contact_details": [{"type": "phone"}]},
]
ORGANIZATIONS = [
    {"id": "party", "name": "Reds", "image": "red.png", "links": [LINK], "other_names": []},
    {"id": "house", "name": "House", "seats": 9},
    {"id": "senate", "name": "Senate", "seats": 3},
]
MEMBERSHIPS = [
    {"person_id": person, "organization_id": body, "role": "member"}
    for person, body in [("p1", "house"), ("p1", "senate"), ("p2", "senate")]
]
PAYMENTS = """\
DRG Definition,Provider Id,Provider Name, Average Covered Charges\x20
039 - A,10001,NORTH,$329.07
948 - B,"520001, X",SOUTH,$5.50
"""


def test_joining_and_relationalizing(world, lake):
    for name, rows in {"people": PEOPLE, "orgs": ORGANIZATIONS, "members": MEMBERSHIPS}.items():
        lake.put_rows(f"{name}/a.json", rows)
    script = """
        import json
        say = lambda value: print(json.dumps(value))
        orgs = read("orgs/").drop_fields(["other_names", "identifiers"])
        orgs = orgs.rename_field("id", "org_id").rename_field("name", "org_name")
        seated = Join.apply(read("people/"), read("members/"), "id", "person_id")
        history = Join.apply(orgs, seated, "org_id", "organization_id")
        history = history.drop_fields(["person_id", "org_id"])
        say([history.count(), sorted(field.name for field in history.schema())])
        history.toDF().write.parquet(LAKE + "parts", partitionBy=["org_name"])
        tables = history.relationalize("root", LAKE + "temp/")
        say(sorted(tables.keys()))
        details = tables.select("root_contact_details").toDF()
        say(details.dtypes)
        ann = tables.select("root").toDF().where("name = 'Ann'").first()
        say([ann.image, *details.where(f"id = {ann.contact_details}").orderBy("index").drop("id").collect()])
    """
    history, tables, columns, ann = shown(world.run(script))
    names = "contact_details id image images links name org_name organization_id role seats"
    assert history == [3, names.split()]
    assert tables == ["root", "root_contact_details", "root_images", "root_links"]
    assert columns == [
        ["id", "bigint"],
        ["index", "int"],
        ["contact_details.val.type", "string"],
        ["contact_details.val.value", "string"],
    ]
    assert ann == ["ann.png", [0, "fax", None], [1, None, "555-1"]]
    assert lake.folders("parts/") == ["", "org_name=House", "org_name=Senate"]


@pytest.fixture
def on_payments(world, lake):
    lake.put("in/a.csv", PAYMENTS)
    world.mastic("database", "create", "db")
    names = ["drg definition", "provider id", "provider name", "average covered charges"]
    columns = [
        {"Name": name, "Type": "bigint" if "id" in name[-2:] else "string"} for name in names
    ]
    table = {
        "Name": "payments",
        "Parameters": {"classification": "csv", "skip.header.line.count": "1"},
        "StorageDescriptor": {"Location": lake.uri("in"), "Columns": columns},
    }
    world.api("CreateTable", DatabaseName="db", TableInput=table)
    start = 'payments = glue.create_dynamic_frame.from_catalog("db", "payments")\n'
    return lambda *lines: world.run(start + "\n".join(lines)).stdout


def test_cleaning(on_payments):
    printed = on_payments(
        "from awsglue.dynamicframe import DynamicFrame",
        "from pyspark.sql.functions import udf",
        "raw = glue.spark_session.read.format('com.databricks.spark.csv').option('header', 'true')",
        "print(raw.option('inferSchema', 'true').load(LAKE + 'in/a.csv').dtypes[1::2])",
        "rows = payments.resolveChoice(specs=[('provider id', 'cast:long')]).toDF()",
        "print(rows.where('`provider id` is NULL').first()['provider name'])",
        "rows = rows.where('`provider id` is NOT NULL')",
        "rows = rows.withColumn('ACC', udf(lambda x: x[1:])(rows['average covered charges']))",
        "nested = DynamicFrame.fromDF(rows, glue, 'nested').apply_mapping([",
        "    ('drg definition', 'string', 'drg', 'string'),",
        "    ('provider id', 'long', 'provider.id', 'long'),",
        "    ('ACC', 'string', 'charges.covered', 'double'),",
        "    ('provider name', 'string', 'provider.name', 'string')])",
        "nested.printSchema(); print(tuple(nested.toDF().first().charges))",
    )
    assert printed.splitlines() == [
        "[('Provider Id', 'string'), (' Average Covered Charges ', 'string')]",
        "SOUTH",
        "root",
        "|-- drg: string",
        "|-- provider: struct",
        "|    |-- id: long",
        "|    |-- name: string",
        "|-- charges: struct",
        "|    |-- covered: double",
        "",
        "(329.07,)",
    ]


@pytest.mark.parametrize(
    ("action", "lines"),
    [
        (None, ["|-- provider id: choice", "|    |-- long", "|    |-- string"]),
        ("cast:long", ["|-- provider id: long"]),
        ("project:long", ["|-- provider id: long"]),
        ("make_cols", ["|-- provider id_long: long", "|-- provider id_string: string"]),
        (
            "make_struct",
            ["|-- provider id: struct", "|    |-- long: long", "|    |-- string: string"],
        ),
    ],
)
def test_choice_types(on_payments, action, lines):
    step = f".resolveChoice(specs=[('provider id', '{action}')])" if action else ""
    assert on_payments(f"payments{step}.printSchema()").splitlines()[2:-3] == lines


def test_sql_reaches_into_a_choice(on_payments):
    printed = on_payments(
        "payments.toDF().createOrReplaceTempView('t')",
        "print(glue.sql('SELECT `provider name` FROM t WHERE `provider id`.long > 30').first()[0])",
    )
    assert printed == "NORTH\n"
