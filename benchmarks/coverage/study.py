"""Runs a study's cells, and sums them up in a table."""

import math
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

import evalwidgets as ew

# The library's 2,000 would take over an hour. Fewer make a percentile interval a little shorter on average.
RESAMPLES = 200

Outcomes = dict[str, float]
Trial = Callable[[np.random.Generator], Outcomes]


def holds(low: float, high: float, truth: float) -> float:
    """1 if the interval holds the truth, 0 if it misses, and NaN if there is no interval."""
    return math.nan if math.isnan(low) else float(low - 1e-9 <= truth <= high + 1e-9)


def covers(estimate: ew.Estimate, truth: float) -> float:
    """`holds` for an estimate."""
    return holds(estimate.low, estimate.high, truth)


def rejects(p_value: float) -> float:
    """1 if the test is significant at 5%, 0 if not, and NaN if there is no test."""
    return math.nan if math.isnan(p_value) else float(p_value < 0.05)


def markdown(header: Iterable[str], lines: Iterable[Iterable[str]]) -> str:
    """A Markdown table."""
    header = list(header)
    return "\n".join(f"| {' | '.join(line)} |" for line in (header, ["---"] * len(header), *lines))


def worst_cells(results: pd.DataFrame, worst: str = "idxmin") -> str:
    """A line for each quantity: its mean over the cells, its worst cell, and the most trials that any cell refused."""
    lines = []
    for quantity, cells in results.groupby("quantity", sort=False):
        cell = cells.loc[cells["rate"].agg(worst)]
        rates = f"{100 * cells['rate'].mean():.1f}", f"{100 * cell['rate']:.1f} ± {100 * cell['error']:.1f}"
        lines.append((str(quantity), *rates, str(cell["cell"]), f"{100 * cells['refused'].max():.0f}"))
    return markdown(("", "Mean %", "Worst %", "Worst cell", "Refused %"), lines)


def most_alarms(results: pd.DataFrame) -> str:
    """`worst_cells` for tests, where high is bad."""
    return worst_cells(results, "idxmax")


@dataclass(frozen=True)
class Study:
    """One section of the page: trials repeated in each of several settings, the cells."""

    title: str
    design: str
    trials: int
    cells: Callable[[], Mapping[str, Trial]]
    table: Callable[[pd.DataFrame], str] = worst_cells

    def run(self, seed: int) -> pd.DataFrame:
        """A line for each quantity in each cell. A cell's random numbers depend on the seed and its name alone."""
        frames = []
        for cell, trial in self.cells().items():
            generator = np.random.default_rng([seed, zlib.crc32(f"{self.title} {cell}".encode())])
            outcomes = pd.DataFrame([trial(generator) for _ in range(self.trials)]).rename_axis(columns="quantity")
            summary = {
                "cell": cell,
                "rate": outcomes.mean(),
                "error": outcomes.sem(),
                "refused": outcomes.isna().mean(),
            }
            frames.append(pd.DataFrame(summary).reset_index())
        return pd.concat(frames, ignore_index=True)

    def section(self, results: pd.DataFrame, seed: int) -> str:
        """The study's part of the page."""
        size = f"{results['cell'].nunique()} cells of {self.trials:,} trials, seed {seed}."
        return f"{self.title}\n\n{self.design} {size}\n\n{self.table(results)}\n"
