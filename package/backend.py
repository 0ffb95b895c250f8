"""Lets pip install from a checkout or a git URL: `make wheel` brings the compiler and libraries."""

import os
import shutil
import subprocess
from pathlib import Path


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None
) -> str:
    # pip's isolation would hide the packages of the Python that the build installs.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run(["make", "wheel", "BATCH=40"], env=environment, check=True)
    [wheel] = Path("build/wheel").glob("*.whl")
    shutil.copy(wheel, wheel_directory)
    return wheel.name
