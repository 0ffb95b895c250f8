"""A home folder and a lake, and the `mastic` command run on them as a user would."""

import json
import os
import re
import subprocess
import textwrap
import uuid
from pathlib import Path

import psycopg2

from tests.support.servers import BIN, PASSWORD

ROOT = Path(__file__).parents[2]
ENABLE = ("--job-bookmark-option", "job-bookmark-enable")
PAUSE = ("--job-bookmark-option", "job-bookmark-pause")

PREAMBLE = """\
import os, sys
from awsglue.context import GlueContext
from awsglue.job import Job
from awsglue.transforms import *
from awsglue.utils import getResolvedOptions
from pyspark.context import SparkContext
args = getResolvedOptions(sys.argv, ["JOB_NAME"])
glue = GlueContext(SparkContext())
job = Job(glue)
job.init(args["JOB_NAME"], args)
LAKE, URL = os.environ["LAKE"], os.environ.get("URL")

def read(path="in/", format="json", ctx="source", **options):
    options["paths"] = [LAKE + path]
    return glue.create_dynamic_frame.from_options("s3", options, format, transformation_ctx=ctx)

def write(frame, path="out/", format="json", table=None, ctx="", **options):
    options.update(path=LAKE + path, enableUpdateCatalog=table is not None)
    sink = glue.getSink("s3", format, ctx, **options)
    if table:
        sink.setCatalogInfo("db", table)
    sink.writeFrame(frame)

def load(frame, table="target", ctx="", **options):
    options = {"url": URL, "dbtable": table, **options}
    glue.write_dynamic_frame.from_options(frame, "postgresql", options, transformation_ctx=ctx)

def select(table="origin", ctx="source", **options):
    options = {"url": URL, "dbtable": table, **options}
    return glue.create_dynamic_frame.from_options("postgresql", options, transformation_ctx=ctx)

def crash_if_asked():
    if "--crash" in sys.argv:
        os.kill(os.getpid(), 9)
"""


def numbered(first, last, **constants):
    return [{"id": number, **constants} for number in range(first, last + 1)]


def shown(result):
    """The rows that a script printed with show()."""
    return [json.loads(line) for line in result.stdout.splitlines()]


def run_id(result):
    return re.search(r"jr_[0-9a-f]{64}", result.stderr)[0]


class World:
    def __init__(self, folder, lake, engine=()):
        self.engine = engine
        self.folder, self.lake, self.home = folder, lake, folder / "home"
        self.environment = {
            **os.environ,
            **lake.environment,
            "MASTIC_HOME": str(self.home),
            "LAKE": lake.uri(),
        }

    def start(self, *arguments, env=None, **options):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        environment = {k: v for k, v in (self.environment | (env or {})).items() if v is not None}
        if arguments[:1] == ("run",):
            arguments = (*arguments[:2], *self.engine, *arguments[2:])
        command = [BIN / "mastic", *map(str, arguments)]
        return subprocess.Popen(command, env=environment, **streams | options)

    def mastic(self, *arguments, fails=False, stdin="", **options):
        """`fails` is False, the text that the error must hold, or None to allow either outcome."""
        process = self.start(*arguments, stdin=subprocess.PIPE, **options)
        try:
            out, err = process.communicate(stdin, timeout=180)
        finally:
            process.kill()
        if fails is not None:
            assert (process.returncode != 0) == (fails is not False), err
            assert fails is False or fails in err, err
        assert PASSWORD not in err
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    def script(self, body):
        path = self.folder / "job.py"
        path.write_text(PREAMBLE + textwrap.dedent(body))
        return path

    def run(self, body, *arguments, **options):
        return self.mastic("run", self.script(body), *arguments, **options)

    def query(self, sql, *arguments):
        return shown(self.mastic("query", "--format", "json", sql, *arguments))

    def api(self, operation, fails=False, **request):
        result = self.mastic("api", "glue", operation, "-", stdin=json.dumps(request), fails=fails)
        return None if fails else json.loads(result.stdout)

    def create_table(self, name, location, columns="", keys="", serde=None, **parameters):
        """`name` is "database.table"; columns and keys are spelt "a int; b string"."""
        database, name = name.split(".")
        self.mastic("database", "create", database, "--if-missing")

        def parse(text):
            pairs = (column.split() for column in text.split(";") if column)
            return [{"Name": name, "Type": kind} for name, kind in pairs]

        descriptor = {"Location": location, "Columns": parse(columns), "SerdeInfo": serde or {}}
        table = {"Name": name, "StorageDescriptor": descriptor, "PartitionKeys": parse(keys)}
        self.api(
            "CreateTable", DatabaseName=database, TableInput=table | {"Parameters": parameters}
        )

    def columns(self, table, database="db"):
        document = self.api("GetTable", DatabaseName=database, Name=table)["Table"]
        return {c["Name"]: c["Type"] for c in document["StorageDescriptor"]["Columns"]}

    def partitions(self, table, database="db"):
        """Each partition's location, by its values joined with slashes."""
        found, request = {}, {"DatabaseName": database, "TableName": table}
        while request.get("NextToken") != "":
            reply = self.api("GetPartitions", **request)
            for partition in reply["Partitions"]:
                found["/".join(partition["Values"])] = partition["StorageDescriptor"]["Location"]
            request["NextToken"] = reply.get("NextToken", "")
        return found


class Database:
    """A database of its own on the PostgreSQL server."""

    def __init__(self, server):
        self.server, self.name = server, "postgres"
        name = f"test_{uuid.uuid4().hex[:12]}"
        self.sql(f"CREATE DATABASE {name} STRATEGY file_copy")
        self.name = name

    def connect(self):
        return psycopg2.connect(self.server.uri(self.name))

    def sql(self, text):
        connection = self.connect()
        try:
            connection.autocommit = True
            cursor = connection.cursor()
            cursor.execute(text)
            return cursor.fetchall() if cursor.description else None
        finally:
            connection.close()

    def ids(self, table="target"):
        return [row[0] for row in self.sql(f"SELECT id FROM {table} ORDER BY id")]

    def address(self, port=None):
        return f"jdbc:postgresql://127.0.0.1:{port or self.server.port}/{self.name}"

    def url(self, port=None):
        return f"{self.address(port)}?user=postgres&password={PASSWORD}"
