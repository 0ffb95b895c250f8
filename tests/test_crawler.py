import csv
import gzip
import io
import json
import random

import pytest

from tests.support.lake import json_lines
from tests.support.marks import on_both_stores
from tests.support.servers import PASSWORD
from tests.support.world import numbered, shown


@pytest.fixture
def crawl(world, lake):
    def run(*options, path="t", **expectations):
        return world.mastic("crawl", lake.uri(path), "--database", "db", *options, **expectations)

    return run


def tables(world):
    return {t["Name"]: t for t in world.api("GetTables", DatabaseName="db")["TableList"]}


def through_a_job(world, table="t"):
    return shown(world.run(f'glue.create_dynamic_frame.from_catalog("db", "{table}").show(1000)'))


@on_both_stores
def test_every_format_reads_back(world, lake, crawl):
    rows = [{"id": n, "name": f'a "{n}", b', "price": n + 0.5, "day": str(n % 2)} for n in range(4)]
    lake.put_rows("in/a.json", rows)
    formats = ["avro", "csv", "json", "orc", "parquet", "xml"]
    world.run(f"""
        for name in {formats}:
            write(read(), f"all/{{name}}", name, partitionKeys=["day"])
        write(read(), "all/zipped", "json", partitionKeys=["day"], compression="gzip")
    """)
    crawl(path="all")
    found = tables(world)
    assert [t["Parameters"]["classification"] for t in found.values()] == [*formats, "json"]
    assert found["zipped"]["Parameters"]["compressionType"] == "gzip"
    for name in found:
        assert world.query(f'SELECT * FROM db."{name}" ORDER BY id') == rows, name
    assert "0 new, 0 changed), 0 partitions added, 0 of 14 files read" in crawl(path="all").stderr


CLEAN = [{"id": 1, "name": "a"}, {"id": 2, "name": "b"}]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        *((f"id{s}name\n1{s}a\n2{s}b\n", CLEAN) for s in ",;|\t\x01"),
        ("\ufeff ID , Name\r\n1,a\r\n\r\n2,b", CLEAN),
        ("sep=;\nid;name\n1;a\n2;b\n", CLEAN),
        ("Monthly report\n\nid,name\n1,a\n2,b\n", CLEAN),
        ("Report,,\nid,name,n\n1,a,2\n", [{"id": 1, "name": "a", "n": 2}]),
        ("Who,,What,,\na,b,c,d,e\n1,1,1,1,1\n", [dict.fromkeys("abcde", 1)]),
        ('"id","name"\n"1","a"\n"2","b"\n', CLEAN),
        (gzip.compress(b"id,name\n1,a\n2,b\n", mtime=0), CLEAN),
        ("1,a\n2,b\n", [{"col0": 1, "col1": "a"}, {"col0": 2, "col1": "b"}]),
        ("id\n1\n2\n", [{"id": 1}, {"id": 2}]),
        ("id;price\n1;2,5\n", [{"id": 1, "price": "2,5"}]),
        ('id,text\n1,"a,\n""b"""\n', [{"id": 1, "text": 'a,\n"b"'}]),
        ('id,text\n1,"say \\"hi\\", b"\n', [{"id": 1, "text": 'say "hi", b'}]),
        ('id,size\n1,"5 inch\n', [{"id": 1, "size": '"5 inch'}]),
        (
            "zip,phone,big\n007,+15,99999999999999999999\n",
            [{"zip": "007", "phone": "+15", "big": "9" * 20}],
        ),
        ("name,day\nx,2024-05-06\n", [{"name": "x", "day": "2024-05-06"}]),
        (",a,a\n0,1.5,true\n", [{"col0": 0, "a": 1.5, "a_2": True}]),
        ("a,A\n1,2\n", [{"a": 1, "a_2": 2}]),
    ],
)
def test_csv_as_people_save_it(world, lake, crawl, content, expected):
    lake.put("t/a.csv", content)
    crawl()
    assert world.query("SELECT * FROM db.t") == expected
    assert through_a_job(world) == expected


def test_types_and_quotes_come_from_whole_files(world, lake, crawl):
    lake.put("t/a.csv", "id,code,note\n" + "1,2,x\n" * 400_000 + '2,N/A,"a,b"\n')
    crawl()
    assert world.columns("t") == {"id": "bigint", "code": "string", "note": "string"}
    assert world.query("SELECT * FROM db.t WHERE id = 2") == [
        {"id": 2, "code": "N/A", "note": "a,b"}
    ]
    table = tables(world)["t"]
    assert table["StorageDescriptor"]["SerdeInfo"]["SerializationLibrary"].endswith("OpenCSVSerde")
    assert table["Parameters"]["recordCount"] == "400001"


@pytest.mark.parametrize("seed", range(6))
def test_random_csv_reads_back(world, lake, crawl, seed):
    chance = random.Random(seed)
    pieces = ["a", "é", ",", ";", "|", '"', " ", "\n", "\t", "7", "'"]
    rows = [
        [n, *("x" + "".join(chance.choices(pieces, k=chance.randrange(6))) for _ in "ab")]
        for n in range(60)
    ]
    dialect = {
        "delimiter": chance.choice(",;|\t"),
        "quoting": chance.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    }
    for part in range(3):
        csv.writer(text := io.StringIO(), **dialect).writerows([["id", "a", "b"], *rows[part::3]])
        lake.put(f"t/part-{part}.csv", text.getvalue())
    crawl()
    assert [list(row.values()) for row in world.query("SELECT * FROM db.t ORDER BY id")] == rows


def test_a_header_above_plain_words_is_not_guessed(world, lake, crawl):
    lake.put("t/a.csv", "name,city\nann,rome\n")
    assert "--header yes" in crawl().stdout
    assert len(world.query("SELECT col0 FROM db.t")) == 2
    crawl("--header", "yes")
    assert world.query("SELECT * FROM db.t") == [{"name": "ann", "city": "rome"}]


def test_csv_files_with_other_columns(world, lake, crawl):
    lake.put("t/day=1/a.csv", "id,name,day\n1,a,x\n")
    lake.put("t/day=2/a.csv", "name,id,extra\nb,2,3\n")
    lake.put("t/day=3/a.csv", "id,name,day\n")
    lake.put("t/day=3/empty.csv", "")
    assert "Athena by place" in crawl().stdout
    assert world.query("SELECT * FROM db.t ORDER BY id") == [
        {"id": 1, "name": "a", "day": "x", "extra": None, "day_2": "1"},
        {"id": 2, "name": "b", "day": None, "extra": 3, "day_2": "2"},
    ]


def test_types_that_differ_between_files(world, lake, crawl):
    for kind in ("json", "parquet"):
        lake.put_rows(
            f"t/{kind}/1.{kind}", [{"Id": 1, "n": 1, "mixed": 1, "o": {"a b": [1]}, "none": None}]
        )
        lake.put_rows(
            f"t/{kind}/2.{kind}",
            [{"id": 2**40, "n": 0.5, "mixed": "x", "o": {"c": True}, "none": None}],
        )
    crawl()
    for kind in ("json", "parquet"):
        assert world.query(f"SELECT * FROM db.{kind} ORDER BY id") == [
            {"id": 1, "n": 1.0, "mixed": "1", "o": {"a b": [1], "c": None}, "none": None},
            {"id": 2**40, "n": 0.5, "mixed": "x", "o": {"a b": None, "c": True}, "none": None},
        ]


def test_documents(world, lake, crawl):
    lake.put("t/pretty/a.json", json.dumps(CLEAN, indent=0))
    lake.put(
        "t/feed/a.xml",
        "<?xml version='1.0'?><feed><title>x</title>"
        + "".join(f"<item><id>{n}</id></item>" for n in (1, 2))
        + "</feed>",
    )
    lake.put("wrapped/a.json", json.dumps({"items": CLEAN}))
    crawl()
    crawl("--json-path", "$.items[*]", path="wrapped")
    assert (
        world.query("SELECT * FROM db.pretty") == world.query("SELECT * FROM db.wrapped") == CLEAN
    )
    assert world.query("SELECT * FROM db.feed") == [{"id": 1}, {"id": 2}]


USERS, ORDERS = [{"id": 1, "name": "a"}], [{"id": 1, "total": 2, "day": "x"}]


@pytest.mark.parametrize(
    ("files", "options", "expected"),
    [
        ({"2024/01/a": USERS, "2024/02/a": USERS}, [], {"t": ["partition_0", "partition_1"]}),
        ({"users/a": USERS, "orders/y=1/a": ORDERS}, [], {"users": [], "orders": ["y"]}),
        ({"users/a": USERS, "orders/a": ORDERS}, ["--combine"], {"t": ["partition_0"]}),
        (
            {"users": USERS, "orders": ORDERS},
            ["--prefix", "Raw-"],
            {"raw_users_json": [], "raw_orders_json": []},
        ),
        ({"y=1/a": USERS, "y=2/a": ORDERS}, [], {"t": ["y"]}),
        ({"y=1/m=1/a": USERS, "y=2/a": USERS}, [], {"t": ["y"]}),
        ({"y=1/a": USERS, "stray": USERS}, [], {"t": []}),
        ({"a": USERS, "tmp/b": ORDERS}, ["--exclude", "tmp/**"], {"t": []}),
    ],
)
def test_tables_or_partitions(world, lake, crawl, files, options, expected):
    for key, rows in files.items():
        lake.put_rows(f"t/{key}.json", rows)
    crawl(*options)
    found = {name: [key["Name"] for key in t["PartitionKeys"]] for name, t in tables(world).items()}
    assert found == expected
    total = sum(len(world.query(f"SELECT id FROM db.{name}")) for name in found)
    assert total == len([key for key in files if not key.startswith("tmp")])


def test_folders_of_one_name_get_tables_of_their_own(world, lake, crawl):
    lake.put_rows("a/t/x.json", USERS)
    lake.put_rows("b/t/x.json", ORDERS)
    for path in ["a/t", "b/t"] * 2:
        crawl(path=path)
    assert [world.query(f"SELECT * FROM db.{name}") for name in tables(world)] == [USERS, ORDERS]


def test_awkward_partition_values(world, lake, crawl):
    values = ["a/b", "a=b", "50%", "a b", "é", "x:y", "#?", "it's"]
    lake.put_rows("in/a.json", [{"id": n, "k": value} for n, value in enumerate([*values, None])])
    world.run('write(read(), "t", partitionKeys=["k"])')
    crawl()
    assert [row["k"] for row in world.query("SELECT k FROM db.t ORDER BY id")] == [*values, None]
    assert world.query("SELECT id FROM db.t WHERE k IN ('a/b', 'it''s') ORDER BY 1") == [
        {"id": 0},
        {"id": 7},
    ]


def test_other_files_are_left_out_and_broken_ones_are_named(world, lake, crawl):
    lake.put_rows("t/a.json", USERS)
    lake.put("t/README.md", "Hello, world\n")
    lake.put("t/logo [1].png", b"\x89PNG\r\n\x1a\n\0\0")
    lake.put("t/_SUCCESS", "")
    assert "README.md" in crawl().stdout
    assert world.query("SELECT * FROM db.t") == USERS
    lake.put("t/b.json", json_lines(USERS)[:-5])
    crawl(fails="b.json, line 1")
    world.mastic("query", "SELECT * FROM db.t", fails="b.json")
    crawl(path="nowhere", fails="No table was found")


@pytest.mark.parametrize(
    ("policy", "expected"),
    [
        ("update", {"id": "bigint", "new": "int"}),
        ("add-columns", {"id": "int", "old": "int", "new": "int"}),
        ("log", {"id": "int", "old": "int"}),
    ],
)
def test_schema_changes(world, lake, crawl, policy, expected):
    lake.put_rows("t/day=1/a.json", [{"id": 1, "old": 1}])
    crawl()
    lake.put_rows("t/day=1/a.json", [{"id": 1}])
    lake.put_rows("t/day=2/a.json", [{"id": 2**40, "new": 1}])
    assert "old is gone" in crawl("--on-change", policy).stdout
    assert world.columns("t") == expected
    partitions = world.api("GetPartitions", DatabaseName="db", TableName="t")["Partitions"]
    assert [len(p["StorageDescriptor"]["Columns"]) for p in partitions] == [len(expected)] * 2


@pytest.mark.parametrize("policy", ["deprecate", "delete", "log"])
def test_files_that_are_gone(world, lake, crawl, policy):
    for key, rows in {"users/day=1": USERS, "users/day=2": USERS, "orders": ORDERS}.items():
        lake.put_rows(f"t/{key}/a.json", rows)
    crawl()
    world.create_table("db.own", lake.uri("t/own"), "id int")
    lake.delete("t/users/day=2/a.json")
    lake.delete("t/orders/a.json")
    crawl("--on-missing", policy)

    def marks():
        partitions = world.api("GetPartitions", DatabaseName="db", TableName="users")["Partitions"]
        found = tables(world) | {p["Values"][0]: p for p in partitions}
        return {
            name: "DEPRECATED_BY_CRAWLER" in x.get("Parameters", {}) for name, x in found.items()
        }

    gone = {} if policy == "delete" else dict.fromkeys(["orders", "2"], policy == "deprecate")
    assert marks() == {"users": False, "own": False, "1": False} | gone
    lake.put_rows("t/users/day=2/a.json", USERS)
    lake.put_rows("t/orders/a.json", ORDERS)
    assert "2 of 3 files read" in crawl().stderr
    assert marks() == dict.fromkeys(["users", "own", "orders", "1", "2"], False)


def test_a_partition_whose_files_the_crawl_did_not_see_stays(world, lake, crawl):
    for day in (1, 2):
        lake.put_rows(f"t/day={day}/a.json", USERS)
    crawl()
    crawl("--on-missing", "delete", "--exclude", "day=2/**")
    assert list(world.partitions("t")) == ["1", "2"]


def test_a_table_made_by_hand_keeps_its_types(world, lake, crawl):
    world.create_table("db.t", lake.uri("t"), "id decimal(5,1)", "day int", classification="json")
    lake.put_rows("t/day=1/a.json", USERS)
    crawl()
    assert world.columns("t") == {"id": "decimal(5,1)", "name": "string"}
    assert world.query("SELECT day FROM db.t") == [{"day": 1}]


@pytest.mark.parametrize(
    ("marker", "name"),
    [
        ("_delta_log/_last_checkpoint", "Delta Lake"),
        (".hoodie/hoodie.properties", "Hudi"),
        ("metadata/v1.metadata.json", "Iceberg"),
    ],
)
def test_a_lake_format_is_not_taken_for_plain_files(world, lake, crawl, marker, name):
    lake.put_rows("t/lake/day=1/a.parquet", USERS)
    lake.put(f"t/lake/{marker}", "{}")
    lake.put_rows("t/plain/a.parquet", ORDERS)
    for _ in range(2):
        crawl(fails=f"t/lake: The lake format {name} is not supported")
    assert [len(world.query(f"SELECT * FROM db.{table}")) for table in tables(world)] == [1]


def test_a_sample(world, lake, crawl):
    for number in range(6):
        lake.put_rows(f"t/day={number % 2}/{number}.json", numbered(number, number))
    assert "2 of 6 files read" in crawl("--sample", 1).stderr
    assert len(world.query("SELECT * FROM db.t")) == 6


def test_postgresql(world, db):
    db.sql("""
        CREATE TABLE "user" (id int, price numeric(7, 2), tags text[]); INSERT INTO "user" VALUES (1, 2.5, '{a}');
        CREATE SCHEMA "My.Schema"; CREATE VIEW "My.Schema"."Odd Name" AS SELECT id FROM "user";
        CREATE TABLE tmp_1 (id int); CREATE TABLE old (id int)
    """)
    world.mastic(
        "connection",
        "add",
        "pg",
        db.address(),
        "--user",
        "postgres",
        "--ask-password",
        stdin=PASSWORD,
    )
    command = (
        "crawl",
        f"{db.name}/%",
        "--connection",
        "pg",
        "--database",
        "db",
        "--exclude",
        "public/tmp_*",
    )
    world.mastic(*command)
    db.sql('DROP TABLE old; ALTER TABLE "user" ADD day date')
    world.mastic(*command, "--on-missing", "delete")
    view, user = f"{db.name}_my_schema_odd_name", f"{db.name}_public_user"
    assert list(tables(world)) == [view, user]
    assert world.columns(user) == {
        "id": "int",
        "price": "decimal(7,2)",
        "tags": "array<string>",
        "day": "date",
    }
    assert world.query(f"SELECT * FROM db.{view}") == [{"id": 1}]
    assert through_a_job(world, user)[0]["tags"] == ["a"]


def test_through_the_api(world, lake, server):
    glue = server.glue
    lake.put("t/a/day=1/x.txt", "ann:rome\n")
    lake.put("t/b/day=1/x.txt", "bob:oslo\n")
    glue.create_classifier(
        CsvClassifier={"Name": "colons", "Delimiter": ":", "ContainsHeader": "ABSENT"}
    )
    glue.update_classifier(CsvClassifier={"Name": "colons", "Header": ["name", "city"]})
    assert glue.get_classifiers()["Classifiers"][0]["CsvClassifier"]["Version"] == 2
    level = json.dumps({"Version": 1.0, "Grouping": {"TableLevelConfiguration": 3}})
    targets = {"S3Targets": [{"Path": lake.uri("t/")}]}
    glue.create_crawler(
        Name="c",
        Role="r",
        DatabaseName="db",
        Targets=targets,
        Classifiers=["colons"],
        Configuration=level,
    )
    assert server.crawl("c")["Status"] == "SUCCEEDED"
    assert world.query("SELECT * FROM db.b") == [{"name": "bob", "city": "oslo", "day": "1"}]
    assert (
        glue.get_crawler_metrics(CrawlerNameList=["c"])["CrawlerMetricsList"][0]["TablesCreated"]
        == 2
    )

    lake.put("t/b/day=2/x.txt", "cy:nice:extra\n")
    only_b = {"CatalogTargets": [{"DatabaseName": "db", "Tables": ["b"]}]}
    glue.update_crawler(
        Name="c", Targets=only_b, RecrawlPolicy={"RecrawlBehavior": "CRAWL_NEW_FOLDERS_ONLY"}
    )
    server.crawl("c")
    assert (list(world.columns("b")), list(world.partitions("b"))) == (["name", "city"], ["1", "2"])
    assert [crawl["State"] for crawl in glue.list_crawls(CrawlerName="c")["Crawls"]] == [
        "COMPLETED"
    ] * 2

    with pytest.raises(glue.exceptions.CrawlerNotRunningException):
        glue.stop_crawler(Name="c")
    with pytest.raises(glue.exceptions.NoScheduleException):
        glue.start_crawler_schedule(CrawlerName="c")
    glue.update_crawler_schedule(CrawlerName="c", Schedule="cron(0 0 29 2 ? *)")
    glue.stop_crawler_schedule(CrawlerName="c")
    assert glue.get_crawlers()["Crawlers"][0]["Schedule"]["State"] == "NOT_SCHEDULED"
    with pytest.raises(glue.exceptions.ClientError, match="DynamoDBTargets are not supported"):
        glue.update_crawler(Name="c", Targets={"DynamoDBTargets": [{"Path": "t"}]})
    glue.delete_crawler(Name="c")
    assert glue.list_crawlers()["CrawlerNames"] == []
