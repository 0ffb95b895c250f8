"""A run as its user sees it: arguments, history, errors, progress and signals."""

import json
import os
import pty
import signal
import threading
from contextlib import closing, suppress

import pytest

from tests.support.servers import wait_until
from tests.support.world import ENABLE, numbered, run_id


def states(world):
    return [run["JobRunState"] for run in world.api("GetJobRuns", JobName="job")["JobRuns"]]


def test_arguments_reach_the_script(world):
    script = (
        'import json; print(json.dumps(getResolvedOptions(sys.argv, ["my-day", "threads", "n"])))'
    )
    result = world.run(
        script, "--my-day=a=b", "--threads", 1, "--n", -5, "--TempDir", "t", "--flag"
    )
    options = json.loads(result.stdout)
    assert {
        "my_day": "a=b",
        "threads": "1",
        "n": "-5",
        "RedshiftTempDir": "t",
    }.items() <= options.items()
    assert options["JOB_RUN_ID"] == run_id(result)
    assert options["job_bookmark_option"] == "job-bookmark-disable"
    assert options["job_bookmark_from"] is None and "JOB_NAME" not in options
    world.run(script, fails="GlueArgumentError: the following arguments are required: --my-day")


def test_a_failing_script_shows_its_own_traceback_and_the_cause(world):
    error = world.run('def step():\n    read(format="ion")\nstep()', fails="FAILED").stderr
    assert 'in step\n    read(format="ion")' in error and "site-packages" not in error
    assert error.splitlines()[-1].startswith('  cause    The format "ion" is not supported.')
    (run,) = world.api("GetJobRuns", JobName="job")["JobRuns"]
    assert run["ErrorMessage"].startswith("The format")


def test_history(world, lake):
    lake.put_rows("in/a.json", numbered(1, 2))
    first = run_id(world.run("import mastic; mastic.activate(); write(read()); sys.exit(0)"))
    world.run("sys.exit(3)", fails="The script exited with: 3")
    world.run("def broken(:", fails="SyntaxError")
    world.run("crash_if_asked()", "--crash", fails="")
    assert states(world) == ["FAILED"] * 3 + ["SUCCEEDED"]
    assert world.mastic("runs").stdout.splitlines()[-1].split()[-2:] == ["2", "2"]
    assert "wrote    2 rows in 1 file" in world.mastic("runs", first[:15]).stdout
    page = world.api("GetJobRuns", JobName="job", MaxResults=3)
    rest = world.api("GetJobRuns", JobName="job", NextToken=page["NextToken"])
    assert [run["Id"] for run in rest["JobRuns"]] == [first]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("read().toDF().rdd.map(str)", "RDD.map is not supported"),
        ("glue.transition_table", "GlueContext.transition_table is not supported"),
        ("glue.spark_session.readStream", "SparkSession.readStream is not supported"),
        ("from pyspark.ml import Pipeline", "pyspark.ml is not supported"),
        ("import awsglueml.transforms", "awsglueml is not supported"),
        ("read(format='ion')", 'The format "ion" is not supported'),
        (
            "glue.getSource('dynamodb').getFrame()",
            'The connection type "dynamodb" is not supported',
        ),
    ],
)
def test_what_is_unsupported_is_named(world, script, message):
    world.run(script, fails=message)


def test_tuning_options_are_accepted_and_unknown_ones_reported(world):
    result = world.run(
        'read(groupFiles="inPartition", recursive=True); glue.get_logger().warn("hi")'
    )
    assert "The option recursive means nothing" in result.stderr and "WARN hi" in result.stderr
    assert "groupFiles" not in result.stderr


def test_one_run_of_a_job_at_a_time(world):
    first = world.start("run", world.script("print(flush=True); input()"), stdin=-1)
    first.stdout.readline()
    assert states(world) == ["RUNNING"]
    world.run("pass", fails="The job job is already running")
    world.run("pass", "--JOB_NAME", "another")
    first.kill()
    first.communicate()
    world.run("pass")


@pytest.fixture
def endless_input(lake):
    """Far more than a test could wait for: thousands of links to one file."""
    lake.put_rows("in/0.json", numbered(1, 50_000, pad="x" * 50))
    for number in range(1, 20_000):
        os.symlink("0.json", lake.folder / f"in/{number}.json")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_write_cleanly(world, lake, endless_input, number):
    script = (
        "try: write(read().apply_mapping([('id', 'id')]))\nexcept Exception: pass\njob.commit()"
    )
    run = world.start("run", world.script(script), *ENABLE)
    wait_until(lake.leftovers, "staged files")
    run.send_signal(number)
    assert "STOPPED" in run.communicate(timeout=20)[1] and run.returncode != 0
    assert lake.keys("out/") == [] and not lake.leftovers()
    assert states(world) == ["STOPPED"]


def test_a_signal_stops_a_wait_for_the_database(world, lake, db):
    lake.put_rows("in/a.json", numbered(1, 1))
    run = world.start("run", world.script('load(read(), postactions="SELECT pg_sleep(600)")'))
    sleeping = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
    wait_until(lambda: db.sql(sleeping), "the postaction")
    run.terminate()
    assert "STOPPED" in run.communicate(timeout=20)[1]
    wait_until(lambda: not db.sql(sleeping), "the server to cancel")


def test_a_signal_stops_the_scripts_own_code(world):
    run = world.start("run", world.script("import time; print(flush=True); time.sleep(600)"))
    run.stdout.readline()
    run.terminate()
    assert "STOPPED" in run.communicate(timeout=20)[1]


def test_progress_shows_on_a_terminal(world, endless_input):
    screen, terminal = pty.openpty()
    run = world.start("run", world.script("read().count()"), stderr=terminal)
    os.close(terminal)
    with closing(os.fdopen(screen, "rb", buffering=0)) as lines:
        watchdog = threading.Timer(20, run.kill)
        watchdog.start()
        with suppress(OSError):
            first = lines.read(200)
        watchdog.cancel()
        run.kill()
        run.communicate()
    assert b"% " in first and b" rows  counting" in first
