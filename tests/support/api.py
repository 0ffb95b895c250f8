"""`mastic serve` and moto on loopback, and boto3 clients whose every reply is checked."""

import functools
import http.client
import json
import re
import subprocess
from contextlib import closing
from urllib.parse import urlsplit

import boto3
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.config import Config
from botocore.credentials import Credentials
from botocore.validate import ParamValidator

from tests.support.servers import BIN, PASSWORD, S3Server, free_port, wait_until

# The S3 server's, so that one set of credentials serves a job that uses both.
KEY = {"MASTIC_ACCESS_KEY_ID": S3Server.ACCESS_KEY, "MASTIC_SECRET_ACCESS_KEY": PASSWORD}
CREDENTIALS = {"AWS_ACCESS_KEY_ID": S3Server.ACCESS_KEY, "AWS_SECRET_ACCESS_KEY": PASSWORD}
ENDED = ("SUCCEEDED", "FAILED", "STOPPED", "TIMEOUT", "ERROR")


@functools.cache
def _session():
    return boto3.Session(S3Server.ACCESS_KEY, PASSWORD, region_name="us-east-1")


def _validate(http_response, model, **_):
    if http_response.status_code != 200 or model.service_model.protocol != "json":
        return
    report = ParamValidator().validate(json.loads(http_response.content), model.output_shape)
    # Amazon's own replies hold empty lists where the model wants an item.
    faults = [line for line in report.generate_report().splitlines() if "value: 0," not in line]
    assert faults == []


def client(service, url, **options):
    config = Config(retries={"total_max_attempts": 1}, max_pool_connections=64)
    made = _session().client(service, endpoint_url=url, config=config, **options)
    made.meta.events.register("after-call", _validate)
    return made


def signed_headers(url, operation, body, secret=PASSWORD, **extra):
    headers = {"X-Amz-Target": f"AWSGlue.{operation}", "Content-Type": "application/x-amz-json-1.1"}
    request = AWSRequest("POST", url, headers | extra, body)
    SigV4Auth(Credentials(S3Server.ACCESS_KEY, secret), "glue", "us-east-1").add_auth(request)
    return dict(request.headers)


def connect(url):
    return http.client.HTTPConnection(urlsplit(url).netloc, timeout=600)


class Server:
    def __init__(self, world, *arguments, env=KEY):
        self._start = lambda: world.start("serve", "--port", 0, *arguments, env=env, stderr=None)
        self.start()

    def start(self):
        self.process = self._start()
        self.url = re.search(r"https?://\S+", self.process.stdout.readline())[0]
        link = next(line for line in self.process.stdout if "#key=" in line)
        self.console_link = link.strip()
        for name in ("glue", "athena"):
            vars(self).pop(name, None)

    @functools.cached_property
    def glue(self):
        return client("glue", self.url)

    @functools.cached_property
    def athena(self):
        return client("athena", self.url)

    def close(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def post(self, operation, request):
        """Calls Glue without boto3, which is slow to read long replies."""
        body = json.dumps(request).encode()
        with closing(connect(self.url)) as connection:
            connection.request("POST", "/", body, signed_headers(self.url, operation, body))
            return json.load(connection.getresponse())

    def run_of(self, job, run_id):
        return self.glue.get_job_run(JobName=job, RunId=run_id)["JobRun"]

    def wait(self, job, run_id, states=ENDED):
        wait_until(lambda: self.run_of(job, run_id)["JobRunState"] in states, f"{job} {states}")
        return self.run_of(job, run_id)

    def run(self, job, **options):
        return self.wait(job, self.glue.start_job_run(JobName=job, **options)["JobRunId"])

    def runs(self, job):
        return self.glue.get_job_runs(JobName=job)["JobRuns"][::-1]

    def crawl(self, name):
        self.glue.start_crawler(Name=name)
        crawler = lambda: self.glue.get_crawler(Name=name)["Crawler"]  # noqa: E731
        wait_until(lambda: crawler()["State"] == "READY", "the crawl")
        return crawler()["LastCrawl"]


class Moto:
    def __init__(self):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self._process = subprocess.Popen(
            [BIN / "moto_server", "-H", "127.0.0.1", "-p", str(port)], **quiet
        )
        wait_until(self.reset, "moto")

    def reset(self):
        try:
            connection = connect(self.url)
            connection.request("POST", "/moto-api/reset")
            return connection.getresponse().status == 200
        except ConnectionError:
            return False

    def close(self):
        self._process.kill()
        self._process.wait()
