"""Tests a job as it is. Run it with `pytest examples`."""

import runpy
import shutil
import sys
from pathlib import Path
from typing import Any

import pytest

pytest_plugins = ["mastic.testing"]
HERE = Path(__file__).parent


def test_orders_are_partitioned_by_day(
    glue_context: Any, s3_root: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    (s3_root / "shop/incoming").mkdir(parents=True)
    shutil.copy(HERE / "orders.json", s3_root / "shop/incoming")
    spark = glue_context.spark_session
    spark.sql("CREATE DATABASE shop")

    monkeypatch.setattr(sys, "argv", ["partition_orders.py", "--JOB_NAME", "orders"])
    runpy.run_path(str(HERE / "partition_orders.py"))

    assert spark.sql("SHOW PARTITIONS shop.orders").count() == 3
    assert sorted(row.order_id for row in spark.table("shop.orders").collect()) == [1, 2, 3]
