"""Runs, triggers and schedules."""

import os
import signal
import sqlite3
import textwrap
from contextlib import closing

import pytest
from botocore.exceptions import ClientError

from tests.support.api import ENDED, client
from tests.support.servers import PASSWORD, wait_until
from tests.support.world import PREAMBLE, numbered

# Notes that it has started, then waits for the test's word.
HELD = """
    import time
    with open(f"{FOLDER}/started", "a") as file:
        print(os.getpid(), os.getppid(), file=file)
    while not os.path.exists(f"{FOLDER}/go"):
        time.sleep(0.01)
"""


@pytest.fixture
def job(world, server):
    def create(name, body="", preamble=PREAMBLE, **options):
        script = world.folder / f"{name}.py"
        script.write_text(f"FOLDER = {str(world.folder)!r}\n{preamble}{textwrap.dedent(body)}")
        command = {"Name": "glueetl" if preamble else "pythonshell", "ScriptLocation": str(script)}
        server.glue.create_job(Name=name, Role="role", Command=command, **options)

    yield create
    (world.folder / "go").touch()


def started(world, count=1):
    """The process IDs of the latest held script and of its worker."""
    path = world.folder / "started"
    wait_until(lambda: path.exists() and path.read_text().count("\n") >= count, "the script")
    return [int(word) for word in path.read_text().split()[-2:]]


def start(server, name, **options):
    return server.glue.start_job_run(JobName=name, **options)["JobRunId"]


def wait_for_runs(server, name, count):
    def states():
        return [run["JobRunState"] for run in server.runs(name)]

    wait_until(lambda: len(states()) >= count and set(states()) <= set(ENDED), f"runs of {name}")
    return states()


def change_state(world, sql):
    """Stands in for time that passes."""
    with closing(sqlite3.connect(world.home / "state.db", timeout=30)) as state, state:
        state.execute(sql)


def test_definitions_echo_what_was_written(server, job):
    glue = server.glue
    settings = {"DefaultArguments": {"--a": "1"}, "WorkerType": "G.1X", "NumberOfWorkers": 2}
    job("one", Tags={"team": "x"}, **settings)
    job("one", Tags={"team": "x"}, **settings)
    with pytest.raises(glue.exceptions.IdempotentParameterMismatchException):
        job("one")
    job("two", GlueVersion="4.0")
    first, second = (
        glue.get_paginator("get_jobs").paginate(PaginationConfig={"PageSize": 1}).search("Jobs")
    )
    assert first.items() >= settings.items() and (first["Timeout"], second["Timeout"]) == (
        480,
        2880,
    )
    glue.update_job(JobName="one", JobUpdate={"Command": first["Command"], "MaxRetries": 2})
    assert "DefaultArguments" not in glue.get_job(JobName="one")["Job"]
    arn = "arn:aws:glue:eu-west-1:123456789012:job/one"
    glue.tag_resource(ResourceArn=arn, TagsToAdd={"a": "1", "b": "2"})
    glue.untag_resource(ResourceArn=arn, TagsToRemove=["a"])
    assert glue.get_tags(ResourceArn=arn)["Tags"] == {"team": "x", "b": "2"}
    assert glue.list_jobs(Tags={"team": "x"})["JobNames"] == ["one"]
    assert server.runs("one") == []
    glue.delete_job(JobName="one")
    assert glue.batch_get_jobs(JobNames=["one", "two"])["JobsNotFound"] == ["one"]
    for call in (
        lambda: glue.get_tags(ResourceArn=arn),
        lambda: start(server, "one"),
        lambda: server.runs("one"),
    ):
        with pytest.raises(glue.exceptions.EntityNotFoundException):
            call()
    with pytest.raises(ClientError, match="gluestreaming"):
        glue.create_job(
            Name="s", Role="r", Command={"Name": "gluestreaming", "ScriptLocation": "/a"}
        )


def test_a_python_job_gets_its_arguments_and_has_a_log(world, server, job):
    body = """
        import sys
        from awsglue.utils import getResolvedOptions
        found = getResolvedOptions(sys.argv, ["a", "b", "c", "home", "password"])
        print(*(found[name] for name in ["a", "b", "c", "home"]))
        print(found["password"] in open("/proc/self/cmdline").read())
        raise ValueError(found["password"])
    """
    defaults = {"--a": "default", "--b": "default", "--c": "default", "--home": "elsewhere"}
    job(
        "plain",
        body,
        preamble="",
        DefaultArguments=defaults,
        NonOverridableArguments={"--c": "fixed"},
    )
    run = server.run("plain", Arguments={"--b": "--given", "--c": "given", "--password": PASSWORD})
    assert (run["JobRunState"], run["ErrorMessage"]) == ("FAILED", "ValueError: ***")
    log = world.mastic("runs", "plain", "--log").stdout
    assert log.startswith("default --given fixed elsewhere\nFalse\nTraceback")
    assert PASSWORD not in log + str(run)
    logs, group = client("logs", server.url), run["LogGroupName"] + "/output"
    pages = logs.get_paginator("filter_log_events").paginate(
        logGroupName=group, logStreamNames=[run["Id"]], PaginationConfig={"PageSize": 2}
    )
    assert list(pages.search("events[].message")) == log.splitlines()
    events = logs.get_log_events(logGroupName=group, logStreamName=run["Id"])["events"]
    assert len(events) == len(log.splitlines())


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("os._exit(3)", "exited with the code 3"),
        ("os.kill(os.getpid(), 9)", "SIGKILL"),
        (None, "no script at"),
    ],
)
def test_a_run_that_ends_without_a_word_says_how(world, server, job, body, message):
    job("job", body or "")
    if body is None:
        (world.folder / "job.py").unlink()
    assert message in server.run("job")["ErrorMessage"]


def test_retries_deliver_each_row_once(lake, server, job):
    lake.put_rows("in/a.json", numbered(1, 3))
    body = """
        write(read())
        with open(f"{FOLDER}/tries", "a") as file:
            file.write("x")
        assert os.path.getsize(f"{FOLDER}/tries") == 3
        job.commit()
    """
    job(
        "job", body, MaxRetries=5, DefaultArguments={"--job-bookmark-option": "job-bookmark-enable"}
    )
    start(server, "job")
    assert wait_for_runs(server, "job", 3) == ["FAILED", "FAILED", "SUCCEEDED"]
    runs = server.runs("job")
    assert (runs[2]["Attempt"], runs[2]["PreviousRunId"]) == (2, runs[1]["Id"])
    assert lake.ids("out/") == [1, 2, 3]


def test_runs_wait_their_turn_or_are_refused(world, server, job):
    job("job", HELD, ExecutionProperty={"MaxConcurrentRuns": 2})
    start(server, "job"), start(server, "job")
    started(world, 2)
    with pytest.raises(server.glue.exceptions.ConcurrentRunsExceededException):
        start(server, "job")
    queued = [start(server, "job", JobRunQueuingEnabled=True) for _ in range(2)]
    assert server.run_of("job", queued[0])["JobRunState"] == "WAITING"
    server.glue.batch_stop_job_run(JobName="job", JobRunIds=queued[:1])
    (world.folder / "go").touch()
    assert wait_for_runs(server, "job", 4) == ["SUCCEEDED", "SUCCEEDED", "STOPPED", "SUCCEEDED"]


def test_with_a_bookmark_one_runs_at_a_time(server, job):
    enable = {"--job-bookmark-option": "job-bookmark-enable"}
    job("job", HELD, ExecutionProperty={"MaxConcurrentRuns": 2}, DefaultArguments=enable)
    start(server, "job")
    with pytest.raises(ClientError, match="with a bookmark is one"):
        start(server, "job")


def test_stop_and_time_out(world, server, job):
    job("job", HELD, MaxRetries=1, Timeout=1)
    run_id = start(server, "job")
    started(world)
    reply = server.glue.batch_stop_job_run(JobName="job", JobRunIds=[run_id, "jr_none"])
    assert (len(reply["SuccessfulSubmissions"]), len(reply["Errors"])) == (1, 1)
    server.wait("job", run_id)
    start(server, "job")
    started(world, 2)
    change_state(world, "UPDATE runs SET started = started - 61000000")
    assert wait_for_runs(server, "job", 2) == ["STOPPED", "TIMEOUT"]


@pytest.mark.faults
def test_a_script_that_ignores_the_stop_is_killed(world, server, job):
    job("job", "\n    import signal; signal.signal(15, signal.SIG_IGN)" + HELD)
    run_id = start(server, "job")
    started(world)
    server.glue.batch_stop_job_run(JobName="job", JobRunIds=[run_id])
    assert server.run_of("job", run_id)["JobRunState"] == "STOPPING"
    assert server.wait("job", run_id)["JobRunState"] == "STOPPED"


def trigger(server, name, actions, conditions=(), logical="AND", **options):
    kind = "SCHEDULED" if options else "CONDITIONAL" if conditions else "ON_DEMAND"
    if conditions:
        tests = [{"LogicalOperator": "EQUALS", "JobName": j, "State": s} for j, s in conditions]
        options["Predicate"] = {"Logical": logical, "Conditions": tests}
    server.glue.create_trigger(
        Name=name,
        Type=kind,
        Actions=[{"JobName": action} for action in actions],
        StartOnCreation=kind != "ON_DEMAND",
        **options,
    )


def test_conditional_triggers(world, server, job):
    for name, body in {"a": "", "held": HELD, "bad": "1 / 0", "both": "", "either": ""}.items():
        job(name, body)
    trigger(server, "start", ["a", "held", "bad", "missing"])
    trigger(server, "both", ["both"], [("a", "SUCCEEDED"), ("held", "SUCCEEDED")])
    trigger(server, "either", ["either"], [("a", "FAILED"), ("bad", "FAILED")], "ANY")
    server.run("bad")
    assert server.runs("either") == []

    server.glue.start_trigger(Name="start")
    wait_for_runs(server, "a", 1)
    assert wait_for_runs(server, "either", 1) == ["SUCCEEDED"]
    assert server.runs("both") == []
    (world.folder / "go").touch()
    assert wait_for_runs(server, "both", 1) == ["SUCCEEDED"]
    (run,) = server.runs("both")
    assert (run["TriggerName"], run["PredecessorRuns"][0]["JobName"]) == ("both", "held")
    assert wait_for_runs(server, "missing", 1) == ["ERROR"]
    assert server.glue.get_trigger(Name="start")["Trigger"]["State"] == "CREATED"
    assert server.glue.list_triggers(DependentJobName="both")["TriggerNames"] == ["both"]


def test_schedules(world, lake, server, job):
    job("job")
    lake.put_rows("t/a.json", numbered(1, 1))
    yearly = "cron(0 0 29 FEB ? *)"
    for name in ("on", "off", "gone"):
        trigger(server, name, ["job"], Schedule=yearly)
    server.glue.stop_trigger(Name="off")
    server.glue.delete_trigger(Name="gone")
    targets = {"S3Targets": [{"Path": lake.uri("t")}]}
    server.glue.create_crawler(
        Name="c", Role="r", DatabaseName="db", Targets=targets, Schedule=yearly
    )
    change_state(world, "UPDATE schedules SET due = 0")
    assert wait_for_runs(server, "job", 1) == ["SUCCEEDED"]
    wait_until(lambda: "LastCrawl" in server.glue.get_crawler(Name="c")["Crawler"], "the crawl")
    assert world.query("SELECT * FROM db.t") == [{"id": 1}]
    with pytest.raises(ClientError, match="at most once in five minutes"):
        trigger(server, "fast", ["job"], Schedule="cron(* * * * ? *)")


@pytest.mark.parametrize("victims", ["server", "server and worker"])
def test_a_crash_leaves_no_run_running_and_fires_nothing_twice(world, server, job, victims):
    job("job", HELD)
    job("next")
    trigger(server, "nightly", ["job"], Schedule="cron(0 0 29 FEB ? *)")
    trigger(server, "then", ["next"], [("job", "SUCCEEDED"), ("job", "FAILED")], "ANY")
    change_state(world, "UPDATE schedules SET due = 0")
    _, worker = started(world)
    server.close()
    if victims == "server":
        (world.folder / "go").touch()
    else:
        os.kill(worker, signal.SIGKILL)
    for _ in range(2):
        server.start()
        assert wait_for_runs(server, "job", 1) == ["SUCCEEDED" if victims == "server" else "FAILED"]
        assert wait_for_runs(server, "next", 1) == ["SUCCEEDED"]
        server.close()


def test_runs_need_no_server(world):
    script = world.script("print('done')")
    world.api("CreateJob", Name="job", JobMode="VISUAL", Command={"ScriptLocation": str(script)})
    run_id = world.api("StartJobRun", JobName="job")["JobRunId"]
    wait_until(lambda: "SUCCEEDED" in world.mastic("runs").stdout, "the run")
    assert world.mastic("runs", run_id, "--log").stdout.startswith("done\njob SUCCEEDED")
