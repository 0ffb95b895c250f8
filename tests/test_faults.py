"""Whatever stops a job, the next run leaves every row in each target once."""

import itertools
import random
from contextlib import closing

import pytest

from tests.support.marks import on_both_stores, on_s3
from tests.support.proxies import DatabaseProxy, S3Proxy
from tests.support.servers import Postgres
from tests.support.two_sinks import COMMIT_MOMENTS, TwoSinks, lose_connection
from tests.support.world import Database

pytestmark = pytest.mark.faults


@on_both_stores
@pytest.mark.parametrize("kind", ["kill", "full"])
def test_a_fault_at_each_durable_step(tmp_path, new_lake, db, kind):
    for step in itertools.count(1):
        folder = tmp_path / f"step{step}"
        job = TwoSinks(folder, new_lake(folder), db)
        job.add_input()
        struck = job.run_with_fault(step, kind)
        job.add_input()
        job.run()
        job.check()
        if not struck:
            break
    assert step > 20


def test_faults_during_recovery(tmp_path, lake, db):
    job = TwoSinks(tmp_path, lake, db)
    r = random.Random(1)
    for _ in range(40):
        job.add_input()
        job.run_with_fault(r.randint(1, 45), r.choice(["kill", "kill", "full"]))
    job.run()
    job.check()


@pytest.fixture
def behind_s3_proxy(tmp_path, lake, db, s3_server):
    with closing(S3Proxy(s3_server.port)) as proxy:
        job = TwoSinks(tmp_path, lake, db)
        job.world.environment |= s3_server.environment(proxy.port)
        yield job, proxy


@on_s3
@pytest.mark.parametrize("fault", ["throttle", "error", "lose reply", "cut body"])
def test_s3_faults_are_retried(behind_s3_proxy, fault):
    job, proxy = behind_s3_proxy
    seen = set()
    proxy.fault = lambda *request: None if request in seen else seen.add(request) or fault
    job.add_input()
    job.run()
    job.check()


@on_s3
def test_s3_failing_for_good_at_each_request(behind_s3_proxy):
    job, proxy = behind_s3_proxy
    for allowed in itertools.count():
        job.add_input()
        left = itertools.count(allowed, -1)
        proxy.fault = lambda *request, left=left: "error" if next(left) <= 0 else None
        result = job.run(env={"AWS_MAX_ATTEMPTS": "1"}, fails=None)
        proxy.fault = lambda *request: None
        job.run()
        job.check()
        if result.returncode == 0:
            break
        assert "InternalError" in result.stderr or "HTTP 500" in result.stderr
    assert allowed > 8


@pytest.mark.parametrize("commit_moment", COMMIT_MOMENTS)
def test_a_connection_lost_around_commit(tmp_path, lake, db, commit_moment):
    lose_connection(tmp_path, lake, db, commit_moment)


@pytest.fixture
def own_db():
    """A server that is slow to write out its log, so that a crash forgets open transactions."""
    with closing(Postgres(["wal_writer_delay=10s", "bgwriter_delay=10s", "fsync=off"])) as server:
        yield Database(server)


@pytest.mark.parametrize("step", [1, 2], ids=["before COMMIT", "after COMMIT"])
def test_a_crash_of_the_server_and_the_job(tmp_path, lake, own_db, step):
    job = TwoSinks(tmp_path, lake, own_db)
    job.add_input()
    assert job.run_with_fault(step, text="COMMIT")
    own_db.server.crash()
    own_db.server.start()
    # If the lost transaction's ID were given out again, one of these would commit under it.
    for _ in range(5):
        own_db.sql("SELECT pg_current_xact_id()")
    job.add_input()
    job.run()
    job.check()


@pytest.mark.parametrize(("moment", "fails"), [("before", ""), ("after", False)])
def test_a_crash_of_the_server_during_commit(tmp_path, lake, own_db, moment, fails):
    with closing(DatabaseProxy(own_db.server.port)) as proxy:
        job = TwoSinks(tmp_path, lake, own_db, proxy.port)
        job.add_input()
        proxy.at_commit = moment
        proxy.on_cut = lambda: (own_db.server.crash(), own_db.server.start())
        job.run(fails=fails)
        job.add_input()
        job.run()
        job.check()


def test_an_outcome_that_cannot_be_known_waits_for_the_user(tmp_path, lake, db, own_db):
    job = TwoSinks(tmp_path, lake, db)
    job.add_input()
    assert job.run_with_fault(1, text="COMMIT")
    job.db, job.world.environment["URL"] = own_db, own_db.url()
    job.run(fails="mastic bookmark settle job --published")
    assert (
        "Open: the write to postgresql://" in job.world.mastic("bookmark", "settle", "job").stdout
    )
    job.world.mastic("bookmark", "settle", "job", "--not-published")
    job.run()
    job.check()
