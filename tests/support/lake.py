"""One bucket of files, in a local folder or on the S3 server. Keys are relative to the bucket."""

import contextlib
import functools
import gzip
import io
import json
import uuid

import boto3
import pyarrow as pa
import pyarrow.parquet as pq

from tests.support.servers import PASSWORD


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def parquet_bytes(rows, **options):
    out = io.BytesIO()
    pq.write_table(
        rows if isinstance(rows, pa.Table) else pa.Table.from_pylist(rows), out, **options
    )
    return out.getvalue()


class _Lake:
    def uri(self, key=""):
        return f"s3://{self.bucket}/{key}"

    def put(self, key, content):
        self._put(key, content.encode() if isinstance(content, str) else content)

    def put_rows(self, key, rows):
        """Writes in the format that the key's extension names."""
        if key.endswith(".parquet"):
            return self.put(key, parquet_bytes(rows))
        if ".csv" in key:
            lines = [rows[0].keys(), *(row.values() for row in rows)]
            text = "".join(",".join(map(str, line)) + "\n" for line in lines)
        else:
            text = json_lines(rows)
        self.put(key, gzip.compress(text.encode()) if key.endswith(".gz") else text)

    def visible(self, prefix):
        return [key for key in self.keys(prefix) if "/." not in key]

    def rows(self, prefix):
        """The rows of the JSON and Parquet files that readers see, without partition columns."""
        rows = []
        for key in self.visible(prefix):
            content = self.get(key)
            if key.endswith(".parquet"):
                rows += pq.ParquetFile(io.BytesIO(content)).read().to_pylist()
            else:
                rows += [json.loads(line) for line in content.splitlines()]
        return rows

    def ids(self, prefix):
        return sorted(row["id"] for row in self.rows(prefix))

    def folders(self, prefix):
        return sorted({key.rpartition("/")[0][len(prefix) :] for key in self.visible(prefix)})


class LocalLake(_Lake):
    def __init__(self, root, bucket="lake"):
        self.bucket = bucket
        self.folder = root / bucket
        self.environment = {"MASTIC_S3_ROOT": str(root)}

    def _put(self, key, content):
        (self.folder / key).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / key).write_bytes(content)

    def get(self, key):
        return (self.folder / key).read_bytes()

    def delete(self, key):
        (self.folder / key).unlink()

    def keys(self, prefix):
        paths = (self.folder / prefix).rglob("*")
        return sorted(str(path.relative_to(self.folder)) for path in paths if path.is_file())

    def leftovers(self):
        return list(self.folder.rglob(".mastic-*"))


@functools.cache
def _client(server):
    return boto3.client(
        "s3",
        endpoint_url=server.environment()["AWS_ENDPOINT_URL"],
        aws_access_key_id=server.ACCESS_KEY,
        aws_secret_access_key=PASSWORD,
        region_name="us-east-1",
    )


class S3Lake(_Lake):
    def __init__(self, server, bucket=None, port=None):
        self.bucket = bucket or f"lake-{uuid.uuid4().hex[:12]}"
        self.environment = server.environment(port)
        self._client = _client(server)
        self._client.create_bucket(Bucket=self.bucket)

    def _put(self, key, content):
        self._client.put_object(Bucket=self.bucket, Key=key, Body=content)

    def get(self, key):
        return self._client.get_object(Bucket=self.bucket, Key=key)["Body"].read()

    def delete(self, key):
        self._client.delete_object(Bucket=self.bucket, Key=key)

    def keys(self, prefix):
        pages = self._client.get_paginator("list_objects_v2")
        listing = pages.paginate(Bucket=self.bucket, Prefix=prefix)
        return [entry["Key"] for page in listing for entry in page.get("Contents", [])]

    def leftovers(self):
        """The parts of unfinished uploads. A lost reply can leave one that has none."""
        parts = []
        for upload in self._client.list_multipart_uploads(Bucket=self.bucket).get("Uploads", []):
            names = {"Bucket": self.bucket, "Key": upload["Key"], "UploadId": upload["UploadId"]}
            # This server also lists the uploads of other buckets.
            with contextlib.suppress(self._client.exceptions.NoSuchUpload):
                parts += self._client.list_parts(**names).get("Parts", [])
        return parts
