"""Runs of a job inside this process, which share one Spark application and so start at once."""

import importlib
import os
import textwrap
from unittest import mock

import pytest

import mastic
from tests.support.world import PREAMBLE

_START = PREAMBLE.replace("SparkContext()", "SparkContext.getOrCreate()").replace(
    'getResolvedOptions(sys.argv, ["JOB_NAME"])', '{"JOB_NAME": "job"}'
)


@pytest.fixture
def run(world):
    """Runs a script's body, and returns its variables. With `fails`, it must raise that text."""

    def run_body(body, *arguments, fails=None):
        os.environ.update(world.environment)
        mastic.activate(*world.engine, *arguments)
        variables = {"__name__": "__main__", "F": importlib.import_module("pyspark.sql.functions")}
        source = _START + "from awsglue import DynamicFrame\nspark = glue.spark_session\n"
        source += textwrap.dedent(body)
        if fails is None:
            exec(source, variables)
        else:
            with pytest.raises(Exception, match=fails):
                exec(source, variables)
        current, mastic.runtime._run = mastic.runtime.current_run(), None
        current.finish(fails)
        variables["report"] = world.mastic("runs", current.id).stdout
        return variables

    with mock.patch.dict(os.environ):
        yield run_body
