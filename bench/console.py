"""The console in Chromium: from a click or a key until the rows are on the page."""

from __future__ import annotations

import statistics
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from functools import partial

from bench.catalog import Wire, grid, start_mastic
from bench.measure import print_header, print_row
from bench.shapes import MIXED
from tests.support.browser import Console, chromium

# Runs in the page, so that the driver's own delays do not count.
STOPWATCH = """text => {
  let started;
  for (const type of ["click", "input"])
    addEventListener(type, () => (started = performance.now()), { capture: true });
  window.taken = new Promise((resolve) => {
    new MutationObserver(() => {
      if (started && document.querySelector("table")?.textContent.includes(text))
        requestAnimationFrame(() => resolve((performance.now() - started) / 1000));
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
  });
}"""


def seconds_until(console: Console, text: str, act: Callable[[], object]) -> float:
    console.page.evaluate(STOPWATCH, text)
    act()
    console.sees(text)
    return console.page.evaluate("window.taken")


def preview_steps(console: Console, path: str, number: int) -> dict[str, float]:
    console.new_job(f"job{number}")
    console.add_node("S3 files")
    source = seconds_until(console, "status", partial(console.fill, {"Path": path}))
    console.add_node("SQL query")
    console.page.wait_for_timeout(1000)
    sql = {"Spark SQL": "SELECT status, count(*) AS `or``ders` FROM source GROUP BY 1"}
    query = seconds_until(console, "or`ders", partial(console.fill, sql))
    console.press("Save")
    console.sees("Saved")
    return {"A source's preview": source, "A SQL node's preview": query}


def partition_steps(console: Console, last_day: str) -> dict[str, float]:
    console.open("catalog/db/t")
    console.page.reload()
    first = seconds_until(console, "s049", partial(console.follow, "Partitions"))
    following = seconds_until(console, "s099", partial(console.press, "Next"))
    found = seconds_until(
        console, last_day, partial(console.fill, {"Filter": f"day = '{last_day}'"})
    )
    return {"The first page": first, "The next page": following, "The last day, by a filter": found}


def console(options: Namespace) -> None:
    data = options.folder / "orders.json"
    MIXED.write_json(data, MIXED.query(int(5_200_000 * options.scale)))
    partitions = grid(int(1000 * options.scale), 100)
    with closing(start_mastic(options, "home")) as server, chromium() as browser:
        Wire(server.url).register({"day": "string", "shop": "string"}, partitions)
        with closing(Console(browser, server.console_link)) as opened:
            rounds = [
                preview_steps(opened, str(data), number)
                | partition_steps(opened, partitions[-1][0])
                for number in range(options.rounds)
            ]
    sizes = f"{data.stat().st_size / 1e6:,.0f} MB of JSON and {len(partitions):,} partitions"
    print_header(f"The console, on {sizes}", "Step", "Seconds")
    for step in rounds[0]:
        print_row(step, statistics.median(taken[step] for taken in rounds))
