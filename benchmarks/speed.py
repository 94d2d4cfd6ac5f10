"""Time evalwidgets beside its peers, from raw arrays, and check that the answers agree: `python benchmarks/speed.py`.

It needs the `bench` extra. Each time is the least of several runs, taken in turn with the peer's.
"""

import platform
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import numpy as np
import rapidstats
from MLstatkit import Delong_test
from sklearn import metrics

import evalwidgets as ew

MILLION = 10**6
Job = Callable[[], object]


def rows(size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Labels with 10% positives, and two models' distinct float64 scores."""
    random = np.random.default_rng(0)
    truth = (random.random(size) < 0.1).astype(np.int64)
    first, second = (1 / (1 + np.exp(2 - gap * truth - random.standard_normal(size))) for gap in (1.5, 1.49))
    return truth, first, second


def least_times(*jobs: Job, runs: int = 5) -> list[float]:
    """Each job's quickest run, in seconds."""

    def timed(job: Job) -> float:
        start = time.perf_counter()
        job()
        return time.perf_counter() - start

    return np.min([[timed(job) for job in jobs] for _ in range(runs)], axis=0).tolist()


def our_everything(truth: np.ndarray, scores: np.ndarray) -> list[float]:
    """AUC, average precision, both curves and every metric at one threshold."""
    evaluation = ew.evaluate(truth, scores)
    curves, table = evaluation.curve("fpr", "recall", "precision"), evaluation.at(0.5).metrics()["value"]
    return [evaluation.auc, evaluation.average_precision, len(curves), len(curves), table["precision"], table["mcc"]]


def seven_calls(truth: np.ndarray, scores: np.ndarray) -> list[float]:
    """The same from scikit-learn."""
    flagged = scores >= 0.5
    roc = metrics.roc_curve(truth, scores, drop_intermediate=False)
    steps = metrics.precision_recall_curve(truth, scores)
    metrics.confusion_matrix(truth, flagged)
    precision = metrics.precision_recall_fscore_support(truth, flagged, average="binary")[0]
    areas = [metrics.roc_auc_score(truth, scores), metrics.average_precision_score(truth, scores)]
    return [*areas, len(roc[0]), len(steps[0]), precision, metrics.matthews_corrcoef(truth, flagged)]


def race(job: str, peer: str, ours: Job, theirs: Job, *, tolerance: float = 1e-9, runs: int = 5) -> None:
    """Print one line of the table, once the two answers are known to agree."""
    np.testing.assert_allclose(ours(), theirs(), rtol=tolerance)
    mine, other = least_times(ours, theirs, runs=runs)
    print(f"| {job} | {peer} | {1000 * mine:,.0f} ms | {1000 * other:,.0f} ms | {other / mine:.1f}× |", flush=True)


def peak_megabytes(job: Job) -> float:
    """The most that a job holds at once, beyond its input."""
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def races() -> None:
    """The table of jobs and peers."""
    truth, a, b = rows(MILLION)
    few, scores, _ = rows(MILLION // 10)

    def our_bootstrap() -> list[float]:
        interval = ew.evaluate(few, scores).auc_interval(method="bootstrap", n_resamples=1000)
        return [interval.low, interval.high]

    def auc() -> float:
        return ew.evaluate(truth, a).auc

    print("| Job | Peer | evalwidgets | The peer | Faster by |\n|---|---|---:|---:|---:|")
    race("AUC, 10⁶ rows", "scikit-learn", auc, lambda: metrics.roc_auc_score(truth, a))
    race("AUC, 10⁶ rows", "rapidstats", auc, lambda: rapidstats.metrics.roc_auc(truth, a))
    race(
        "Both areas, both curves and all metrics, 10⁶ rows",
        "seven scikit-learn calls",
        lambda: our_everything(truth, a),
        lambda: seven_calls(truth, a),
        runs=3,
    )
    race(
        "Paired DeLong test, 10⁶ rows",
        "MLstatkit",
        lambda: ew.compare(truth, {"a": a, "b": b}).auc_test().p_value,
        lambda: Delong_test(truth, a, b)[1],
        tolerance=1e-6,
        runs=2,
    )
    race(
        "1,000 bootstrap AUCs, 10⁵ rows",
        "rapidstats",
        our_bootstrap,
        lambda: rapidstats.Bootstrap(1000, seed=0).roc_auc(few, scores)[::2],
        tolerance=2e-3,
        runs=2,
    )


def growth() -> None:
    """Time and memory from a million rows to ten million."""
    small, large = rows(MILLION)[:2], rows(10 * MILLION)[:2]
    (short,), (long,) = (least_times(lambda data=data: our_everything(*data), runs=3) for data in (small, large))
    print(f"\nFrom 10⁶ to 10⁷ rows, the time for both areas, both curves and all metrics grows {long / short:.1f}×.")
    for size, data in (("10⁶", small), ("10⁷", large)):
        ours, theirs = (peak_megabytes(lambda job=job, data=data: job(*data)) for job in (our_everything, seven_calls))
        print(f"Peak memory at {size} rows: {ours:,.0f} MB, against scikit-learn's {theirs:,.0f} MB.")


def machine() -> None:
    """What limits everything else, and the cost of importing."""
    info = Path("/proc/cpuinfo")
    named = (
        [line.partition(":")[2].strip() for line in info.read_text().splitlines() if "model name" in line]
        if info.exists()
        else []
    )
    scores = rows(MILLION)[1]
    print(
        f"\n{named[0] if named else platform.processor()}; Python {platform.python_version()}; NumPy {np.__version__}."
    )
    print(f"A bare np.sort of 10⁶ scores takes {1000 * least_times(lambda: np.sort(scores))[0]:.0f} ms.")
    scripts = ("import pandas", "import evalwidgets", "from evalwidgets import evaluate")
    pandas, *ours = least_times(
        *(lambda code=code: subprocess.check_call([sys.executable, "-c", code]) for code in scripts)
    )
    for code, seconds in zip(scripts[1:], ours, strict=True):
        print(f"`{code}` takes {seconds / pandas:.2f}× as long as `import pandas`.")


if __name__ == "__main__":
    races()
    growth()
    machine()
