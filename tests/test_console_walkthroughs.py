"""The two reference jobs, drawn and run in a browser."""

from playwright.sync_api import expect

from tests.support.servers import PASSWORD
from tests.support.world import numbered

RECORDS = [
    {"id": 1, "group": "blue", "ymd": "20230613"},
    {"id": 2, "group": "blue", "ymd": "20230614"},
    {"id": 3, "group": "yellow", "ymd": "20230615"},
]


def test_partitions_without_a_crawler(console, lake):
    lake.put_rows("input/json/20230615/a.json", RECORDS)
    console.open("catalog")
    console.create("database", {"Name": "test_db"})
    console.follow("test_db")
    console.press("New table")
    console.fill({"Name": "partition_test", "Location": "s3://lake/output/partition/"})
    for noun, name, kind in [
        ("column", "id", "int"),
        ("column", "group", "string"),
        ("partition key", "ymd", "string"),
    ]:
        console.press(f"Add {noun}")
        console.fill({f"Name of the {noun}": name, f"Type of the {noun}": kind})
    console.submit("Create")
    console.follow("Partitions")
    console.sees("No partitions yet")

    console.new_job("partition")
    console.add_node("S3 files", {"Path": "s3://lake/input/json/20230615/"})
    console.sees_column(2, ["blue", "blue", "yellow"], console.preview)
    console.add_node("Change schema")
    expect(console.field("New type of id")).to_have_value("int")
    console.add_node("S3 target", {"Folder": "s3://lake/output/partition/", "Format": "JSON"})
    console.fill({"ymd": True, "Catalog update": "Add partitions and new columns"})
    console.fill({"Database": "test_db", "Table": "partition_test"})
    assert lake.keys("output") == []

    console.follow("Script")
    expect(console.field("Script")).to_contain_text("ApplyMapping.apply(")
    with console.page.expect_download() as download:
        console.press("Download")
    for line in ['("ymd", "string", "ymd", "string")', 'partitionKeys=["ymd"]', "job.commit()"]:
        assert line in download.value.path().read_text()
    console.run()
    console.sees_fact("Rows out", "3")

    console.open("catalog/test_db/partition_test/partitions")
    console.sees_column(1, [record["ymd"] for record in RECORDS])
    console.query('SELECT id, "group", ymd FROM partition_test ORDER BY id')
    for number, name in enumerate(RECORDS[0], 1):
        console.sees_column(number, [str(record[name]) for record in RECORDS])
    with console.page.expect_download() as download:
        console.press("Download CSV")
    assert download.value.path().read_text().splitlines()[:2] == [
        '"id","group","ymd"',
        '"1","blue","20230613"',
    ]


def test_a_growing_export_reaches_postgresql_once(console, lake, db):
    db.sql('CREATE TABLE "user" (id bigint, name text)')
    lake.put_rows("user/export.parquet", numbered(1, 100, name="x"))
    console.open("connections")
    login = {"JDBC URL": db.address(), "User": "postgres", "Password": PASSWORD}
    console.create("connection", {"Name": "pg", **login})
    assert PASSWORD not in console.page.content()
    for database, table in {
        "lake": {"Name": "user", "Format": "Parquet", "Location": "s3://lake/user/"},
        "mart": {
            "Name": "mart_public_user",
            "Format": "PostgreSQL",
            "Connection": "pg",
            "Location": f"{db.name}.public.user",
        },
    }.items():
        console.open("catalog")
        console.create("database", {"Name": database})
        console.follow(database)
        console.create("table", table)

    console.new_job("load")
    console.add_node("Catalog table", {"Database": "lake", "Table": "user"})
    console.add_node("PostgreSQL target", {"Database": "mart", "Table": "mart_public_user"})
    console.follow("Details")
    console.fill({"Job bookmark": "Enable"})
    console.run()
    console.sees_fact("Rows out", "100")

    lake.put_rows("user/export.parquet", numbered(1, 120, name="x"))
    console.follow("Visual")
    console.node("Catalog table").click()
    console.fill({"Name": "Users"})
    expect(console.preview.locator("tbody tr").first).to_be_visible()
    console.follow("Bookmark")
    unread = console.page.get_by_role("region", name="What the next run would read")
    expect(unread).to_contain_text("s3://lake/user/export.parquet")
    console.run()
    console.sees_fact("Rows out", "20")
    assert db.ids('"user"') == list(range(1, 121))

    console.follow("Bookmark")
    history = console.page.get_by_role("region", name="What each run read")
    console.sees_column(3, ["Users", "Users"], history)
    console.sees_column(4, ["20", "100"], history)
    console.press("Rewind to here")
    console.submit("Rewind")
    console.sees_column(4, ["100"], history)
    console.press("1 file")
    console.sees_column(1, ["s3://lake/user/export.parquet"], console.dialog)
    console.submit("Close")
    console.press("Reset")
    console.submit("Reset")
    console.sees("The bookmark is at the start.")
