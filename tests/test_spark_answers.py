"""Mastic gives the answers that real Spark gave, as tests/spark/cases.py describes."""

import time

import pytest

from tests.spark import cases


@pytest.fixture
def in_utc(monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    time.tzset()


@pytest.mark.parametrize("path", sorted(cases.FOLDER.iterdir()), ids=lambda path: path.name)
def test_answers(glue, in_utc, path):
    cases.add_tables(glue.spark_session)
    faults = []
    for case in cases.load(path):
        ours, message = cases.answer(glue.spark_session, case.text, path.suffix == ".sql")
        if not (case.refusal in message if case.refusal else ours == case.answer):
            faults.append(f"{case.text}\n  Spark  {case.answer}\n  Mastic {ours} {message}")
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)
