"""Intervals for one model's scores."""

from collections.abc import Iterable
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from populations import CLASSES, GROUPS, ROWS, SHAPES, Classes, Classifier, Design, Rows, listed, scores_with
from scipy.special import expit
from study import RESAMPLES, Outcomes, Study, Trial, covers, holds, markdown, worst_cells

import evalwidgets as ew

AUCS = 0.7, 0.85, 0.95
NORMAL = "spread 1", "spread 2"
CURVE_SHAPES = "spread 1", "spread 2", "spread 0.5", "five values"


def _evaluate(generator: np.random.Generator, design: Design, shape: str, auc: float) -> ew.Evaluation:
    truth, noise, groups = design.draw(generator)
    return ew.evaluate(truth, scores_with(shape, auc).of(truth, noise[0]), groups=groups)


def _auc(design: Design, shape: str, auc: float, generator: np.random.Generator) -> Outcomes:
    ev, truth = _evaluate(generator, design, shape, auc), scores_with(shape, auc).auc
    return {"default": covers(ev.auc_interval(), truth), "DeLong": covers(ev.auc_interval(method="delong"), truth)}


def _auc_cells(shapes: Iterable[str]) -> dict[str, Trial]:
    return {
        f"{shape}, {design}, AUC {auc}": partial(_auc, design, shape, auc)
        for shape, design, auc in product(shapes, CLASSES, AUCS)
    }


def _by_setting(results: pd.DataFrame) -> pd.DataFrame:
    parts = results["cell"].str.split(", ", expand=True).set_axis(["shape", "size", "auc"], axis=1)
    return results.join(parts)


def _grid_table(results: pd.DataFrame) -> str:
    lines = []
    for size, cells in _by_setting(results).groupby("size", sort=False):
        pairs = cells["rate"].to_numpy().reshape(-1, 2)
        lines.append([str(size), *(f"{100 * default:.1f} ({100 * delong:.1f})" for default, delong in pairs)])
    header = ["", *(f"AUC {auc}, {shape}" for shape, auc in product(NORMAL, AUCS))]
    return f"{markdown(header, lines)}\n\n{worst_cells(results)}"


def _shape_table(results: pd.DataFrame) -> str:
    lines = []
    for shape, cells in _by_setting(results).groupby("shape", sort=False):
        default, delong = (cells[cells["quantity"] == method] for method in ("default", "DeLong"))
        worst = default.nsmallest(1, "rate").iloc[0]
        rates = f"{100 * default['rate'].mean():.1f}", f"{100 * worst['rate']:.1f} ± {100 * worst['error']:.1f}"
        lines.append((str(shape), *rates, f"{worst['size']}, {worst['auc']}", f"{100 * delong['rate'].min():.1f}"))
    return markdown(("", "Mean %", "Worst %", "Worst cell", "DeLong's worst %"), lines)


def _width(shape: str, auc: float, generator: np.random.Generator) -> Outcomes:
    ev = _evaluate(generator, Classes(5000, 5000), shape, auc)
    default, delong = ev.auc_interval(), ev.auc_interval(method="delong")
    return {"width": (default.high - default.low) / (delong.high - delong.low)}


def _width_table(results: pd.DataFrame) -> str:
    widest = results.nlargest(1, "rate").iloc[0]
    return f"The ratio is {results['rate'].mean():.3f} on average, and at most {widest['rate']:.3f} ({widest['cell']})."


def _curve(design: Design, shape: str, auc: float) -> Trial:
    scores, rates = scores_with(shape, auc), [0.01, 0.05, 0.2, 0.5]
    heights, sensitivity = [scores.tpr(rate) for rate in rates], scores.tpr(0.1)
    average_precision = scores.average_precision(design.prevalence)

    def trial(generator: np.random.Generator) -> Outcomes:
        ev = _evaluate(generator, design, shape, auc)
        band = zip(ev.roc_band(rates).to_numpy(), heights, strict=True)
        return {
            "average precision": covers(ev.average_precision_interval(), average_precision),
            "sensitivity at specificity 0.9": covers(ev.sensitivity_at(0.9), sensitivity),
            **{f"ROC band at FPR {fpr:g}": holds(low, high, height) for (fpr, _, low, high), height in band},
        }

    return trial


def _partial_auc(design: Design, shape: str, auc: float) -> Trial:
    truth = scores_with(shape, auc).partial_auc(0.1)

    def trial(generator: np.random.Generator) -> Outcomes:
        ev = _evaluate(generator, design, shape, auc)
        return {"partial AUC to FPR 0.1": covers(ev.partial_auc_interval(0.1, n_resamples=RESAMPLES), truth)}

    return trial


def _calibration(design: Rows, strategy: str, generator: np.random.Generator) -> Outcomes:
    # Two normal classes that lie 1.5 apart have these log odds, so the scores are the true probabilities.
    truth, noise, _ = design.draw(generator)
    log_odds = np.log(design.prevalence / (1 - design.prevalence)) + 1.5 * (noise[0] + 1.5 * truth - 0.75)
    bins = ew.evaluate(truth, expit(log_odds)).calibration(strategy=strategy)
    held = (bins["low"] <= bins["predicted"]) & (bins["predicted"] <= bins["high"])
    return {"any one bin": held.mean(), "lowest bin": float(held.iloc[0]), "highest bin": float(held.iloc[-1])}


def _grouped(design: Design) -> Trial:
    scores = scores_with("spread 1", 0.85)
    average_precision, partial_auc = scores.average_precision(design.prevalence), scores.partial_auc(0.1)
    sensitivity = scores.tpr(0.1)
    threshold, metrics = 1.2815515655, Classifier(sensitivity, 0.9).metrics(design.prevalence)  # Φ(threshold) = 0.9.

    def trial(generator: np.random.Generator) -> Outcomes:
        ev = _evaluate(generator, design, "spread 1", 0.85)
        return {
            "AUC": covers(ev.auc_interval(n_resamples=RESAMPLES), scores.auc),
            "average precision": covers(ev.average_precision_interval(n_resamples=RESAMPLES), average_precision),
            "partial AUC to FPR 0.1": covers(ev.partial_auc_interval(0.1, n_resamples=RESAMPLES), partial_auc),
            "sensitivity at specificity 0.9": covers(ev.sensitivity_at(0.9, n_resamples=RESAMPLES), sensitivity),
            **{
                key: covers(ev.interval(key, threshold=threshold, n_resamples=RESAMPLES), metrics[key])
                for key in ("recall", "specificity", "precision", "mcc")
            },
        }

    return trial


STUDIES = {
    "auc": Study(
        "AUC, normal scores",
        "Coverage in % of the default interval, with DeLong's in brackets. The aim is at least 93% in every cell.",
        2000,
        partial(_auc_cells, NORMAL),
        _grid_table,
    ),
    "shapes": Study(
        "AUC, other scores",
        "The same sizes and AUCs. In the mixture, some positives score like negatives. In all or nothing, each "
        "positive scores above every negative or below them all.",
        600,
        partial(_auc_cells, [shape for shape in SHAPES if shape not in NORMAL]),
        _shape_table,
    ),
    "width": Study(
        "AUC, width on many rows",
        "The default interval's width over DeLong's at 5,000/5,000, for every shape and AUC above.",
        20,
        lambda: {f"{shape}, AUC {auc}": partial(_width, shape, auc) for shape, auc in product(SHAPES, AUCS)},
        _width_table,
    ),
    "curves": Study(
        "Average precision and points on the ROC curve",
        f"{listed(ROWS)}; {listed(CURVE_SHAPES)}; AUC 0.7 and 0.95.",
        600,
        lambda: {
            f"{design}, {shape}, AUC {auc}": _curve(design, shape, auc)
            for design, shape, auc in product(ROWS, CURVE_SHAPES, (0.7, 0.95))
        },
    ),
    "partial": Study(
        "Partial AUC",
        f"25/25, 20/200 and 100/100; spread 0.5 at AUC 0.85, and spread 2 at AUC 0.95; {RESAMPLES} resamples.",
        400,
        lambda: {
            f"{design}, {shape}, AUC {auc}": _partial_auc(design, shape, auc)
            for design, (shape, auc) in product(CLASSES[2:], (("spread 0.5", 0.85), ("spread 2", 0.95)))
        },
    ),
    "calibration": Study(
        "Calibration bins",
        f"Scores that are the true probabilities, in 10 quantile or uniform bins; {listed(ROWS)}.",
        600,
        lambda: {
            f"{design}, {strategy}": partial(_calibration, design, strategy)
            for design, strategy in product(ROWS, ("quantile", "uniform"))
        },
    ),
    "groups": Study(
        "One model, with groups",
        f"{listed(GROUPS)}; AUC 0.85, with the threshold at specificity 0.9; {RESAMPLES} resamples.",
        300,
        lambda: {str(design): _grouped(design) for design in GROUPS},
    ),
}
