"""What is particular to scripts on a Spark cluster."""

import json
import sys
from contextlib import closing

import pytest

from tests.support.lake import json_lines
from tests.support.marks import on_s3
from tests.support.mysql import MyDatabase, MySql
from tests.support.world import numbered

pytestmark = pytest.mark.spark_only
ON_DRIVER = "on the driver alone"


def put_large(lake, key, first, last):
    """Enough for a task on each executor."""
    lake.put_rows(key, [{"id": n, "k": n % 2, "pad": "x" * 17_000} for n in range(first, last + 1)])


def test_a_pipeline_runs_in_both_executors_and_passes_no_rows_through_the_jvm(run, lake):
    put_large(lake, "in/a.json", 1, 1000)
    done = run("""
        def mark(row):
            return {"id": row["id"], "k": row["k"], "process": os.getpid()}
        tracker = spark.sparkContext.statusTracker()
        spark.sparkContext.setJobGroup("plain", "")
        store = spark._jsparkSession.sharedState().statusStore()
        queries = store.executionsCount()
        write(read().map(mark), format="parquet", partitionKeys=["k"])
        jobs, queries = tracker.getJobIdsForGroup("plain"), store.executionsCount() - queries
    """)
    assert (len(done["jobs"]), done["queries"]) == (1, 0)
    assert lake.ids("out/") == list(range(1, 1001))
    assert len({row["process"] for row in lake.rows("out/")}) == 2
    assert len(lake.visible("out/")) == 4 and not lake.leftovers()
    assert "read     1,000 rows in 1 file" in done["report"]


def test_the_number_of_files_is_as_asked(run, lake):
    put_large(lake, "in/a.json", 1, 1000)
    run("""
        ids = read().select_fields("id")
        write(ids.coalesce(1), "one/")
        write(ids.repartition(5), "five/")
        write(ids.union(ids).repartition(3), "three/")
        write(DynamicFrame.fromDF(ids.toDF().orderBy(F.desc("id")), glue).coalesce(1), "sorted/")
        ids.toDF().repartition(3).write.json(LAKE + "spark/")
    """)
    counts = {"one": 1, "five": 5, "three": 3, "sorted": 1, "spark": 4}
    assert {name: len(lake.visible(name + "/")) for name in counts} == counts
    assert [row["id"] for row in lake.rows("one/")] == list(range(1, 1001))
    assert [row["id"] for row in lake.rows("sorted/")] == list(range(1000, 0, -1))
    assert lake.ids("five/") == lake.ids("spark/") == lake.ids("three/")[::2]


def test_choices_survive_a_shuffle(run, lake):
    lake.put_rows("in/a.json", [{"id": 1, "v": 1}, {"id": 2, "v": "two"}, {"id": 3, "v": [3]}])
    lake.put_rows("other/a.json", [{"key": n} for n in (1, 2, 3)])
    done = run("""
        spark.conf.set("spark.sql.autoBroadcastJoinThreshold", -1)
        joined = read().join("id", "key", read("other/"))
        kind = joined.schema().getField("v").dataType.typeName()
        write(joined.drop_fields("key"))
        spark.conf.unset("spark.sql.autoBroadcastJoinThreshold")
    """)
    assert done["kind"] == "choice" and ON_DRIVER not in done["report"]
    assert sorted(lake.rows("out/"), key=str) == lake.rows("in/")


def test_large_arrays_are_relationalized_on_executors(run, lake):
    rows = [{"id": n, "items": [n, -n], "pad": "x" * 9000} for n in range(1, 1001)]
    lake.put_rows("in/a.json", rows)
    done = run("""
        tables = read().drop_fields("pad").relationalize("root", None)
        write(tables["root"], "root/")
        write(tables["root_items"], "items/")
    """)
    ids = {row["items"]: row["id"] for row in lake.rows("root/")}
    assert len(ids) == 1000 and ON_DRIVER not in done["report"]
    assert all(ids[row["id"]] == abs(row["items.val"]) for row in lake.rows("items/"))


def test_a_schema_that_the_first_rows_do_not_show(run, lake):
    put_large(lake, "in/a.json", 1, 1000)
    lake.put_rows("in/b.json", [{"id": 5_000_000_000, "late": True}])
    run('write(read(), format="parquet")')
    assert sum(row["late"] is True for row in lake.rows("out/")) == 1
    assert len(lake.ids("out/")) == 1001 and not lake.leftovers()


def test_bad_records_are_named_kept_and_counted_over_all_tasks(run, world, lake):
    padded = json_lines({"id": n, "pad": "x" * 9000} for n in range(1000))
    lake.put("in/a.json", "{first\n" + padded + "{last\n")
    run("write(read())", fails="in/a.json, line (1|1002): The JSON is malformed")
    assert lake.keys("out/") == []
    run('write(read().select_fields("id", totalThreshold=1))', fails="more bad records")
    done = run(
        'read().apply_mapping([("id", "id", "int")]).toDF().write.json(LAKE + "out")',
        "--bad-records",
        "keep",
    )
    assert "2 bad records" in done["report"] and len(lake.ids("out/")) == 1000


@on_s3
def test_the_catalog_in_spark_sql(run, world, lake):
    lake.put_rows("t/day=1/a.json", numbered(1, 2))
    lake.put_rows("t/day=2/a.json", numbered(3, 4))
    lake.put("t/day=3/a.json", "{never read")
    world.create_table("db.t", lake.uri("t"), "id int", "day int", classification="json")
    done = run(f"""
        spark.sql("MSCK REPAIR TABLE db.t")
        spark.range(3).createOrReplaceTempView("numbers")
        joined = spark.sql('''WITH c AS (SELECT * FROM db.t x WHERE x.day < 3)
            SELECT c.id FROM c JOIN numbers USING (id) WHERE c.id IN (SELECT t.id FROM db.t WHERE day = :day)
            ORDER BY 1''', {{"day": 1}}).collect()
        spark.sql("ALTER TABLE db.t DROP PARTITION (day = 3)")
        spark.sql("USE db")
        spark.sql("SET last=4")
        last = spark.sql("SELECT '${{last}} 😀' FROM t WHERE id = ${{last}}").first()[0]
        spark.sql("CREATE TABLE copy USING parquet PARTITIONED BY (day) LOCATION '{lake.uri("copy")}' AS SELECT * FROM t")
        spark.sql("INSERT INTO copy PARTITION (day = 9) SELECT id FROM numbers WHERE id = 0")
        spark.table("t").where("id = 4").withColumn("day", F.lit(8)).write.insertInto("copy")
        spark.table("copy").select("id").write.saveAsTable("ids", path=LAKE + "ids")
        spark.table("ids").where("id = 1").writeTo("ids").append()
        tables = [table.name for table in spark.catalog.listTables() if not table.isTemporary]
        shown = [row.tableName for row in spark.sql("SHOW TABLES").collect()]
        exists = spark.catalog.tableExists("db.copy"), spark.catalog.tableExists("db.none")
        read_back = spark.read.schema("id long").json(LAKE + "t/day=1").count(), spark.read.parquet(LAKE + "copy").count()
        spark.sql("USE default")
        spark.catalog.dropTempView("numbers")
    """)
    assert [row.id for row in done["joined"]] == [1, 2]
    assert done["last"] == "4 😀"
    assert done["tables"] == done["shown"] == ["copy", "ids", "t"]
    assert (done["exists"], done["read_back"]) == ((True, False), (2, 6))
    assert list(world.partitions("copy")) == ["1", "2", "8", "9"]
    assert sorted(row["id"] for row in world.query("SELECT * FROM db.ids")) == [0, 1, 1, 2, 3, 4, 4]
    assert ON_DRIVER not in done["report"]


def test_scripts_catch_spark_s_errors(run):
    done = run("""
        from pyspark.errors import AnalysisException
        caught = []
        for act in (lambda: spark.read.json(LAKE + "none"), lambda: spark.table("none"), lambda: spark.sql("SELECT * FROM none")):
            try:
                act()
            except AnalysisException as error:
                caught.append(str(error))
    """)
    assert ["none" in text for text in done["caught"]] == [True] * 3


@pytest.fixture(params=["postgresql", "mysql"])
def database(request, world):
    if request.param == "postgresql":
        yield request.getfixturevalue("db")
        return
    with closing(MySql()) as server:
        made = MyDatabase(server)
        world.environment["URL"] = made.url()
        yield made


def test_databases_are_read_loaded_and_upserted(run, database, lake):
    put_large(lake, "in/a.json", 1, 1000)
    database.sql("CREATE TABLE latest (k int PRIMARY KEY, id int, note varchar(9) DEFAULT 'kept')")
    done = run("""
        rows = read().drop_fields("pad")
        load(rows, postactions="DELETE FROM target WHERE id > 900")
        load(rows, "latest", upsert=True)
        spark.read.jdbc(URL, "target").groupBy("k").count().write.jdbc(URL, "counts")
    """)
    assert database.ids() == list(range(1, 901))
    assert [*database.sql("SELECT * FROM latest ORDER BY k")] == [
        (0, 1000, "kept"),
        (1, 999, "kept"),
    ]
    assert [*database.sql("SELECT * FROM counts ORDER BY k")] == [(0, 450), (1, 450)]
    assert ON_DRIVER not in done["report"]
    run('load(read().drop_fields("pad"), "latest")', fails="(?i)duplicate")
    names = "SELECT table_name FROM information_schema.tables WHERE table_name LIKE 'mastic_stag%'"
    assert not database.sql(names)


def test_executors_read_one_moment_of_a_table(run, db, lake):
    db.sql(
        "CREATE TABLE origin AS SELECT n id, repeat('x', 900) pad FROM generate_series(1, 20000) n"
    )
    run(f"""
        import psycopg2
        rows = select().select_fields("id")
        with psycopg2.connect("{db.server.uri(db.name)}") as other:
            other.cursor().execute("DELETE FROM origin")
        write(rows)
    """)
    assert lake.ids("out/") == list(range(1, 20001)) and len(lake.visible("out/")) == 2


def test_a_disk_that_executors_do_not_share_is_refused(run, lake, tmp_path, monkeypatch):
    """Each process has a folder of its own at this path."""
    monkeypatch.chdir(tmp_path)
    lake.put_rows("in/a.json", numbered(1, 2))
    own = "/proc/self/cwd/s3/lake/"
    cause = "on the driver's disk, and an executor cannot see it"
    run(f"read().write('s3', {{'path': '{own}out'}}, 'json')", fails=cause)
    run(
        f"glue.create_dynamic_frame.from_options('s3', {{'paths': ['{own}in']}}, 'json').count()",
        fails=cause,
    )
    assert lake.keys("out/") == []


def test_rdds_the_jvm_settings_modules_and_a_named_python(world, lake, cluster, tmp_path):
    lake.put_rows("in/a.json", numbered(1, 4))
    (module := tmp_path / "helpers.py").write_text("def square(n):\n    return n * n\n")
    (python := tmp_path / "python").write_text(f'#!/bin/sh\nNAMED=yes exec {sys.executable} "$@"\n')
    python.chmod(0o755)
    script = """
        import helpers, json
        sc = glue._sc
        total = read().toDF().rdd.map(lambda row: (row.id % 2, helpers.square(row.id))).reduceByKey(int.__add__)
        named = sc.parallelize([1]).map(lambda _: os.environ.get("NAMED")).first()
        print(json.dumps([sorted(total.collect()), sc._jvm.java.lang.Math.max(3, 4), sc.getConf().get("spark.mine"), named]))
    """
    world.engine = cluster.arguments(spark_pyspark_python=python, spark_mine="a=b \\ é")
    result = world.run(script, "--extra-py-files", module)
    assert json.loads(result.stdout) == [[[0, 20], [1, 10]], 4, "a=b \\ é", "yes"]
    world.engine = ()
    world.run(script, "--extra-py-files", module, fails="run with --engine spark")
