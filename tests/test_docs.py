"""The manual's `sh` blocks are run, page by page. `shell` marks those that need another machine."""

import os
import re
import shutil
import signal
import subprocess
from contextlib import suppress

import pytest

from tests.support.servers import BIN, PASSWORD
from tests.support.world import ROOT

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
FIRST_PAGES = ("README.md", "getting-started.md")


def commands(page):
    return "".join(re.findall(r"^```sh\n(.*?)^```$", PAGES[page].read_text(), re.M | re.S))


@pytest.mark.peers
@pytest.mark.xdist_group("the default port")
@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_commands_succeed(world, db, tmp_path, page):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    db.sql("CREATE TABLE customers (id int)")
    script = commands(page)
    if page not in FIRST_PAGES:
        script = commands("getting-started.md") + script
    script = script.replace("localhost:5432/mart", f"127.0.0.1:{db.server.port}/{db.name}")
    script = script.replace("--user etl", "--user postgres").replace("'mart/", f"'{db.name}/")
    script = script.replace("~/.local/share/mastic", str(world.home))
    environment = world.environment | {"PATH": f"{BIN}:{os.environ['PATH']}"}
    del environment["AWS_ACCESS_KEY_ID"], environment["AWS_SECRET_ACCESS_KEY"]
    with open(tmp_path / "log", "w+") as log:
        shell = subprocess.Popen(
            ["bash", "-exc", script],
            cwd=tmp_path,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        shell.communicate(PASSWORD.encode(), timeout=120)
        with suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
    assert shell.returncode == 0, (tmp_path / "log").read_text()


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page].read_text()):
        target = PAGES[page].parent / path if path else PAGES[page]
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]
