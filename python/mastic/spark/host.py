"""The calls that the engine makes to Spark. src/cluster/spark_host.h has their contracts."""

from __future__ import annotations

import base64
import contextlib
import json
import os
import pickle
import re
from collections.abc import Iterator
from functools import cached_property, reduce
from importlib import import_module
from typing import Any

from mastic import _native, errors, runtime
from mastic.spark import executor, plans

sql: Any = import_module("pyspark.sql")
arrow_types: Any = import_module("pyspark.sql.pandas.types")

type JobParts = tuple[list[bytes], list[object], Any, int, bool]
type Overrides = dict[tuple[int, int], list[bytes]]

# Files and profiles are not passed on, since executors may not have them.
_PASSED_ON = re.compile(
    "AWS_(ENDPOINT_URL.*|(DEFAULT_)?REGION|ACCESS_KEY_ID|SECRET_ACCESS_KEY|SESSION_TOKEN"
    "|EC2_METADATA_DISABLED)"
)
# By an earlier run, in a notebook. What the user has set in spark.executorEnv stays.
_passed_on: set[str] = set()


def partitioned(rows: Any, count: int, spread: bool) -> Any:
    if count == 0:
        return rows
    return rows.repartition(count) if spread else rows.coalesce(count)


def by_places(rows: Any) -> Any:
    """Names may be repeated, or hold dots. Rows without columns get one."""
    if not rows.columns:
        return rows.selectExpr("null AS none")
    return rows.toDF(*map(str, range(len(rows.columns))))


class _Lists:
    """Tells an accumulator how to gather results."""

    def zero(self, value: list[bytes]) -> list[bytes]:
        return []

    def addInPlace(self, gathered: list[bytes], more: list[bytes]) -> list[bytes]:
        gathered.extend(more)
        return gathered


class Host:
    def __init__(self) -> None:
        self._results: list[bytes] = []

    @cached_property
    def session(self) -> Any:
        session = sql.SparkSession.builder.getOrCreate()
        context = session.sparkContext
        kept = {k: v for k, v in context.environment.items() if k not in _passed_on}
        _passed_on.clear()
        _passed_on.update(k for k in os.environ if _PASSED_ON.fullmatch(k) and k not in kept)
        context.environment = kept | {name: os.environ[name] for name in _passed_on}
        for path in runtime.files_of(runtime.current_run(), "--extra-py-files"):
            context.addPyFile(path)
        return session

    @cached_property
    def _accumulator(self) -> Any:
        return self.session.sparkContext.accumulator(self._results, _Lists())

    def slots(self) -> int:
        return int(self.session.sparkContext.defaultParallelism)

    def run(self, parts: JobParts, overrides: Overrides) -> list[bytes]:
        job, rows = self._job(parts)
        with self.action(overrides):
            if rows is not None:
                results = rows.mapInArrow(job.run_on_rows, "result binary").collect()
                return [bytes(row.result) for row in results]
            numbers = self.session.sparkContext.parallelize(range(len(job.tasks)), len(job.tasks))
            return list(numbers.map(job.run_numbered).collect())

    def export(
        self,
        number: int,
        jobs: list[JobParts],
        no_rows: tuple[object, object],
        count: int,
        spread: bool,
    ) -> Any:
        schema = self.schema_of(no_rows)
        branches = []
        for branch, parts in enumerate(jobs):
            job, rows = self._job(parts)
            if rows is None:
                rows = self.session.range(len(job.tasks), numPartitions=len(job.tasks))
            export = executor.Export(job, (number, branch), self._accumulator)
            branches.append(rows.mapInArrow(export, schema))
        rows = reduce(lambda first, second: first.union(second), branches)
        return partitioned(rows.drop("none"), count, spread)

    def schema_of(self, no_rows: tuple[object, object]) -> Any:
        return arrow_types.from_arrow_schema(executor.record_batch(no_rows).schema, True)

    def take_results(self) -> list[bytes]:
        taken = self._results[:]
        del self._results[: len(taken)]
        return taken

    def join(self, left: Any, right: Any, kind: str, condition: str) -> Any:
        return left.alias("l").join(right.alias("r"), sql.functions.expr(condition), kind)

    def stream(self, rows: Any, overrides: Overrides) -> Iterator[Any]:
        import pyarrow

        def serialized(batches: Iterator[Any]) -> Iterator[Any]:
            for batch in batches:
                yield pyarrow.record_batch({"bytes": [batch.serialize().to_pybytes()]})

        rows = by_places(rows)
        schema = arrow_types.to_arrow_schema(rows.schema)
        with self.action(overrides):
            found = rows.mapInArrow(serialized, "bytes binary").toLocalIterator()
        with _our_errors():
            for row in found:
                yield pyarrow.ipc.read_record_batch(pyarrow.py_buffer(row.bytes), schema)

    def lineage_of(self, rows: Any) -> tuple[list[int], list[int]]:
        return plans.lineage(rows._jdf.queryExecution().analyzed())

    @contextlib.contextmanager
    def action(self, overrides: Overrides) -> Iterator[None]:
        """Spark's caches would not hold the rows that the overrides give, nor may they get them."""
        context = self.session.sparkContext
        if overrides:
            self.session.catalog.clearCache()
            packed = base64.b64encode(pickle.dumps(overrides)).decode()
            context.setLocalProperty(executor.OVERRIDES_PROPERTY, packed)
        try:
            with _our_errors():
                yield
        finally:
            if overrides:
                context.setLocalProperty(executor.OVERRIDES_PROPERTY, None)

    def _job(self, parts: JobParts) -> tuple[executor.Job, Any]:
        tasks, functions, rows, count, spread = parts
        job = executor.Job(_native.version, tasks, functions, rows is not None)
        return job, None if rows is None else partitioned(by_places(rows), count, spread)


@contextlib.contextmanager
def _our_errors() -> Iterator[None]:
    """Spark hands on an executor's error as part of a long text."""
    try:
        yield
    except Exception as error:
        text = str(error)
        if found := re.search(re.escape(executor.ERROR_MARK) + r'(\["\w+", ".*"\])', text):
            kind, message = json.loads(found[1])
            raise getattr(errors, kind)(message) from None
        if "No module named 'mastic'" in text or "Cannot run program" in text:
            raise errors.MasticError(
                f"An executor has no Mastic in {os.environ['PYSPARK_PYTHON']}. Install it there, "
                "or name a Python that has it with --conf spark.pyspark.python=PATH."
            ) from None
        raise
