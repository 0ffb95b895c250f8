"""purge_s3_path and purge_table."""

import os

from tests.support.marks import on_both_stores
from tests.support.world import ENABLE, numbered

PURGE = "glue.purge_s3_path(LAKE + 'out/', {'retentionPeriod': 0})\n"


@on_both_stores
def test_only_the_folder_and_only_old_files(world, lake):
    for key in ("out/a", "out/deep/b", "out/deep/_SUCCESS", "outer/c"):
        lake.put(key, "{}")
    assert "spared 3 files" in world.run("glue.purge_s3_path(LAKE + 'out')").stderr
    options = "{'retentionPeriod': 0, 'manifestFilePath': LAKE + 'log/'}"
    world.run(f"glue.purge_s3_path(LAKE + 'out', {options}); raise SystemExit(1)", fails="")
    assert (lake.keys("out/"), lake.keys("outer/")) == ([], ["outer/c"])
    assert f'"{lake.uri("out/deep/b")}"' in lake.get("log/Success.csv").decode().split()


@on_both_stores
def test_a_folder_is_rewritten_from_itself(world, lake):
    lake.put_rows("out/a.json", numbered(1, 3))
    script = "f = read('out/')\n" + PURGE + "assert read('out/').count() == 0\n"
    world.run(script + "write(f.map(lambda row: 1 / 0))", fails="ZeroDivisionError")
    assert lake.ids("out/") == [1, 2, 3]
    world.run(script + "f.toDF().where('id > 1').write.parquet(LAKE + 'out')")
    world.run(
        PURGE.replace("glue", "d = glue.spark_session.read.parquet(LAKE + 'out'); glue")
        + "d.write.json(LAKE + 'out')"
    )
    assert lake.ids("out/") == [2, 3] and "out/_SUCCESS" in lake.keys("out/")


@on_both_stores
def test_with_bookmarks_a_write_after_a_purge_replaces_its_target(world, lake):
    script = PURGE + "write(read()); crash_if_asked(); job.commit()"
    for last in (100, 120):
        lake.put_rows("in/a.json", numbered(1, last))
        world.run(script, *ENABLE, "--crash", fails="")
        for _ in range(2):
            world.run(script, *ENABLE)
            assert lake.ids("out/") == list(range(1, last + 1))
    lake.put_rows("in/b.json", numbered(200, 200))
    world.run(PURGE + "f = read(); write(f); write(f)", *ENABLE, fails="second write to the purged")


def test_a_purge_of_some_files_must_be_explained(world, lake):
    lake.put_rows("in/a.json", numbered(1, 2))
    script = "glue.purge_s3_path(LAKE + 'out/'); write(read(){}); job.commit()"
    world.run(script.format(""), *ENABLE)
    lake.put_rows("out/old.json", numbered(9, 9))
    os.utime(lake.folder / "out/old.json", (0, 0))
    lake.put_rows("in/a.json", numbered(1, 3))
    world.run(script.format(""), *ENABLE, fails="replacesRows")
    world.run(script.format(", replacesRows=False"), *ENABLE)
    assert lake.ids("out/") == [1, 2, 3]


def test_a_file_that_is_written_anew_meanwhile_stays(world, lake):
    lake.put_rows("out/a.json", numbered(1, 1))
    lake.put_rows("out/b.json", numbered(2, 2))
    world.run(PURGE + f"open('{lake.folder}/out/a.json', 'w').write('{{\"id\": 77}}')", *ENABLE)
    assert lake.ids("out/") == [77]


def test_emptied_partitions_leave_the_catalog(world, lake):
    world.mastic("database", "create", "db")
    lake.put_rows("in/a.json", [{"id": 1, "day": "a"}, {"id": 2, "day": "b"}])
    world.run("""
        write(read(), table="t", partitionKeys=["day"])
        glue.purge_table("db", "t", {"retentionPeriod": 0, "partitionPredicate": "(day == 'a')"})
    """)
    assert (list(world.partitions("t")), lake.ids("out/")) == (["b"], [2])


def test_the_home_folder_is_never_purged(world):
    script = f"glue.purge_s3_path('{world.folder}', {{'retentionPeriod': 0}})"
    world.run(script, fails="holds the home folder")


def test_a_table_is_rewritten_from_itself(world, lake):
    world.mastic("database", "create", "db")
    lake.put_rows("in/a.json", [{"id": 1, "day": "a"}, {"id": 2, "day": "b"}])
    world.run("write(read(), table='t', partitionKeys=['day'])")
    world.run("""
        kept = glue.spark_session.table("db.t").where("id = 2")
        glue.purge_table("db", "t", {"retentionPeriod": 0})
        kept.write.insertInto("db.t")
    """)
    assert (list(world.partitions("t")), lake.ids("out/")) == (["b"], [2])
