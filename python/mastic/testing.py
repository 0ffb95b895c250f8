"""Fixtures for testing jobs. Name this module in `pytest_plugins`."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from typing import Any

import pytest

import mastic


@pytest.fixture
def s3_root(tmp_path: Path) -> Path:
    """The folder that stands for S3: s3://bucket/key is its file bucket/key."""
    folder = tmp_path / "s3"
    folder.mkdir()
    return folder


@pytest.fixture
def glue_context(tmp_path: Path, s3_root: Path) -> Any:
    """A GlueContext with a catalog and storage of its own."""
    mastic.activate("--home", str(tmp_path / "mastic"), "--s3-root", str(s3_root))
    return import_module("awsglue.context").GlueContext()
