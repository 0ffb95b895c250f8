"""Which rows a bookmarked run reads."""

import json
import os
import random

import pytest

from tests.support.lake import json_lines, parquet_bytes
from tests.support.marks import on_both_stores
from tests.support.world import ENABLE, numbered, run_id

IDS = """
    frame = read(format=os.environ.get("FORMAT", "json"), withHeader=True, recurse=True, {})
    frame.apply_mapping([("id", "id", "int")]).show(10**6)
    job.commit()
"""


@pytest.fixture
def sync(world):
    """Runs a bookmarked job, and returns the IDs that it read."""

    def run(*flags, file_format="json", options="", fails=False):
        script = IDS.format(options)
        run.last = world.run(script, *ENABLE, *flags, env={"FORMAT": file_format}, fails=fails)
        return [json.loads(line)["id"] for line in run.last.stdout.splitlines()]

    return run


@on_both_stores
@pytest.mark.parametrize("extension", ["json", "json.gz", "csv", "parquet"])
@pytest.mark.parametrize("second_name", ["a", "b"])
def test_a_file_that_grew_gives_only_its_new_rows(lake, sync, extension, second_name):
    file_format = extension.partition(".")[0]
    lake.put_rows(f"in/a.{extension}", numbered(1, 3))
    assert sync(file_format=file_format) == [1, 2, 3]
    lake.delete(f"in/a.{extension}")
    assert sync(file_format=file_format) == []
    lake.put_rows(f"in/{second_name}.{extension}", numbered(1, 5))
    assert sync(file_format=file_format) == [4, 5]
    lake.put_rows(f"in/{second_name}.{extension}", numbered(1, 5))
    assert sync(file_format=file_format) == []


@pytest.mark.parametrize(
    ("file_format", "before", "after", "new"),
    [
        ("json", '[{"id":1}]\n', '[{"id":1}, {"id":2}]', [2]),
        ("json", '[\n {"id":1}\n]', '[\n {"id":1},\n {"id":2}\n]', [2]),
        ("json", '{"id":1}', '{"id":1}\r\n{"id":2}', [2]),
        ("json", "", '{"id":1}', [1]),
        ("csv", "id\n1", "id\n1\n2", [2]),
        ("csv", "id\n", "id\n1\n", [1]),
        ("csv", "id\n1\n2", "id\n1\n23\n", [1, 23]),
    ],
)
def test_how_the_earlier_file_ended(lake, sync, file_format, before, after, new):
    lake.put("in/a", before)
    sync(file_format=file_format)
    lake.put("in/a", after)
    assert sync(file_format=file_format) == new


def test_a_large_file_that_grew_or_changed_in_the_middle(world, lake):
    script = "write(read().apply_mapping([('id', 'id')])); job.commit()"
    text = json_lines(numbered(1, 13_000, pad="x" * 1000))
    lake.put("in/a.json", text[: text.index('{"id": 8500,')])
    world.run(script, *ENABLE)
    lake.put("in/a.json", text)
    world.run(script, *ENABLE)
    assert lake.ids("out/") == list(range(1, 13_001))
    lake.put("in/a.json", text.replace('"id": 7000,', '"id": -700,') + '{"id": 0}')
    assert "13,001 rows in 1 file" in world.run(script, *ENABLE).stderr


def test_parquet_is_compared_by_value(lake, sync):
    rows = [{"id": n, "text": random.Random(n).randbytes(600).hex()} for n in range(4000)]
    lake.put("in/a", parquet_bytes(rows[:3000], row_group_size=40))
    sync(file_format="parquet")
    lake.delete("in/a")
    wider = [{"added": 1} | row for row in rows]
    lake.put("in/b", parquet_bytes(wider, compression="zstd", row_group_size=700))
    assert sync(file_format="parquet") == list(range(3000, 4000))
    wider[2500]["text"] = "edited"
    lake.put("in/b", parquet_bytes(wider))
    assert len(sync(file_format="parquet")) == 4000


def test_a_rewritten_file_is_read_again_and_reported(lake, sync):
    lake.put_rows("in/a.json", numbered(1, 3))
    sync()
    lake.put_rows("in/a.json", [{"id": 1}, {"id": 3}])
    assert sync() == [1, 3]
    assert "1 file that had been loaded changed" in sync.last.stderr


def test_present_files_can_be_marked_as_done(world, lake, sync):
    lake.put_rows("in/a.json", numbered(1, 3))
    sync()
    lake.put_rows("in/a.json", [{"id": 1}, {"id": 3}])
    assert "a.json (changed, all rows)" in world.mastic("bookmark", "next", "job").stdout
    world.mastic("bookmark", "mark-done", "job")
    assert "nothing" in world.mastic("bookmark", "next", "job").stdout
    assert sync() == []
    lake.put_rows("in/b.json", numbered(4, 4))
    assert sync() == [4]


def test_files_can_be_marked_before_the_first_run(world, lake, sync):
    lake.put_rows("in/a.json", numbered(1, 3))
    world.mastic("bookmark", "init", "job")
    world.mastic("bookmark", "mark-done", "job", fails="name the source with --context")
    source = ("--context", "source", "--path", lake.uri("in/"), "--format", "json")
    world.mastic("bookmark", "mark-done", "job", *source)
    lake.put_rows("in/a.json", numbered(1, 4))
    assert sync() == [4]


def test_times_do_not_matter(lake, sync):
    for name, number, modified in [("b", 1, 36_300), ("a", 2, 32_400), ("a", 3, 32_400)]:
        lake.put_rows(f"in/{name}.json", [{"id": number}])
        os.utime(lake.folder / f"in/{name}.json", (modified, modified))
        assert sync() == [number]
    assert sync() == []


@pytest.mark.parametrize(("rule", "read"), [("appended", []), ("files", [1, 2])])
def test_an_identical_file_under_a_new_name_is_the_users_call(lake, sync, rule, read):
    lake.put_rows("in/a.json", numbered(1, 2))
    sync()
    lake.delete("in/a.json")
    lake.put_rows("in/b.json", numbered(1, 2))
    sync(fails="may be a rename or new data")
    assert sync("--bookmark-rows", rule) == read
    assert sync() == []


def test_a_longer_file_is_new_while_the_shorter_remains_or_in_another_folder(lake, sync):
    lake.put_rows("in/a.json", numbered(1, 1))
    sync()
    lake.put_rows("in/b.json", numbered(1, 2))
    assert sync() == [1, 2]
    lake.delete("in/b.json")
    lake.put_rows("in/sub/c.json", numbered(1, 3))
    assert sync() == [1, 2, 3]


def test_the_files_rule_is_glues(lake, sync):
    for last in (2, 3):
        lake.put_rows("in/a.json", numbered(1, last))
        assert sync("--bookmark-rows", "files") == list(range(1, last + 1))


@pytest.mark.parametrize("extension", ["json", "parquet"])
def test_changed_rows_keep_a_mart_equal_to_its_snapshot(world, lake, db, extension):
    script = f'load(read(format="{extension}").coalesce(1)); job.commit()'
    flags = (*ENABLE, "--bookmark-rows", "changed", "--upsert", "id")
    r, snapshot = random.Random(1), {}
    for day in range(5):
        edits = {r.randrange(40 + 10 * day): r.choice("ab") for _ in range(30)}
        changed = len(edits.items() - snapshot.items())
        snapshot |= edits
        rows = [{"id": n, "v": v} for n, v in r.sample(list(snapshot.items()), len(snapshot))]
        for key in lake.keys("in/"):
            lake.delete(key)
        for part in range(2):
            lake.put_rows(f"in/{day % 2}-{part}.{extension}", rows[part::2])
        assert f"wrote    {changed} rows" in world.run(script, *flags).stderr
        assert dict(db.sql("SELECT id, v FROM target")) == snapshot


def test_changed_rows_spill(lake, sync):
    flags = ("--bookmark-rows", "changed", "--memory", "16MB")
    ids = list(range(200_000))
    lake.put("in/a.json", "".join(f'{{"id":{n}}}\n' for n in ids))
    sync(*flags)
    ids += [5, *range(200_000, 260_000)]
    random.Random(1).shuffle(ids)
    lake.put("in/a.json", "".join(f'{{"id":{n},"added":null}}\n' for n in ids))
    assert sorted(sync(*flags)) == [5, *range(200_000, 260_000)]


def test_a_bookmark_can_turn_to_changed_rows(lake, sync):
    lake.put_rows("in/a.json", numbered(1, 2))
    sync()
    lake.put_rows("in/a.json", numbered(1, 3))
    assert sync("--bookmark-rows", "changed") == [3]
    lake.put_rows("in/a.json", numbered(1, 4)[::-1])
    assert sync("--bookmark-rows", "changed") == [4]


@pytest.mark.parametrize("bound", ['boundedFiles="2"', "boundedSize=25"])
def test_a_bound_takes_the_oldest_files_first(lake, sync, bound):
    for number, name in enumerate("cbade"):
        lake.put_rows(f"in/{name}.json", [{"id": number}])
        os.utime(lake.folder / f"in/{name}.json", (number, number))
    assert [sorted(sync(options=bound)) for _ in range(4)] == [[0, 1], [2, 3], [4], []]


def test_nothing_new_is_an_empty_frame_with_the_last_schema(world, lake, db):
    world.mastic("database", "create", "db")
    script = """
        frame = read()
        frame.printSchema()
        write(frame, format="parquet", table="t", partitionKeys=["day"])
        load(frame)
        job.commit()
    """
    lake.put_rows("in/a.json", numbered(1, 1, day="1"))
    first, second = (world.run(script, *ENABLE) for _ in range(2))
    assert second.stdout == first.stdout and "day: string" in second.stdout
    assert len(lake.keys("out/")) == 1 and db.ids() == [1]


def test_only_a_commit_moves_the_bookmark(world, lake):
    lake.put_rows("in/a.json", numbered(1, 1))
    assert "never called job.commit()" in world.run("write(read())", *ENABLE).stderr
    assert "stay unread" in world.run("read(); job.commit()", *ENABLE).stderr
    world.run("write(read()); job.commit()")
    assert "not bookmarked" in world.run('write(read(ctx="")); job.commit()', *ENABLE).stderr
    for _ in range(2):
        world.run("write(read()); job.commit()", *ENABLE)
    assert lake.ids("out/") == [1] * 4


def test_state_belongs_to_a_job_and_a_storage_root(world, lake, sync, tmp_path):
    lake.put_rows("in/a.json", numbered(1, 1))
    sync()
    assert sync("--JOB_NAME", "other") == [1]
    (tmp_path / "trial").mkdir()
    (tmp_path / "trial" / "lake").symlink_to(lake.folder)
    assert sync("--s3-root", tmp_path / "trial") == [1]
    assert "another storage root" in sync.last.stderr

    namesake = tmp_path / "trial" / "job.py"
    namesake.write_text((tmp_path / "job.py").read_text())
    world.mastic("run", namesake, *ENABLE, fails="belongs to the script")
    assert world.mastic("run", namesake, *ENABLE, "--JOB_NAME", "job").stdout == ""


def test_history_rewind_and_reset(world, lake, sync):
    world.api("GetJobBookmark", JobName="job", fails="EntityNotFoundException")
    runs = []
    for last in (1, 2, 4):
        lake.put_rows("in/a.json", numbered(1, last))
        sync()
        runs.append(run_id(sync.last))
    entry = world.api("GetJobBookmark", JobName="job")["JobBookmarkEntry"]
    assert (entry["RunId"], entry["PreviousRunId"], entry["Run"]) == (runs[2], runs[1], 3)
    assert json.loads(entry["JobBookmark"])["source"]["files"] == 1
    assert "1 file" in world.mastic("bookmark", "show", "job").stdout
    history = world.mastic("bookmark", "history", "job", "--files").stdout
    assert runs[2][:15] in history and "a.json (positions 19 to 39)" in history

    world.mastic("bookmark", "rewind", "job", runs[1][:15])
    assert sync() == [3, 4]
    world.api("ResetJobBookmark", JobName="job", RunId=runs[0])
    assert sync() == [2, 3, 4]
    world.mastic("bookmark", "reset", "job")
    assert sync() == [1, 2, 3, 4]


JOINS = {
    "frames": 'orders.join("who", "name", people)',
    "subquery": "glue.spark_session.sql('SELECT * FROM {o} WHERE who IN (SELECT name FROM {p})', "
    "o=orders.toDF(), p=people.toDF())",
}


@pytest.mark.parametrize("join", JOINS)
def test_a_join_of_two_bookmarked_sources_loses_no_rows(world, lake, join):
    script = f"""
        from awsglue.dynamicframe import DynamicFrame
        orders, people = read(), read("people/", ctx=os.environ.get("CTX", "people"))
        joined = {JOINS[join]}
        write({"joined" if join == "frames" else "DynamicFrame.fromDF(joined, glue, '')"}, ctx="w")
        job.commit()
    """
    lake.put_rows("people/a", [{"name": "ann"}])
    lake.put_rows("in/a", numbered(1, 1, who="ann"))
    world.run(script, *ENABLE)
    world.run(script, *ENABLE)
    lake.put_rows("in/b", numbered(2, 2, who="bo"))
    lake.put_rows("people/b", [{"name": "bo"}])
    world.run(script, *ENABLE, "--bookmarked-joins", "allow")
    lake.put_rows("in/c", numbered(3, 3, who="ann"))
    world.run(script, *ENABLE, fails="Both sides of a join are bookmarked")
    world.run(script, *ENABLE, env={"CTX": ""})
    assert lake.ids("out/") == [1, 2, 3]
