"""On a Spark cluster too, every row arrives once."""

import itertools
from contextlib import closing

import pytest

from tests.support.marks import on_both_stores, on_s3
from tests.support.proxies import DatabaseProxy, S3Proxy
from tests.support.world import ENABLE, numbered
from tests.test_spark_engine import put_large

pytestmark = pytest.mark.spark_only

# `strike` runs once, in the task that has the last rows, when most of them are staged.
STRUCK = """
    import time
    def once(mark, strike):
        driver = os.getpid()
        def check(row):
            if row["id"] == 990 and os.getpid() != driver and not os.path.exists(mark):
                open(mark, "w").close()
                strike()
            return True
        return check
    def kill_executor():
        daemon = os.getppid()
        os.kill(int(open(f"/proc/{daemon}/stat").read().split()[3]), 9)
        os.kill(os.getpid(), 9)
    def fail():
        os._exit(1)
"""


def staging_tables(db):
    return db.sql("SELECT 1 FROM pg_tables WHERE tablename LIKE 'mastic_staging%'")


def natively(world, body):
    engine, world.engine = world.engine, ()
    result = world.run(body, *ENABLE)
    world.engine = engine
    return result


@on_both_stores
def test_lost_executors_and_failed_tasks(run, world, lake, db, tmp_path, new_lake):
    put_large(lake, "in/a.json", 1, 1000)
    world.mastic("database", "create", "db")
    first, second = (
        ("kill_executor", "fail") if lake.bucket != "lake" else ("fail", "kill_executor")
    )
    body = f"""
    rows = read()
    write(rows.filter(once("{tmp_path}/files", {first})), table="t", partitionKeys=["k"])
    load(rows.filter(once("{tmp_path}/table", {second})).select_fields("id"))
    job.commit()
    """
    run(STRUCK + body, *ENABLE)
    assert (tmp_path / "files").exists() and (tmp_path / "table").exists()
    assert lake.ids("out/") == db.ids() == list(range(1, 1001))
    assert list(world.partitions("t")) == ["0", "1"]
    assert not lake.leftovers() and not staging_tables(db)


@on_s3
def test_speculation_and_a_driver_that_dies_while_it_commits(world, lake, db, cluster, s3_server):
    body = f"""
    rows = read()
    write(rows.filter(once("{world.folder}/slow", lambda: time.sleep(60))), partitionKeys=["k"])
    rows.toDF().select("id").write.jdbc(URL, "target", "append")
    job.commit()
    """
    script = world.script(STRUCK + body)
    eager = {"spark_speculation": "true", "spark_speculation_quantile": 0.5}
    world.engine = cluster.arguments(**eager, spark_speculation_multiplier=1)
    with closing(S3Proxy(s3_server.port)) as s3, closing(DatabaseProxy(db.server.port)) as pg:
        world.environment |= s3_server.environment(s3.port) | {"URL": db.url(pg.port)}
        completions = itertools.count(1)

        def kill_at_second_file(method, path):
            if method == "POST" and "uploadId" in path and next(completions) > 1:
                driver.kill()
                return "error"

        put_large(lake, "in/a.json", 1, 1000)
        s3.fault = kill_at_second_file
        driver = world.start("run", script, *ENABLE)
        driver.communicate(timeout=55)
        assert (world.folder / "slow").exists() and 0 < len(lake.ids("out/")) < 1000

        s3.fault = lambda method, path: None
        lake.put_rows("in/b.json", numbered(1001, 1010, k=2))
        driver = world.start("run", script, *ENABLE)
        pg.at_commit, pg.only_after, pg.on_cut = "after", b"mastic_part = ANY", driver.kill
        driver.communicate(timeout=55)
        assert driver.returncode == -9 and db.ids() == list(range(1, 1011))

        lake.put_rows("in/c.json", numbered(1011, 1020, k=2))
        world.mastic("run", script, *ENABLE)
        assert lake.ids("out/") == db.ids() == list(range(1, 1021))
        assert not lake.leftovers() and not staging_tables(db)


RETRIED = """
    rows = read().toDF().cache()
    rows.count()
    rows.createOrReplaceTempView("rows")
    spark.sql("SELECT id FROM (SELECT DISTINCT id FROM rows)").write.mode("append").json(LAKE + "out")
    if os.path.exists(os.environ["MASTIC_HOME"] + "/crash"):
        raise ValueError("a crash")
    write(DynamicFrame.fromDF(rows, glue), "second/")
    job.commit()
"""


def test_a_retry_gives_a_dataframe_s_write_only_what_it_lacks(run, world, lake):
    lake.put_rows("in/a.json", numbered(1, 3))
    world.home.mkdir()
    (crash := world.home / "crash").touch()
    for _ in range(2):
        run(RETRIED, *ENABLE, fails="a crash")
    crash.unlink()
    lake.put_rows("in/b.json", numbered(4, 5))
    run(RETRIED, *ENABLE)
    assert lake.ids("out/") == lake.ids("second/") == [1, 2, 3, 4, 5]


def test_an_overwrite_gets_a_grown_file_whole_and_leaves_its_target_if_nothing_is_new(run, lake):
    body = 'read().toDF().where("id > 1").write.mode("overwrite").json(LAKE + "out"); job.commit()'
    for last in (3, 5, None):
        if last:
            lake.put_rows("in/a.json", numbered(1, last))
        run(body, *ENABLE)
    assert lake.ids("out/") == [2, 3, 4, 5]


def test_a_job_changes_engine_and_keeps_its_bookmark(run, world, lake, db):
    db.sql("CREATE TABLE origin (id int PRIMARY KEY)")
    body = """
        write(read().select_fields("id"))
        select(ctx="table").toDF().write.mode("append").json(LAKE + "copy")
        job.commit()
    """
    for day, on_spark in enumerate([True, False, True], 1):
        put_large(lake, "in/a.json", 1, 1000 * day)
        db.sql(f"INSERT INTO origin VALUES ({day})")
        run(body, *ENABLE) if on_spark else natively(world, body)
    assert lake.ids("out/") == list(range(1, 3001))
    assert lake.ids("copy/") == [1, 2, 3]


def test_rows_that_pass_through_an_rdd_are_not_repeated(run, lake):
    body = """
        rows = read().toDF()
        rows.rdd.map(lambda row: (row.id,)).toDF("id int").write.mode("append").json(LAKE + "out")
        spark.createDataFrame([(0,)], "id int").write.mode("append").json(LAKE + "audit")
        raise ValueError("a crash")
    """
    lake.put_rows("in/a.json", numbered(1, 3))
    for _ in range(2):
        run(body, *ENABLE, fails="a crash")
    lake.put_rows("in/b.json", numbered(4, 5))
    run(body, *ENABLE, fails="needs other rows of .* than its RDD")
    assert (lake.ids("out/"), lake.ids("audit/")) == ([1, 2, 3], [0, 0])


def test_spark_s_own_writers_go_through_the_journal(run, lake, tmp_path):
    body = f"""
        rows = read().toDF()
        rows.write.mode("append").xml("{tmp_path}/xml", rowTag="row")
        rows.createOrReplaceTempView("rows")
        spark.sql("CREATE TABLE IF NOT EXISTS own (id int) USING xml OPTIONS (rowTag 'row') LOCATION '{tmp_path}/own'")
        spark.sql("INSERT INTO own SELECT * FROM rows")
        found = [sorted(row.id for row in df.collect()) for df in (spark.read.xml("{tmp_path}/xml", "row"), spark.table("own"))]
    """
    lake.put_rows("in/a.json", numbered(1, 3))
    run(body + "\n        raise ValueError('a crash')", *ENABLE, fails="a crash")
    lake.put_rows("in/b.json", numbered(4, 5))
    done = run(body + "\n        spark.sql('DROP TABLE own'); job.commit()", *ENABLE)
    assert done["found"] == [[1, 2, 3, 4, 5]] * 2
