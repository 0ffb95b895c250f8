"""Runs a job's script several times in one Spark application, and prints how long each took."""

import json
import runpy
import sys
import time

script, *runs = json.loads(sys.argv[1])
rest = sys.argv[2:]
seconds = []
for arguments in runs:
    sys.argv = [script, *arguments, *rest]
    started = time.perf_counter()
    runpy.run_path(script)
    seconds.append(time.perf_counter() - started)
print(json.dumps(seconds))
