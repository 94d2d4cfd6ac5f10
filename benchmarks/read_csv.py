"""Time `read_predictions` against `pandas.read_csv` on two of a file's five columns.

Run: python benchmarks/read_csv.py [ROWS]
"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import evalwidgets as ew

COLUMNS = ["outcome", "score"]
BLOCK_ROWS = 500_000
REPEATS = 5


def write_predictions(path: Path, rows: int) -> None:
    """Write a file of scores at full precision. One block is repeated, since writing is slower than reading."""
    random, size = np.random.default_rng(0), min(rows, BLOCK_ROWS)
    frame = pd.DataFrame(
        {
            "id": np.arange(size),
            "outcome": random.choice(["ill", "well"], size),
            "score": random.random(size),
            "other": random.random(size),
            "age": random.integers(18, 90, size),
        }
    )
    block = frame.to_csv(index=False, header=False).encode()
    with path.open("wb") as file:
        file.writelines([",".join(frame).encode() + b"\n", *[block] * (rows // size)])


def seconds(read: Callable[[], pd.DataFrame]) -> tuple[float, float]:
    """The wall time and CPU time of one read."""
    wall, cpu = time.perf_counter(), time.process_time()
    read()
    return time.perf_counter() - wall, time.process_time() - cpu


def main(rows: int) -> None:
    """Print the best of several alternating runs."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "predictions.csv")
        write_predictions(path, rows)
        readers = partial(pd.read_csv, path, usecols=COLUMNS), partial(ew.read_predictions, path, COLUMNS)
        theirs, ours = np.min([[seconds(read) for read in readers] for _ in range(REPEATS)], axis=0)
        frame = readers[1]()
        pd.testing.assert_frame_equal(frame.reset_index(drop=True), readers[0](), rtol=1e-12)
        print(f"{len(frame):,} rows, {path.stat().st_size / 1e6:.0f} MB, pandas {pd.__version__}")
    for clock, peer, own in zip(("wall", "CPU"), theirs, ours, strict=True):
        print(f"{clock}: pandas.read_csv {peer:.2f} s, read_predictions {own:.2f} s, ratio {own / peer:.2f}")


if __name__ == "__main__":
    main(int(float(sys.argv[1])) if len(sys.argv) > 1 else 10**7)
