"""Evaluate a Parquet file of 10⁸ rows through lazy frames, and report each job's time and peak memory.

Run `python benchmarks/large_parquet.py [ROWS]`. It needs about 1.3 GB in the temporary folder, which it frees again.
"""

import math
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

CHUNK = 1_000_000
BYTES_A_ROW = 13
LIMIT_MB = 2000
JOBS = {
    "rounded, exact": ("rounded", None),
    "distinct, binned": ("score", 100_000),
    "distinct, refused": ("score", None),
}


def write(path: Path, rows: int) -> float:
    """Write the file a chunk at a time, and give the AUC of its rounded scores, counted without the package."""
    import pyarrow as pa
    from pyarrow import parquet

    random, counts = np.random.default_rng(0), np.zeros(2 * 10_001)
    schema = pa.schema({"truth": pa.bool_(), "score": pa.float64(), "rounded": pa.float64()})
    with parquet.ParquetWriter(path, schema, use_dictionary=["rounded"]) as writer:
        for start in range(0, rows, CHUNK):
            truth = random.random(min(CHUNK, rows - start)) < 0.1
            score = 1 / (1 + np.exp(2 - 1.5 * truth - random.normal(size=len(truth))))
            steps = np.rint(score * 10_000).astype(int)
            counts += np.bincount(2 * steps + truth, minlength=len(counts))
            writer.write_table(pa.table([truth, score, steps / 10_000], schema=schema))
    negatives, positives = counts[::2], counts[1::2]
    return positives @ (negatives.cumsum() - negatives / 2) / (positives.sum() * negatives.sum())


def run(path: str, engine: str, job: str) -> None:
    """One job, in a process of its own so that the peak is its own."""
    import evalwidgets as ew

    if engine == "polars":
        import polars as pl

        data = pl.scan_parquet(path)
    else:
        import duckdb

        data = duckdb.read_parquet(path)
    (column, bins), start = JOBS[job], time.perf_counter()
    try:
        result = ew.evaluate("truth", column, data=data, bins=bins)
        outcome = f"{result.n_rows:,} rows, AUC {result.auc:.10f} ± {result.auc_error_bound:.1e}"
    except ew.InputError as refusal:
        outcome = str(refusal)[:70] + "…"
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    print(f"{engine:7}{job:18}{time.perf_counter() - start:6.1f} s{peak:6.0f} MB  {outcome}")
    sys.exit(peak > LIMIT_MB)


def main(rows: int) -> None:
    """Write the file, run every job on each engine, and fail if one needs too much memory."""
    with tempfile.TemporaryDirectory() as folder:
        if shutil.disk_usage(folder).free < 2 * BYTES_A_ROW * rows:
            sys.exit(f"There is too little room in {folder}.")
        path = Path(folder, "scores.parquet")
        auc = write(path, rows)
        print(f"{path.stat().st_size / 1e6:.0f} MB. The rounded scores' AUC is {auc:.10f}.")
        print(f"The AUC of the population is {(1 + math.erf(0.75)) / 2:.10f}.", flush=True)
        commands = [[sys.executable, __file__, path, engine, job] for engine in ("polars", "duckdb") for job in JOBS]
        codes = [subprocess.run(command, check=False).returncode for command in commands]
    sys.exit(any(codes))


if __name__ == "__main__":
    if len(sys.argv) == 4:
        run(*sys.argv[1:])
    else:
        main(int(float(sys.argv[1])) if len(sys.argv) > 1 else 10**8)
