"""The preview of a visual job's nodes on a large source."""

from __future__ import annotations

import json
import subprocess
from argparse import Namespace

from bench.measure import BIN, Timing, print_header, print_row, run
from bench.shapes import MIXED

ORDERS = [{"From": "source", "Alias": "orders"}]
QUERY = "SELECT status, count(*) n FROM orders GROUP BY 1"


def previews(options: Namespace) -> None:
    data = options.folder / "orders.json"
    MIXED.write_json(data, int(5_200_000 * options.scale))
    megabytes = data.stat().st_size / 1e6
    nodes = {
        "source": {"S3JsonSource": {"Paths": [str(data)]}},
        "query": {"SparkSQL": {"Inputs": ["source"], "SqlQuery": QUERY, "SqlAliases": ORDERS}},
    }
    print_header(f"A preview of {megabytes:,.0f} MB of JSON", "Node", "Seconds")
    for node in nodes:
        request = json.dumps({"CodeGenConfigurationNodes": nodes, "NodeId": node})
        command = [
            BIN / "mastic",
            "--home",
            options.folder / "home",
            "api",
            "mastic",
            "GetPreview",
            request,
        ]
        if not json.loads(subprocess.check_output(command))["Frames"][0]["Rows"]:
            raise RuntimeError(f"The preview of {node} is empty")
        timing = Timing()
        for _ in range(options.rounds):
            run(command, timing)
        print_row(node, timing.seconds)
