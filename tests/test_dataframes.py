"""What DataFrames do beyond Spark's own answers: Glue's frames, sinks, bookmarks and budgets."""

import datetime
import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import function_list
from tests.support.marks import on_both_stores
from tests.support.world import ENABLE, ROOT, numbered, shown

IMPORTS = """
        from awsglue.dynamicframe import DynamicFrame
        from pyspark.sql.functions import *
        spark = glue.spark_session
"""


def run(world, script, *arguments, **options):
    return world.run(IMPORTS + "        " + script.lstrip(), *arguments, **options)


def test_a_job_registers_the_partition_of_a_constant(world, lake):
    world.create_table(
        "db.t", lake.uri("t/"), "a string; b string", "day string", classification="parquet"
    )
    script = """
        rows = spark.createDataFrame([("1", "2"), ("3", "4")], {names}).withColumn("day", lit("2024-05-01"))
        options = dict(enableUpdateCatalog=True, partitionKeys=["day"], updateBehavior="{behaviour}")
        glue.write_dynamic_frame.from_catalog(DynamicFrame.fromDF(rows, glue, "rows"), "db", "t", additional_options=options)
    """
    run(world, script.format(names=["a", "b"], behaviour="UPDATE_IN_DATABASE"))
    assert list(world.partitions("t")) == ["2024-05-01"]
    assert world.query("SELECT a || b || day v FROM db.t") == [
        {"v": "122024-05-01"},
        {"v": "342024-05-01"},
    ]

    run(world, script.format(names=["_c0", "_c1"], behaviour="LOG"), fails="_c0")
    assert len(lake.visible("t/")) == 1
    assert (
        "_c0"
        in run(world, script.format(names=["_c0", "_c1"], behaviour="UPDATE_IN_DATABASE")).stderr
    )
    assert list(world.columns("t")) == ["a", "b", "_c0", "_c1"]


@pytest.mark.parametrize("cause", ["no match", "no new files"])
def test_nothing_to_process(world, lake, db, cause):
    lake.put_rows("in/a.json", numbered(1, 3, day="1"))
    world.mastic("database", "create", "db")
    script = """
        rows = read().toDF().join(spark.range(int(os.environ["KEYS"])), "id").select("id", "day")
        frame = DynamicFrame.fromDF(rows, glue).apply_mapping([("id", "int", "id", "long"), ("day", "string", "day", "string")])
        write(frame, format="parquet", table="t", partitionKeys=["day"])
        load(frame)
        job.commit()
    """
    run(world, script, *ENABLE, env={"KEYS": "9"})
    before = lake.keys("out/"), world.columns("t"), world.partitions("t")
    if cause == "no match":
        lake.put_rows("in/b.json", numbered(20, 21, day="2"))
    run(world, script, *ENABLE, env={"KEYS": "9"})
    assert (lake.keys("out/"), world.columns("t"), world.partitions("t")) == before
    assert db.ids() == [1, 2, 3]


def test_a_choice_becomes_a_struct(read):
    rows = read('{"v": 1}\n{"v": "a"}\n').toDF()
    assert rows.dtypes == [("v", "struct<int:int,string:string>")]
    assert [tuple(row) for row in rows.select("v.int", "v.string").collect()] == [
        (1, None),
        (None, "a"),
    ]


@pytest.mark.parametrize(
    "query",
    [
        "rows.filter('id > 0')",
        "rows.dropDuplicates(['id'])",
        "rows.cache()",
        "rows.union(rows.limit(0))",
        "rows.join(spark.range(99), 'id')",
    ],
)
def test_a_retry_gives_each_write_only_what_it_lacks(world, lake, query):
    script = f"""
        rows = read().toDF()
        result = {query}
        result.count()
        result.write.mode("append").json(LAKE + "first")
        crash_if_asked()
        write(DynamicFrame.fromDF(result, glue), "second/")
        job.commit()
    """
    lake.put_rows("in/a.json", numbered(1, 3))
    run(world, script, *ENABLE, "--crash", fails="")
    lake.put_rows("in/b.json", numbered(4, 5))
    for _ in range(2):
        run(world, script, *ENABLE)
        assert lake.ids("first/") == lake.ids("second/") == [1, 2, 3, 4, 5]


@on_both_stores
def test_an_overwrite_gets_a_grown_file_whole_and_is_spared_no_input(world, lake):
    script = """
        read().toDF().groupBy("id").count().write.mode("overwrite").json(LAKE + "out")
        job.commit()
    """
    for last in (3, 5, 5):
        lake.put_rows("in/a.json", numbered(1, last))
        run(world, script, *ENABLE)
        assert lake.ids("out/") == list(range(1, last + 1))


@on_both_stores
def test_an_overwrite_may_read_its_target_and_fails_whole(world, lake):
    lake.put_rows("t/k=a/old.json", numbered(1, 2))
    script = """
        spark.read.json(LAKE + "t").withColumn("id", expr("{}")).write.partitionBy("k").mode("overwrite").json(LAKE + "t")
    """
    run(world, script.format("if(id = 2, raise_error('no'), 0)"), fails="USER_RAISED_EXCEPTION] no")
    assert lake.keys("t/") == ["t/k=a/old.json"] and not lake.leftovers()
    run(world, script.format("id * 10"))
    assert lake.ids("t/") == [10, 20] and "t/_SUCCESS" in lake.keys("t/")


@pytest.mark.faults
@on_both_stores
def test_an_overwrite_that_is_killed_at_any_step_is_completed_or_undone(world, lake):
    script = """
        spark.range(5, 9).withColumn("k", col("id") % 2).write.partitionBy("k").mode("overwrite").json(LAKE + "t")
    """
    shim = {"LD_PRELOAD": str(ROOT / "build/tests/libfault_shim.so")}
    outcomes = set()
    for step in range(1, 999):
        for key in lake.visible("t/"):
            lake.delete(key)
        for number in (1, 2):
            lake.put_rows(f"t/k={number}/old.json", [{"id": number}])
        killed = run(world, script, env=shim | {"FAULT_STEP": str(step)}, fails=None).returncode
        world.run("")
        outcomes.add(tuple(lake.ids("t/")))
        if not killed:
            break
    assert outcomes == {(1, 2), (5, 6, 7, 8)}


def test_tables_that_a_script_writes_can_be_queried(world, lake):
    script = """
        spark.sql(f"CREATE DATABASE db LOCATION '{LAKE}db'")
        rows = spark.range(4).withColumn("k", col("id") % 2)
        rows.writeTo("db.t").using("parquet").partitionedBy("k").tableProperty("owner", "me").create()
        rows.select("k", (col("id") + 10).alias("id")).filter("k = 1").writeTo("db.t").overwritePartitions()
        rows.limit(1).writeTo("db.t").append()
    """
    run(world, script)
    assert [row["id"] for row in world.query("SELECT id FROM db.t ORDER BY 1")] == [0, 0, 2, 11, 13]
    assert (
        world.api("GetTable", DatabaseName="db", Name="t")["Table"]["Parameters"]["owner"] == "me"
    )
    run(world, 'spark.range(1).selectExpr("id", "7 k").write.insertInto("db.t", overwrite=True)')
    assert list(world.partitions("t")) == ["7"] and lake.folders("db/t/") == ["k=7"]


def test_jdbc(world, db):
    script = """
        rows = spark.sql("SELECT id, decimal(id) n, array('a') tags, DATE'2024-01-02' d FROM range(3)")
        rows.write.jdbc(URL, "t")
        rows.write.jdbc(URL, "t", "ignore")
        rows.limit(1).write.format("jdbc").options(url=URL, dbtable="t", driver="org.postgresql.Driver").mode("append").save()
        assert spark.read.jdbc(URL, "t").dtypes == rows.dtypes
        assert spark.read.jdbc(URL, "(SELECT * FROM t WHERE id < 2) q", predicates=["id = 0", "id > 0"]).count() == 3
        doubled = spark.read.format("jdbc").option("url", URL).option("query", "SELECT id * 2 AS id FROM t").load()
        doubled.localCheckpoint().write.jdbc(URL, "t", "overwrite")
    """
    run(world, script)
    assert db.sql("SELECT * FROM t ORDER BY 1") == [(0,), (0,), (2,), (4,)]
    run(world, "spark.range(1).write.jdbc(URL, 't')", fails="has that table already")
    run(
        world,
        "spark.range(2).selectExpr('int(id * 1e10)').write.jdbc(URL, 't', 'overwrite')",
        fails="OVERFLOW",
    )
    assert db.ids("t") == [0, 0, 2, 4]


def test_malformed_records_are_counted_and_kept(world, lake):
    lake.put("in/a.csv", "1,a\nx,b\n")
    result = run(world, "print(spark.read.csv(LAKE + 'in', 'id int, s string').toJSON().collect())")
    assert result.stdout == """['{"id":1,"s":"a"}', '{"s":"b"}']\n"""
    with open(re.search(r"1 bad record set aside in (\S+)", result.stderr)[1]) as kept:
        assert "x,b" in kept.read()


def test_pandas_both_ways(glue):
    frame = pd.DataFrame(
        {
            "i": [1, 2],
            "f": [0.5, 1.5],
            "s": ["a", None],
            "b": [True, False],
            "l": [[1], []],
            "t": pd.to_datetime(["2024-01-02 03:04:05", None]),
            "d": [datetime.date(2024, 1, 2), None],
        }
    )
    glue.setConf("spark.sql.session.timeZone", "Asia/Tokyo")
    rows = glue.createDataFrame(frame)
    assert [kind for _, kind in rows.dtypes] == [
        "bigint",
        "double",
        "string",
        "boolean",
        "array<bigint>",
        "timestamp",
        "date",
    ]
    assert rows.selectExpr("hour(t)").first()[0] == 3
    pd.testing.assert_frame_equal(rows.toPandas(), frame.astype({"t": "datetime64[ns]"}))
    nulls = glue.sql("SELECT * FROM VALUES (1, true), (NULL, NULL) t(i, b)").toPandas()
    assert (
        nulls.i.dtype == "float64"
        and nulls.i.isna().tolist() == [False, True]
        and nulls.b.tolist() == [True, None]
    )
    assert rows.limit(0).toPandas().shape == (0, 7) and rows.toArrow().num_rows == 2


def test_a_failing_udf_shows_its_traceback_and_publishes_nothing(world, lake):
    script = """
        @udf("long")
        def inverse(number):
            return 1 // (number - 150000)
        spark.range(300000).groupBy("id").count().select(inverse("id")).write.json(LAKE + "out")
    """
    assert ", in inverse" in run(world, script, fails="ZeroDivisionError").stderr
    assert lake.keys("out/") == []


def test_settings_and_exceptions(world, lake):
    lake.put("lib/helper.py", "VALUE = 7\n")
    script = """
        from pyspark.sql.utils import AnalysisException
        sc = spark.sparkContext
        sc._jsc.hadoopConfiguration().set("mapreduce.fileoutputcommitter.marksuccessfuljobs", "false")
        sc.addPyFile(LAKE + "lib/helper.py")
        import helper
        spark.sql(f"SELECT hour(timestamp_seconds(0)) + {helper.VALUE} id").write.json(LAKE + "out")
        try:
            spark.read.parquet(LAKE + "missing")
        except AnalysisException as error:
            print(error.getCondition(), sc.getConf().get("other"))
    """
    result = run(world, script, "--conf", "spark.sql.session.timeZone=+02:00 --conf other=a=b")
    assert result.stdout == "PATH_NOT_FOUND a=b\n"
    assert lake.ids("out/") == [9] and len(lake.keys("out/")) == 1
    run(
        world,
        "spark.conf.set('spark.sql.ansi.enabled', True)",
        fails="ansi.enabled=true is not supported",
    )


def test_results_do_not_depend_on_threads(world):
    script = """
        from pyspark.sql import Window
        rows = spark.range(400000).selectExpr("id", "id % 7 k", "rand(1) r")
        grouped = rows.groupBy("k").agg(first("id"), last("r"), hash(collect_list("id")))
        numbered = rows.select("id", row_number().over(Window.partitionBy("k").orderBy("k")))
        print(grouped.collect(), rows.dropDuplicates(["k"]).collect(), numbered.tail(2), rows.sort("k").limit(2).collect())
    """
    assert len({run(world, script, "--threads", threads).stdout for threads in (1, 4)}) == 1


def test_long_chains_of_calls(glue):
    from pyspark.sql.functions import col

    rows = whole = glue.range(3)
    for number in range(400):
        rows = rows.withColumn("id", col("id") + col("id") * 0 + 1).withColumn(
            f"c{number}", col("id")
        )
        whole = whole.union(glue.range(1))
    assert rows.groupBy("c399").count().sort("c399").first() == (400, 1) and whole.count() == 403


@pytest.mark.faults
@pytest.mark.parametrize(
    "query",
    [
        "rows.join(rows.selectExpr('id', 'text other'), 'id').filter('text = other')",
        "rows.sort('text')",
        "rows.groupBy('text').agg(min('id').alias('id'))",
        "rows.dropDuplicates(['text'])",
    ],
    ids=["join", "sort", "group", "first rows"],
)
def test_four_times_the_memory_budget(world, lake, query):
    count = 4 * 256 * 10**6 // 136
    script = f"""
        rows = spark.range({count}).selectExpr("id", "repeat(lpad(hex(xxhash64(id)), 16, '0'), 8) text")
        {query}.select("id", col("text").substr(1, 2)).write.parquet(LAKE + "out")
        DynamicFrame.fromDF(spark.read.parquet(LAKE + "out").agg(sum("id").alias("total")), glue).show()
        print(int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024)
    """
    total, peak_bytes = shown(run(world, script, "--memory", "256MB", "--threads", 2))
    assert total == {"total": count * (count - 1) // 2}
    assert peak_bytes < 2 * 256 * 10**6 and not list(world.home.rglob("spill-*/*"))


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["", "a", "a\0", "b" * 40, None]),
            st.none() | st.floats(),
            st.text(max_size=12),
        )
    ),
    st.booleans(),
    st.booleans(),
)
def test_first_rows_are_those_that_a_window_finds(glue, records, descending, nulls_first):
    order = f"f {'DESC' if descending else ''} NULLS {'FIRST' if nulls_first else 'LAST'}, s DESC"
    rows = glue.createDataFrame(
        [(*row, n) for n, row in enumerate(records)], "k string, f double, s string, id int"
    )
    numbered = rows.selectExpr("id", f"row_number() OVER (PARTITION BY k ORDER BY {order}) n")
    assert numbered.filter("n = 1").collect() == numbered.filter("n + 0 = 1").collect()


def test_the_list_of_functions_is_current():
    assert function_list.PAGE.read_text() == function_list.text()
