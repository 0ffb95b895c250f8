"""What the peers' scripts share. They are given the schema, and must leave durable files."""

import json
import os
import sys
from typing import Any


def arguments() -> tuple[str, str, str, dict[str, Any]]:
    """The source file, target folder, output format and schema."""
    return sys.argv[1], sys.argv[2], sys.argv[3], json.loads(sys.argv[4])


def sync_tree(root: str) -> None:
    for folder, _, names in os.walk(root):
        for path in (*(os.path.join(folder, name) for name in names), folder):
            descriptor = os.open(path, os.O_RDONLY)
            os.fsync(descriptor)
            os.close(descriptor)
