"""The functions that both engines call for each record."""

from typing import Any


def is_large(record: Any) -> Any:
    return record["units"] > 500 and record["status"] != "lost"


def add_total(record: Any) -> Any:
    record["total"] = record["units"] * record["price"]
    record["status"] = record["status"].upper()
    return record
