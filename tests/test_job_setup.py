"""What surrounds a script: where it and its modules lie, connections, exclusions, fixtures."""

import io
import os
import subprocess
import sys
import zipfile

import pytest

from tests.support.marks import on_both_stores
from tests.support.servers import PASSWORD
from tests.support.world import ENABLE, ROOT, numbered, shown


@on_both_stores
def test_a_script_and_its_modules_on_s3(world, lake):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as files:
        files.writestr("packed/__init__.py", "B = 2")
    lake.put("lib/packed.zip", archive.getvalue())
    lake.put("lib/plain.py", "A = 1")
    lake.put("scripts/job.py", "import packed, plain\nprint(plain.A + packed.B)")
    modules = f"{lake.uri('lib/plain.py')},{lake.uri('lib/packed.zip')}"
    result = world.mastic("run", lake.uri("scripts/job.py"), "--extra-py-files", modules)
    assert result.stdout == "3\n"
    world.mastic("run", lake.uri("scripts/other.py"), fails="There is no file at")


@pytest.mark.parametrize(
    ("patterns", "ids"),
    [
        (["*.tmp"], [1, 3, 4]),
        (["**.tmp"], [1, 4]),
        (["old/**", "?.{json,csv}"], [2]),
        (["s3://lake/in/[!a].*", r"old/é\[1].json"], [1, 3]),
    ],
)
def test_exclusions(world, lake, patterns, ids):
    for number, name in enumerate(["a.json", "b.tmp", "old/c.tmp", "old/é[1].json"], 1):
        lake.put_rows("in/" + name, numbered(number, number))
    script = "import json\nwrite(read(recurse=True, exclusions=json.dumps({})))\njob.commit()"
    world.run(script.format(patterns), *ENABLE)
    assert lake.ids("out/") == ids
    world.run(script.format([]), *ENABLE)
    assert lake.ids("out/") == [1, 2, 3, 4]


def test_rows_name_their_file(world, lake):
    lake.put_rows("in/a.json", numbered(1, 1))
    os.utime(world.folder / "s3/lake/in/a.json", (0, 86400))
    result = world.run("read(attachFilename='file', attachTimestamp='at').show()")
    assert shown(result) == [
        {"id": 1, "file": lake.uri("in/a.json"), "at": "1970-01-02 00:00:00.0"}
    ]
    world.run("read(attachFilename='id').show()", fails="already have a field id")


def test_a_connection_gives_its_settings_and_takes_rows(world, lake, db):
    properties = {"JDBC_CONNECTION_URL": db.address(), "USERNAME": "postgres", "PASSWORD": PASSWORD}
    connection = {"Name": "mart", "ConnectionType": "JDBC", "ConnectionProperties": properties}
    world.api("CreateConnection", ConnectionInput=connection)
    lake.put_rows("in/a.json", numbered(1, 3))
    script = f"""
        glue.write_dynamic_frame.from_jdbc_conf(read(), "mart", {{"dbtable": "origin", "database": "{db.name}"}})
        conf = glue.extract_jdbc_conf("mart")
        assert conf["url"] + "/{db.name}" == conf["fullUrl"] and conf["vendor"] == "postgresql"
        print(select(url=conf["fullUrl"], user=conf["user"], password=conf["password"]).count())
        raise RuntimeError("Cannot log in with " + conf["password"])
    """
    assert world.run(script, fails="Cannot log in with ***").stdout == "3\n"


def test_the_example_of_testing_a_job(tmp_path):
    (tmp_path / "pytest.ini").touch()
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-c",
        tmp_path / "pytest.ini",
        "-p",
        "no:cacheprovider",
        ROOT / "examples",
    ]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert "1 passed" in result.stdout, result.stdout
