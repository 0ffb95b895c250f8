"""Draws docs/performance.png from the tables of docs/performance.md: `python -m bench.chart`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from matplotlib.figure import Figure

from bench.measure import ROOT

PAGE = ROOT / "docs" / "performance.md"
RATIO = re.compile(r"(Faster peer|DuckDB|Polars) / Mastic")


def ratios(section: str) -> Iterator[tuple[str, float]]:
    """Each row's cells before the first figure, and its ratio to the fastest peer."""
    for table in re.findall(r"(?:^\|.*\n)+", section, re.M):
        titles, rule, *rows = (re.split(r" *\| *", line)[1:-1] for line in table.splitlines())
        for place in [n for n, title in enumerate(titles) if RATIO.fullmatch(title)]:
            for row in filter(lambda row, place=place: row[place], rows):
                names = (cell.split(", ")[0] for cell in row[: rule.index("--:")])
                yield ", ".join(names), float(row[place].removeprefix("over "))


def main() -> None:
    sections = re.split(r"^## ", PAGE.read_text(), flags=re.M)
    groups = {s.partition("\n")[0]: found for s in sections if (found := list(ratios(s)))}
    heights = [len(rows) + 1 for rows in groups.values()]
    figure = Figure(figsize=(8, 0.2 * sum(heights) + 1.5), layout="constrained")
    plots = figure.subplots(len(groups), sharex=True, height_ratios=heights)
    for plot, (title, rows) in zip(plots, groups.items(), strict=True):
        names, values = zip(*rows, strict=True)
        colours = ["#2a7f62" if value >= 1 else "#c2412d" for value in values]
        bars = plot.barh(names, [value - 1 for value in values], left=1, color=colours)
        plot.bar_label(bars, [f"{value:g}" for value in values], padding=3, fontsize=8)
        plot.axvline(1, color="black", linewidth=0.8)
        plot.set_title(title, loc="left", fontsize=10, fontweight="bold")
        plot.set(xscale="log", xlim=(0.4, 128), ylim=(len(rows) - 0.4, -0.6))
        plot.tick_params(which="both", labelsize=8, length=0)
        plot.spines[:].set_visible(False)
    ticks = [0.5, 1, 2, 4, 8, 16, 32, 64]
    plots[-1].set_xticks(ticks, [f"{tick:g}x" for tick in ticks])
    plots[-1].set_xlabel("Mastic's speed against the fastest peer", fontsize=9)
    figure.savefig(PAGE.with_suffix(".png"), dpi=110, metadata={"Software": None})


main()
