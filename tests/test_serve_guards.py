"""The server is closed by default."""

import json
import socket
import stat
import subprocess
from configparser import ConfigParser
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from botocore.exceptions import ClientError

from tests.support.api import Server, client, connect, signed_headers
from tests.support.servers import BIN, PASSWORD

CREATE = json.dumps({"DatabaseInput": {"Name": "made"}}).encode()


def send(server, headers, body=CREATE, method="POST", path="/"):
    with closing(connect(server.url)) as connection:
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        return response.status, json.loads(response.read()).get("__type")


def test_bad_requests_are_refused_and_the_server_lives_on(server, monkeypatch):
    def signed(body=CREATE, operation="CreateDatabase", **options):
        return signed_headers(server.url, operation, body, **options)

    unsigned = {"X-Amz-Target": "AWSGlue.CreateDatabase"}
    assert send(server, unsigned) == (403, "MissingAuthenticationTokenException")
    assert send(server, unsigned | {"Authorization": "Basic x"}) == (
        403,
        "IncompleteSignatureException",
    )
    assert send(server, signed(secret="wrong")) == (403, "InvalidSignatureException")
    assert send(server, signed(b"{}")) == (403, "InvalidSignatureException")
    assert send(server, signed(operation="GetDatabases") | unsigned) == (
        403,
        "InvalidSignatureException",
    )
    other = signed()
    other["Authorization"] = other["Authorization"].replace("loopback", "other")
    assert send(server, other) == (403, "UnrecognizedClientException")
    other["Authorization"] = signed()["Authorization"].replace(";x-amz-target", "")
    assert send(server, other) == (403, "IncompleteSignatureException")
    for minutes in (-6, 6):
        with monkeypatch.context() as patch:
            then = datetime.now(UTC) + timedelta(minutes=minutes)
            patch.setattr("botocore.auth.get_current_datetime", lambda then=then: then)
            assert send(server, signed()) == (403, "InvalidSignatureException")
    assert send(server, signed(Host="rebound.test")) == (403, "AccessDeniedException")
    assert send(server, signed(Origin="http://page.test")) == (403, "AccessDeniedException")
    huge = signed() | {"Content-Length": str(17 << 20)}
    assert send(server, huge, None) == (413, "RequestEntityTooLargeException")
    assert send(server, signed(), path="/other") == (404, "UnknownOperationException")

    table = b'{"DatabaseName": "d", "TableName": "t", '
    for operation in ("CreateDatabase", "BatchCreatePartition", "CreateJob"):
        for body in (
            b"{",
            b"[]",
            b"\xff",
            b"{}",
            b'{"a":' * 100_000,
            table + b'"PartitionInputList": [1]}',
            b'{"Name": 1e999}',
        ):
            assert send(server, signed(body, operation), body) == (400, "InvalidInputException")
    address = ("127.0.0.1", int(server.url.rpartition(":")[2]))
    for garbage in (
        b"\0" * 100 + b"\r\n\r\n",
        b"POST / HTTP/1.1\r\nX: " + b"y" * 20_000 + b"\r\n\r\n",
    ):
        with socket.create_connection(address) as connection:
            connection.sendall(garbage)
            assert connection.recv(10) == b"HTTP/1.1 4"

    assert server.glue.get_databases()["DatabaseList"] == []
    assert send(server, signed(Origin=server.url)) == (200, None)


def test_a_chunked_request_has_the_same_limit(server):
    def chunks():
        yield from [b" " * (1 << 20)] * 17

    try:
        outcome = send(server, signed_headers(server.url, "GetDatabases", b""), chunks())
    except ConnectionError:
        outcome = (413, "RequestEntityTooLargeException")
    assert outcome == (413, "RequestEntityTooLargeException")
    assert server.glue.get_databases()["DatabaseList"] == []


def test_an_operation_that_we_lack_says_so(server):
    with pytest.raises(ClientError, match="StartWorkflowRun is not supported"):
        server.glue.start_workflow_run(Name="w")
    with pytest.raises(ClientError, match="ListNamedQueries of athena is not supported"):
        server.athena.list_named_queries()


def test_the_key_is_made_once_and_the_home_is_private(world):
    world.home.mkdir(mode=0o755)
    secrets = set()
    for _ in range(2):
        with closing(Server(world, env={})) as server:
            (keys := ConfigParser()).read(world.home / "credentials")
            assert client("glue", server.url, **keys["default"]).list_jobs()["JobNames"] == []
            secrets.add(keys["default"]["aws_secret_access_key"])
            world.mastic("serve", "--port", 0, fails="Another server is using the home")
            port = server.url.rpartition(":")[2]
            world.mastic("serve", "--port", port, "--home", world.folder / "other", fails="in use")
            server.process.terminate()
            assert secrets.isdisjoint(server.process.stdout.read().split())
            assert server.process.wait() == 0
    assert len(secrets) == 1
    for path in (world.home, world.home / "credentials"):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0


def outcome_of(athena, sql, **options):
    query_id = athena.start_query_execution(QueryString=sql, **options)["QueryExecutionId"]
    while True:
        status = athena.get_query_execution(QueryExecutionId=query_id)["QueryExecution"]["Status"]
        if status["State"] not in ("QUEUED", "RUNNING"):
            return status.get("StateChangeReason", status["State"])


def test_tls(world, tmp_path):
    world.mastic("serve", "--host", "127.0.0.2", fails="needs TLS")
    (tmp_path / "tls").mkdir()
    certificate, key = tmp_path / "cert.pem", tmp_path / "tls/key.pem"
    options = "req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.2"
    subprocess.run(
        [BIN / "openssl", *options.split(), "-out", certificate, "-keyout", key],
        check=True,
        capture_output=True,
    )
    with closing(
        Server(world, "--host", "127.0.0.2", "--tls-cert", certificate, "--tls-key", key)
    ) as server:
        assert server.url.startswith("https://127.0.0.2:")
        world.create_table("db.key", str(key.parent), "line string", classification="csv")
        athena = client("athena", server.url, verify=str(certificate))
        assert "Mastic's own state" in outcome_of(athena, "SELECT * FROM db.key")


def test_sql_and_crawls_cannot_use_the_servers_state(world, lake, server):
    home = world.home
    (home / "secret.csv").write_text(f"{PASSWORD}\n")
    lake.put("linked/a.csv", "a\n")
    (lake.folder / "linked/b.csv").symlink_to(home / "secret.csv")
    (lake.folder / "home").symlink_to(home)
    places = [
        home,
        home / "secret.csv",
        home.parent,
        f"{home}/warehouse/..",
        lake.uri("linked"),
        lake.uri("home"),
    ]
    for number, place in enumerate(places):
        world.create_table(f"db.t{number}", str(place), "line string", classification="csv")
        assert "Mastic's own state" in outcome_of(server.athena, f"SELECT * FROM db.t{number}")
    for sql in (
        "INSERT INTO db.t0 VALUES ('x')",
        f"UNLOAD (SELECT 1 a) TO '{home}/logs/x' WITH (format = 'json')",
        f"CREATE TABLE db.c WITH (external_location = '{lake.uri('home/new')}') AS SELECT 1 a",
    ):
        assert "Mastic's own state" in outcome_of(server.athena, sql)
    inside = {"OutputLocation": str(home)}
    assert "Mastic's own state" in outcome_of(server.athena, "SELECT 1", ResultConfiguration=inside)
    server.glue.create_crawler(
        Name="c", Role="r", DatabaseName="db", Targets={"S3Targets": [{"Path": str(home)}]}
    )
    assert "Mastic's own state" in server.crawl("c")["ErrorMessage"]
    assert outcome_of(server.athena, "CREATE TABLE db.kept AS SELECT 1 a") == "SUCCEEDED"
