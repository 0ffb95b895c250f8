from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.support.lake import parquet_bytes
from tests.support.marks import on_both_stores, on_s3
from tests.support.proxies import S3Proxy
from tests.support.world import numbered, shown


@pytest.fixture
def requests(world, s3_server):
    with closing(S3Proxy(s3_server.port)) as proxy:
        world.environment |= s3_server.environment(proxy.port)
        yield proxy.requests


@on_both_stores
def test_what_a_path_names(world, lake):
    keys = ["in/a", "in/_SUCCESS", "in/.a.crc", "in/_tmp/x", "in/sub/b", "in/_k=1/c", "input/d"]
    for key in keys:
        lake.put_rows(key, [{"key": key}])
    script = 'for f in read("in"), read("in/", recurse=True), read("input/d"), read("no"): f.show()'
    result = world.run(script)
    assert [row["key"] for row in shown(result)] == [
        "in/a",
        "in/_k=1/c",
        "in/a",
        "in/sub/b",
        "input/d",
    ]
    assert "2 subfolders in" in result.stderr and "There are no files at" in result.stderr


@on_both_stores
def test_a_file_that_changes_during_the_run_is_not_read(world, lake):
    lake.put_rows("in/a.json", numbered(1, 2))
    run = world.start(
        "run", world.script("f = read(); print(flush=True); input(); write(f)"), stdin=-1
    )
    run.stdout.readline()
    lake.put_rows("in/a.json", numbered(3, 4))
    assert "a.json was changed or removed after the run listed it" in run.communicate("\n")[1]
    assert lake.keys("out/") == []


@on_s3
def test_a_listing_of_several_pages(world, lake):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: lake.put_rows(f"in/{n}.json", [{"id": n}]), range(1010)))
    lake.put("in/marker/", "")
    world.run("write(read(recurse=True))")
    assert lake.ids("out/") == list(range(1010))


@on_s3
def test_large_files_are_read_in_ranges_and_written_in_parts(world, lake, requests):
    rows = numbered(1, 26_000, pad="x" * 1000)
    lake.put_rows("in/a.json", rows)
    world.run("write(read().coalesce(1))")
    assert lake.rows("out/") == rows
    starts = {span.split("=")[1].split("-")[0] for _, _, span in requests if span}
    assert len(starts) >= 3
    assert sum("partNumber" in path for _, path, _ in requests) >= 2


@on_s3
def test_parquet_with_several_row_groups(world, lake):
    rows = [{"id": n, "pad": f"{n:0900}"} for n in range(3000)]
    lake.put("in/a", parquet_bytes(rows, row_group_size=500, compression="none"))
    world.run('write(read(format="parquet").coalesce(1), format="parquet")')
    assert lake.rows("out/") == rows


@on_s3
def test_errors_name_their_cause(world):
    no_keys = {"AWS_ACCESS_KEY_ID": None, "AWS_SECRET_ACCESS_KEY": None}
    world.run(
        "read()",
        env=no_keys,
        fails="no AWS credentials. To use a local folder in place of S3, run with --s3-root",
    )
    world.run("read()", env={"AWS_SECRET_ACCESS_KEY": "wrong"}, fails="SignatureDoesNotMatch")
    world.run("read()", env={"LAKE": "s3://no-such-bucket/"}, fails="NoSuchBucket")


def test_keys_cannot_leave_the_s3_root(world):
    world.run('read("../../")', fails="leads out of its folder")


def test_local_paths_and_file_uris(world, lake):
    lake.put_rows("in/a.json", numbered(1, 1))
    world.run("write(read())", env={"LAKE": f"file://{lake.folder}/"})
    world.run("write(read())", env={"LAKE": "./"}, cwd=lake.folder)
    assert lake.ids("out/") == [1, 1]


@on_both_stores
def test_names_that_xml_or_urls_would_change(world, lake):
    names = ["a+b c", "100%25", "&amp;", "end ", "return\r", "é\x01"]
    for number, name in enumerate(names):
        lake.put_rows(f"in/{name}", numbered(number, number))
    world.run("write(read())")
    assert lake.ids("out/") == list(range(len(names)))
