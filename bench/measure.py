"""Times whole processes side by side."""

from __future__ import annotations

import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).parents[1]
BIN = ROOT / ".conda" / "bin"
GNU_TIME = Path(sys.prefix) / "bin" / "time"
JOBS = Path(__file__).parent / "jobs"

TIMED_OUT = 124

type Command = Sequence[str | Path]


@dataclass
class Timing:
    samples: list[float] = field(default_factory=list)
    peak_megabytes: float = 0

    @property
    def seconds(self) -> float:
        return statistics.median(self.samples)


def run(command: Command, timing: Timing | None = None, most_seconds: float = 0) -> None:
    """Runs a command, and adds its time and memory to `timing`. A time-out counts as infinite."""
    with tempfile.TemporaryFile("w+") as log, tempfile.NamedTemporaryFile("r") as memory:
        limit = ["timeout", str(most_seconds)] if most_seconds else []
        # A child's peak would include this process's own, so a small program in between takes it.
        measured = [GNU_TIME, "-f", "%M", "-o", memory.name, *limit, *command]
        started = time.perf_counter()
        code = subprocess.run(measured, stdout=log, stderr=log, check=False).returncode
        seconds = time.perf_counter() - started
        if code == TIMED_OUT and timing is not None:
            return timing.samples.append(math.inf)
        if code != 0:
            log.seek(0)
            raise RuntimeError(f"{command[:3]} failed:\n{log.read()[-3000:]}")
        if timing is not None:
            timing.samples.append(seconds)
            timing.peak_megabytes = max(timing.peak_megabytes, int(memory.read()) * 1024 / 1e6)


def race(
    commands: dict[str, Command],
    rounds: int,
    reset: Callable[[], None],
    check: Callable[[str], None],
) -> dict[str, Timing]:
    """Runs the commands in turn, so that noise hits all alike, and checks each one's output once.

    Spark runs only once: it takes ten times as long as the others together. The other peers are
    given up after 15 seconds.
    """
    timings = {name: Timing() for name in commands}
    for number in range(rounds):
        for name, command in commands.items():
            if (name == "spark" and number > 0) or math.inf in timings[name].samples:
                continue
            reset()
            os.sync()
            run(command, timings[name], 15 if name in ("polars", "duckdb") else 0)
            if number == 0 and timings[name].seconds < math.inf:
                check(name)
    return timings


def print_row(*cells: object) -> None:
    texts = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def print_header(title: str, *cells: str) -> None:
    print(f"\n### {title}\n")
    print_row(*cells)
    print("|" + "---|" * len(cells), flush=True)
