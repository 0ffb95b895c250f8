"""A load over several connections still delivers every row once."""

import itertools

import pytest

from tests.support.lake import parquet_bytes
from tests.support.two_sinks import TwoSinks
from tests.support.world import numbered

# Enough for each stream to get some.
ROWS = [{"id": n, "text": f"{n:0200}"} for n in range(12_000)]
LOAD = 'load(read(format="parquet"), streams=3)'


def test_each_stream_takes_rows(world, lake, db):
    db.sql("CREATE TABLE target (id int, text text, stream int DEFAULT pg_backend_pid())")
    lake.put("in/a", parquet_bytes(ROWS))
    world.run(LOAD)
    assert db.ids() == list(range(len(ROWS)))
    assert db.sql("SELECT count(DISTINCT stream) FROM target") == [(3,)]


@pytest.mark.parametrize(
    ("last", "message"), [(-1, "violates check"), (0, "lock timeout|duplicate key")]
)
def test_a_row_that_fails_in_one_stream_fails_all(world, lake, db, last, message):
    db.sql("CREATE TABLE target (id int PRIMARY KEY CHECK (id >= 0), text text)")
    db.sql(f"ALTER DATABASE {db.name} SET lock_timeout = '200ms'")
    lake.put("in/a", parquet_bytes([*ROWS, {"id": last, "text": ""}]))
    error = world.run(LOAD, fails="").stderr
    assert any(part in error for part in message.split("|"))
    assert db.ids() == [] and prepared(db) == []


def test_a_write_that_needs_one_transaction_uses_one_stream(world, lake, db):
    lake.put_rows("in/a", numbered(1, 3))
    assert "used one stream" in world.run("load(read())", "--database-streams", 2).stderr
    assert db.ids() == [1, 2, 3]
    world.run("load(read(), streams=64)", fails="max_prepared_transactions")
    world.run("load(read(), streams=0)", fails="from 1 to 64")


def prepared(db):
    return db.sql("SELECT gid FROM pg_prepared_xacts WHERE database = current_database()")


@pytest.mark.faults
@pytest.mark.parametrize("statement", ["PREPARE", "COMMIT"])
def test_a_kill_at_each_step_of_the_commit(tmp_path, lake, db, statement):
    job = TwoSinks(tmp_path, lake, db)
    job.command += ("--database-streams", "2")
    job.add_input()
    job.run()
    for step in itertools.count(1):
        job.add_input()
        if not job.run_with_fault(step, text=statement):
            break
        job.add_input()
        job.run()
        job.check()
        assert prepared(db) == []
    assert step > 4
