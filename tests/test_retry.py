"""What a run does after a failed one, and writes that replace their target."""

import pytest

from tests.support.world import ENABLE, numbered


@pytest.mark.parametrize("crash_point", [0, 1])
@pytest.mark.parametrize("rule", ["appended", "changed"])
def test_a_run_that_dies_before_its_commit(world, lake, db, crash_point, rule):
    steps = ['write(f, format="parquet", table="t", partitionKeys=["day"])', "load(f)"]
    steps.insert(crash_point + 1, "crash_if_asked()")
    script = "; ".join(["f = read()", *steps, "job.commit()"])
    flags = (*ENABLE, "--bookmark-rows", rule)
    world.mastic("database", "create", "db")
    rows = [{"id": n, "day": str(n % 3)} for n in range(1200)]
    for count in (1000, 1100):
        lake.put_rows("in/a.json", rows[:count])
        world.run(script, *flags, "--crash", fails="")
    lake.put_rows("in/a.json", rows)
    for _ in range(2):
        world.run(script, *flags)
        assert lake.ids("out/") == db.ids() == list(range(1200))
    assert [f"day={day}" for day in world.partitions("t")] == lake.folders("out/")


@pytest.fixture
def crashed(world, lake):
    """Runs a script that dies after delivering row 1, and then adds row 2."""

    def crash(script):
        lake.put_rows("in/a.json", numbered(1, 1))
        world.run(f"f = read(); {script}; crash_if_asked()", *ENABLE, "--crash", fails="")
        lake.put_rows("in/b.json", numbered(2, 2))

    return crash


@pytest.mark.parametrize(
    ("first", "retry"),
    [
        ('write(f, "out/1/", ctx="w")', 'write(f, "out/2/", ctx="w")'),
        ('write(f, ctx="w")', 'write(f, "other/", ctx="new"); write(f, ctx="w")'),
        ('write(f, "other/"); write(f)', 'write(f); write(f, "other/")'),
    ],
)
def test_writes_are_matched(world, lake, crashed, first, retry):
    crashed(first)
    world.run(f"f = read(); {retry}; job.commit()", *ENABLE)
    assert lake.ids("out/") == [1, 2]
    assert lake.ids("other/") == ([1, 2] if "other" in retry else [])


@pytest.mark.parametrize(
    ("first", "retry"),
    [('write(f, "out/1/")', 'write(f, "out/2/")'), ('write(f, ctx="a")', 'write(f, ctx="b")')],
)
def test_a_retry_whose_writes_cannot_be_matched_stops(world, lake, crashed, first, retry):
    crashed(first)
    script = f"f = read(); {retry}; job.commit()"
    world.run(script, *ENABLE, fails="mastic bookmark settle job --forget-writes")
    assert lake.ids("out/") == [1]
    assert "Not yet committed" in world.mastic("bookmark", "show", "job").stdout
    world.mastic("bookmark", "settle", "job", "--forget-writes")
    world.run(script, *ENABLE)
    assert lake.ids("out/") == [1, 1, 2]


@pytest.mark.parametrize("in_one_run", [False, True])
def test_delivered_files_that_a_retry_leaves_for_later_stay_known(world, lake, crashed, in_one_run):
    crashed("write(f)")
    steps = ['write(read("in/b.json"))', 'f = read(); write(f); write(f, "other/")']
    steps = [f"{step}; job.commit()" for step in steps]
    for script in ["; ".join(steps)] if in_one_run else steps:
        world.run(script, *ENABLE)
    assert (lake.ids("out/"), lake.ids("other/")) == ([1, 2], [1])


def test_each_commit_is_a_checkpoint(world, lake):
    script = """
        while (frame := read(boundedFiles=1)).count():
            write(frame)
            if frame.count() == 3:
                crash_if_asked()
            job.commit()
    """
    for first, last in [(1, 1), (2, 3), (4, 6), (7, 7)]:
        lake.put_rows(f"in/{first}.json", numbered(first, last))
    world.run(script, *ENABLE, "--crash", fails="")
    assert world.mastic("bookmark", "next", "job").stdout.count(".json") == 1
    world.run(script, *ENABLE)
    assert lake.ids("out/") == list(range(1, 8))


@pytest.mark.parametrize("call", ['write(f, format="ion")', 'write(f, table="in_no_database")'])
def test_a_commit_after_a_failed_write(world, lake, call):
    lake.put_rows("in/a.json", numbered(1, 2))
    script = f"f = read()\ntry: {call}\nexcept Exception: HANDLER\njob.commit()"
    world.run(script.replace("HANDLER", "pass"), *ENABLE, fails="job.commit() is refused")
    for _ in range(2):
        result = world.run(script.replace("HANDLER", 'write(f, "rescued/")'), *ENABLE)
    assert "rescued, and so count as delivered" in result.stderr
    assert lake.ids("rescued/") == [1, 2]


@pytest.mark.parametrize(
    "action", ["TRUNCATE target", "delete from public.target", "DROP TABLE IF EXISTS target"]
)
def test_a_write_that_replaces_its_target_gets_a_grown_file_whole(world, lake, db, action):
    script = f'f = read(); load(f, preactions="{action}"); write(f); job.commit()'
    for last in (100, 120, 120):
        lake.put_rows("in/a.json", numbered(1, last))
        result = world.run(script, *ENABLE)
        assert db.ids() == lake.ids("out/") == list(range(1, last + 1))
    assert "was left as it is" in result.stderr
    lake.put("in/empty.json", "")
    world.run(script, *ENABLE)
    assert len(db.ids()) == 120


def test_a_replacing_write_gets_the_whole_of_a_changed_snapshot(world, lake, db):
    script = 'load(read(), preactions="TRUNCATE target"); job.commit()'
    lake.put_rows("in/a.json", numbered(1, 2))
    for last in (4, 3):
        lake.put_rows("in/b.json", numbered(3, last))
        world.run(script, *ENABLE, "--bookmark-rows", "changed")
        assert db.ids() == list(range(1, last + 1))


def test_a_preaction_that_removes_some_rows_must_be_explained(world, lake, db):
    script = 'load(read(), preactions="DELETE FROM target WHERE id < 0", {}); job.commit()'
    lake.put_rows("in/a.json", numbered(1, 2))
    world.run(script.format(""), *ENABLE)
    lake.put_rows("in/a.json", numbered(1, 3))
    world.run(script.format(""), *ENABLE, fails="Set the sink option replacesRows")
    world.run(script.format("replacesRows=False"), *ENABLE)
    assert db.ids() == [1, 2, 3]


def test_a_commit_is_refused_if_only_an_earlier_write_succeeded(world, lake):
    lake.put_rows("in/a.json", numbered(1, 2))
    script = 'f = read(); write(f)\ntry: write(f, "b/", {})\nexcept Exception: pass\njob.commit()'
    world.run(script.format('partitionKeys=["no"]'), *ENABLE, fails="job.commit() is refused")
    world.run(script.format(""), *ENABLE)
    assert lake.ids("out/") == lake.ids("b/") == [1, 2]
