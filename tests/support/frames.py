"""Looking at frames in this process."""

import contextlib
import importlib
import io
import json


def module(name):
    """A module of awsglue, which can be imported only once a run is active."""
    return importlib.import_module(f"awsglue.{name}")


def records(frame):
    """The rows as JSON has them: a choice is its value, and absent fields are left out."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        frame.show(10**6)
    return [json.loads(line) for line in printed.getvalue().splitlines()]


def types(frame):
    return {field.name: field.dataType.typeName() for field in frame.schema()}
