"""The functions that Spark runs on its executors. Importing this makes `awsglue` importable."""

from __future__ import annotations

import base64
import contextlib
import functools
import json
import os
import pickle
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from mastic import _native
from mastic.errors import MasticError
from mastic.runtime import COMPAT_FOLDER

ERROR_MARK = "Mastic's error: "
OVERRIDES_PROPERTY = "mastic.overrides"

pyspark: Any = import_module("pyspark")
if COMPAT_FOLDER not in sys.path:
    sys.path.append(COMPAT_FOLDER)


@dataclass
class ArrowArray:
    capsules: tuple[object, object]

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        return self.capsules


def record_batch(capsules: tuple[object, object]) -> Any:
    """Spark cannot pass rows without columns, so those get one."""
    import pyarrow

    rows = pyarrow.array(ArrowArray(capsules))
    if rows.type.num_fields == 0:
        return pyarrow.record_batch({"none": pyarrow.nulls(len(rows))})
    return pyarrow.RecordBatch.from_struct_array(rows)


@functools.cache
def _scratch_folder() -> str:
    """Spark removes its own folders when the application ends."""
    parent = os.environ.get("SPARK_LOCAL_DIRS", "").split(",")[0]
    return tempfile.mkdtemp(prefix="mastic-", dir=parent or None)


@dataclass
class Job:
    """See src/cluster/spark_host.h."""

    version: str
    tasks: list[bytes]
    functions: list[object]
    has_input: bool

    @contextlib.contextmanager
    def attempt(self, tasks: list[bytes], batches: Iterable[Any]) -> Iterator[_native.Attempt]:
        context = pyspark.TaskContext.get()
        index = context.partitionId() if self.has_input else int(next(iter(batches))["id"][0])
        try:
            if self.version != _native.version:
                raise MasticError(
                    f"The driver has Mastic {self.version}, but an executor has {_native.version}."
                )
            attempt = _native.Attempt(
                tasks[0 if self.has_input else index],
                index,
                context.taskAttemptId(),
                context.cpus(),
                _scratch_folder(),
                self.functions,
                batches if self.has_input else None,
            )
            with contextlib.closing(attempt):
                yield attempt
        except MasticError as error:
            described = json.dumps([type(error).__name__, str(error)])
            raise MasticError(ERROR_MARK + described) from None

    def run(self, batches: Iterable[Any]) -> bytes:
        with self.attempt(self.tasks, batches) as attempt:
            return attempt.run()

    def run_numbered(self, index: int) -> bytes:
        return self.run([{"id": [index]}])

    def run_on_rows(self, batches: Iterable[Any]) -> Iterator[Any]:
        import pyarrow

        yield pyarrow.record_batch({"result": [self.run(batches)]})


class Export:
    """Gives a job's rows to mapInArrow. Plans show its name, and so which frames they read."""

    def __init__(self, job: Job, key: tuple[int, int], results: Any) -> None:
        self.__name__ = f"mastic_export_{key[0]}_"
        self._job, self._key, self._results = job, key, results

    def __call__(self, batches: Iterator[Any]) -> Iterator[Any]:
        packed = pyspark.TaskContext.get().getLocalProperty(OVERRIDES_PROPERTY)
        overrides = pickle.loads(base64.b64decode(packed)) if packed else {}
        numbers = ({"id": [n]} for batch in batches for n in batch["id"].to_pylist())
        for given in [batches] if self._job.has_input else ([number] for number in numbers):
            with self._job.attempt(overrides.get(self._key, self._job.tasks), given) as attempt:
                while capsules := attempt.next():
                    yield record_batch(capsules)
                self._results.add([attempt.finish()])
