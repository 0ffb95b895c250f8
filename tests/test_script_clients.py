"""boto3 inside a script sees the same world as its frames."""

import importlib
from pathlib import Path

from tests.support.marks import on_both_stores
from tests.support.servers import PASSWORD, wait_until
from tests.support.world import numbered


@on_both_stores
def test_the_catalog_and_the_files_are_the_same(world, lake):
    lake.put_rows("in/a.json", numbered(1, 2, day="x"))
    script = """
        import boto3, time
        catalog, athena, s3 = (boto3.client(name) for name in ("glue", "athena", "s3"))
        bucket = LAKE.split("/")[2]
        def keys(prefix):
            return sorted(item["Key"] for item in s3.list_objects_v2(Bucket=bucket, Prefix=prefix).get("Contents", []))
        assert keys("out/") == []
        s3.put_object(Bucket=bucket, Key="in/b c+é.json", Body=b'{"id": 3, "day": "y"}')
        catalog.create_database(DatabaseInput={"Name": "db"})
        write(read(), table="t", partitionKeys=["day"])
        print(*(key.split("/")[1] for key in keys("out/")), keys("in/")[1])
        print(len(catalog.get_partitions(DatabaseName="db", TableName="t")["Partitions"]))
        try:
            catalog.get_table(DatabaseName="db", Name="none")
        except catalog.exceptions.EntityNotFoundException:
            print("missing")
        query = athena.start_query_execution(QueryString="SELECT sum(id) s FROM db.t", ResultConfiguration={"OutputLocation": LAKE + "results"})
        while athena.get_query_execution(QueryExecutionId=query["QueryExecutionId"])["QueryExecution"]["Status"]["State"] == "RUNNING":
            time.sleep(0.01)
        print(s3.get_object(Bucket=bucket, Key=keys("results/")[0])["Body"].read())
        s3.copy_object(Bucket=bucket, Key="done/a.json", CopySource={"Bucket": bucket, "Key": "in/a.json"})
        boto3.resource("s3").Bucket(bucket).objects.filter(Prefix="in/").delete()
    """
    assert world.run(script).stdout.splitlines() == [
        "day=x day=y in/b c+é.json",
        "2",
        "missing",
        """b'"s"\\n"6"\\n'""",
    ]
    assert (lake.keys("in/"), lake.ids("done/")) == ([], [1, 2])


def test_the_s3_server_starts_when_needed_for_any_client_and_wants_the_key(world, lake):
    lake.put("in/a.txt", "content")
    script = """
        import glob, urllib.request, urllib.error
        def children():
            return "".join(open(path).read() for path in glob.glob("/proc/self/task/*/children")).split()
        assert children() == []
        import pyarrow.fs, boto3, io
        files = pyarrow.fs.S3FileSystem(region="us-east-1")
        # Checked before any use, so that even a broken redirection would send nothing.
        assert "127.0.0.1" in files.__reduce__()[1][0]["endpoint_override"]
        assert files.open_input_stream("lake/in/a.txt").read() == b"content"
        boto3.client("s3").upload_fileobj(io.BytesIO(bytes(range(256)) * 40_000), "lake", "large")
        try:
            urllib.request.urlopen(os.environ["AWS_ENDPOINT_URL_S3"] + "/lake/in/a.txt")
        except urllib.error.HTTPError:
            print(*children())
    """
    rclone = int(world.run(script).stdout)
    assert lake.get("large") == bytes(range(256)) * 40_000
    wait_until(lambda: not is_running(rclone), "the end of rclone")


def is_running(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


def test_no_other_service_is_reached_under_an_s3_root(world):
    """Sockets are disabled, so even a broken guard would send nothing."""
    script = """
        import socket, boto3, mastic
        def refuse(*args, **kwargs):
            raise SystemExit("a connection was attempted")
        socket.getaddrinfo = socket.socket.connect = refuse
        for call in [boto3.client("sqs").list_queues, boto3.client("s3", endpoint_url="https://s3.amazonaws.com").list_buckets]:
            try:
                call()
            except mastic.MasticError as error:
                print(error)
        print(os.environ["AWS_SECRET_ACCESS_KEY"] == "real", os.environ.get("AWS_PROFILE"))
    """
    real = {"AWS_SECRET_ACCESS_KEY": "real", "AWS_PROFILE": "production", "AWS_ENDPOINT_URL": None}
    *refusals, credentials = world.run(script, env=real).stdout.splitlines()
    assert ["cannot reach AWS" in line for line in refusals] == [True, True]
    assert credentials == "False None"


def test_an_endpoint_that_the_user_gives_is_reached(world, server):
    script = """
        import boto3
        key = {"aws_access_key_id": "loopback", "aws_secret_access_key": os.environ["KEY"]}
        print(boto3.client("sts", **key).get_caller_identity()["UserId"])
    """
    assert (
        world.run(script, env={"AWS_ENDPOINT_URL_STS": server.url, "KEY": PASSWORD}).stdout
        == "mastic\n"
    )


def test_which_urls_are_amazons():
    is_aws_url = importlib.import_module("mastic._native").is_aws_url
    hosts = [
        "s3.amazonaws.com",
        "a@b@S3.AmazonAWS.com.cn.:443",
        "x.api.aws",
        "169.254.169.254",
        "[fd00:ec2::254]",
    ]
    others = ["127.0.0.1", "minio/s3.amazonaws.com", "s3.amazonaws.com@minio", "laws", "x.aws.test"]
    assert [host for host in hosts + others if is_aws_url(f"https://{host}/")] == hosts
