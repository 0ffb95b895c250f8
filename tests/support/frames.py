"""Looking at frames in this process."""

import contextlib
import importlib
import io
import json
import tempfile
from pathlib import Path

import mastic.runtime


def module(name):
    """A module of awsglue, which can be imported only once a run is active."""
    return importlib.import_module(f"awsglue.{name}")


def records(frame):
    """The rows as JSON has them: a choice is its value, and absent fields are left out."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        frame.show(10**6)
    rows = [json.loads(line) for line in printed.getvalue().splitlines()]
    if mastic.runtime.current_run().on_spark:
        # show() reads files on the driver, so what executors make of them is compared.
        with tempfile.TemporaryDirectory() as folder:
            frame.write("s3", {"path": folder}, "json")
            lines = [
                line for file in Path(folder).iterdir() for line in file.read_bytes().splitlines()
            ]
        assert sorted(map(str, map(json.loads, lines))) == sorted(map(str, rows))
    return rows


def types(frame):
    return {field.name: field.dataType.typeName() for field in frame.schema()}
