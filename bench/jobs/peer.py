"""What the peers' scripts share. They are given the schema, and must leave durable files."""

import json
import os
import sys
from typing import Any


def arguments() -> tuple[str, str, str, dict[str, Any]]:
    """The source files, target folder, output format and schema."""
    is_folder = sys.argv[1].endswith("/") or os.path.isdir(sys.argv[1])
    source = os.path.join(sys.argv[1], "*.json") if is_folder else sys.argv[1]
    return source, sys.argv[2], sys.argv[3], json.loads(sys.argv[4])


def sync_tree(root: str) -> None:
    for folder, _, names in os.walk(root):
        for path in (*(os.path.join(folder, name) for name in names), folder):
            descriptor = os.open(path, os.O_RDONLY)
            os.fsync(descriptor)
            os.close(descriptor)
