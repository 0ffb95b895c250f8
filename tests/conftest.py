import importlib
import os
import sys
from contextlib import closing

import hypothesis
import pytest

from tests.support.api import Server
from tests.support.cluster import ENVIRONMENT as SPARK_ENVIRONMENT
from tests.support.cluster import Cluster
from tests.support.lake import LocalLake, S3Lake
from tests.support.proxies import S3Proxy
from tests.support.servers import Postgres, S3Server
from tests.support.spark_jobs import run  # noqa: F401
from tests.support.world import Database, World

# Nothing that a test starts may reach AWS, or use the developer's own settings.
for _name in [name for name in os.environ if name.startswith(("AWS_", "MASTIC_", "PG"))]:
    del os.environ[_name]
os.environ.update(
    AWS_EC2_METADATA_DISABLED="true",
    AWS_ACCESS_KEY_ID="unused",
    AWS_SECRET_ACCESS_KEY="unused",
    AWS_ENDPOINT_URL="http://127.0.0.1:0",
    AWS_CONFIG_FILE=os.devnull,
    AWS_SHARED_CREDENTIALS_FILE=os.devnull,
    NO_PROXY="127.0.0.1,127.0.0.2",
    no_proxy="127.0.0.1,127.0.0.2",
)

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("EXAMPLES", "60")),
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--engine", choices=["native", "spark"], default="native")


def _runs_on(engine, item):
    """A process can have only one `pyspark`, so each engine has its own run of pytest."""
    if engine == "native":
        return item.get_closest_marker("spark_only") is None
    shared = item.get_closest_marker("both_engines")
    if shared is None or item.get_closest_marker("native_only"):
        return item.get_closest_marker("spark_only") is not None
    # A run of its own starts a JVM on each machine, so such tests are picked one by one.
    if not shared.kwargs:
        return "world" not in item.fixturenames
    return all(item.callspec.params[name] == value for name, value in shared.kwargs.items())


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    items[:] = [item for item in items if _runs_on(config.getoption("--engine"), item)]
    for item in items:
        parameters = getattr(getattr(item, "callspec", None), "params", {})
        if {"server", "served", "catalog"} & {*item.fixturenames} or parameters.get(
            "new_lake"
        ) == "s3":
            item.add_marker("servers")


@pytest.fixture(scope="session")
def s3_server():
    with closing(S3Server()) as server:
        yield server


@pytest.fixture(scope="session")
def postgres():
    with closing(Postgres(["fsync=off", "max_prepared_transactions=20"])) as server:
        yield server


@pytest.fixture
def new_lake(request):
    """Local, unless the test has `on_both_stores`."""
    if getattr(request, "param", "local") != "s3":
        return lambda folder: LocalLake(folder / "s3")
    server = request.getfixturevalue("s3_server")
    if request.node.get_closest_marker("faults") is None:
        return lambda folder: S3Lake(server)
    # MinIO can lose an upload whose client dies while completing it. A proxy outlives the client.
    proxy = S3Proxy(server.port)
    request.addfinalizer(proxy.close)
    return lambda folder: S3Lake(server, port=proxy.port)


@pytest.fixture
def lake(new_lake, tmp_path):
    return new_lake(tmp_path)


@pytest.fixture(scope="session")
def cluster():
    os.environ.update(SPARK_ENVIRONMENT)
    with closing(Cluster()) as running:
        yield running


@pytest.fixture(scope="session")
def engine(request):
    """The arguments that choose it."""
    is_native = request.config.getoption("--engine") == "native"
    return [] if is_native else request.getfixturevalue("cluster").arguments()


@pytest.fixture
def world(lake, tmp_path, engine):
    return World(tmp_path, lake, engine)


@pytest.fixture
def db(postgres, world):
    database = Database(postgres)
    world.environment["URL"] = database.url()
    return database


@pytest.fixture
def server(world):
    with closing(Server(world)) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with importlib.import_module("tests.support.browser").chromium() as running:
        yield running


@pytest.fixture
def console(browser, server):
    pages = importlib.import_module("tests.support.browser")
    with closing(pages.Console(browser, server.console_link)) as opened:
        yield opened


@pytest.fixture
def glue(tmp_path, engine):
    """A GlueContext in this process, for tests that look at a frame's values."""
    vars(sys).pop("last_exc", None)
    importlib.import_module("mastic").activate("--home", tmp_path / "home", "--threads", 3, *engine)
    return importlib.import_module("awsglue.context").GlueContext()


@pytest.fixture
def read(glue, tmp_path):
    """Makes a frame of files with the given contents."""

    def read_files(*contents, format="json", **options):
        folder = tmp_path / f"in-{len(list(tmp_path.iterdir()))}"
        folder.mkdir()
        for number, content in enumerate(contents):
            data = content.encode() if isinstance(content, str) else content
            (folder / f"file{number}").write_bytes(data)
        return glue.create_dynamic_frame.from_options("s3", {"paths": [folder]}, format, options)

    return read_files


@pytest.fixture
def write(tmp_path):
    """Writes a frame to a new folder, and returns its files."""

    def write_files(frame, format, **options):
        folder = tmp_path / f"out-{len(list(tmp_path.iterdir()))}"
        frame.write("s3", {"path": folder, **options}, format)
        return sorted(path for path in folder.rglob("*") if path.is_file())

    return write_files
