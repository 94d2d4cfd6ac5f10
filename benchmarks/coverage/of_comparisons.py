"""Paired differences, and how often a test finds one where there is none."""

import math
from collections.abc import Iterable
from functools import partial
from itertools import product

import numpy as np
from populations import CLASSES, GROUPS, ROWS, Classes, Classifier, Design, Groups, Scores, listed, scores_with
from study import RESAMPLES, Outcomes, Study, Trial, covers, most_alarms, rejects

import evalwidgets as ew

METRICS = "accuracy", "recall", "precision", "f1", "mcc", "lr_positive"
UNEQUAL = (Classifier(0.8, 0.8), Classifier(0.7, 0.75)), (Classifier(0.9, 0.85), Classifier(0.6, 0.97))
EQUAL = Classifier(0.75, 0.75), Classifier(0.9, 0.95)
MISS = 5  # What a false negative costs on average, where a false positive costs 1.


def _compare(
    generator: np.random.Generator, design: Design, models: tuple[Scores, ...] | tuple[Classifier, ...]
) -> ew.Comparison:
    truth, noise, groups = design.draw(generator, len(models))
    outputs = {name: model.of(truth, own) for name, model, own in zip("ABCDE", models, noise, strict=False)}
    if isinstance(models[0], Scores):
        return ew.compare(truth, outputs, groups=groups)
    return ew.compare(truth, y_pred=outputs, groups=groups)


def _differences(generator: np.random.Generator, cmp: ew.Comparison) -> dict[str, ew.SignificanceTest]:
    amounts = generator.lognormal(math.log(MISS) - 0.5, 1, cmp.n_rows)
    costs = {"cost": ew.Costs(fp=1, fn=MISS), "cost, an amount a row": ew.Costs(fp=1, fn=amounts)}
    asked: dict[str, str | ew.Costs] = {**{key: key for key in METRICS}, **costs}
    return {name: cmp.difference(metric, n_resamples=RESAMPLES) for name, metric in asked.items()}


def _true_values(model: Classifier, prevalence: float) -> dict[str, float]:
    _, fp, fn, _ = model.shares(prevalence)
    return model.metrics(prevalence) | dict.fromkeys(("cost", "cost, an amount a row"), fp + MISS * fn)


def _unequal(design: Design, pair: tuple[Classifier, Classifier], generator: np.random.Generator) -> Outcomes:
    a, b = (_true_values(model, design.prevalence) for model in pair)
    tests = _differences(generator, _compare(generator, design, pair))
    scored = scores_with("spread 1", sum(pair[0]) / 2 + 0.05), scores_with("spread 2", sum(pair[1]) / 2 + 0.05)
    tests["AUC"] = _compare(generator, design, scored).auc_test(n_resamples=RESAMPLES)
    a["AUC"], b["AUC"] = (model.auc for model in scored)
    return {name: covers(test.difference, a[name] - b[name]) for name, test in tests.items()}


def _unequal_cells(designs: Iterable[Design], pairs: Iterable[tuple[Classifier, Classifier]]) -> dict[str, Trial]:
    return {
        f"{design}, {pair[0]} against {pair[1]}": partial(_unequal, design, pair)
        for design, pair in product(designs, pairs)
    }


def _equal(design: Design, model: Classifier, generator: np.random.Generator) -> Outcomes:
    cmp = _compare(generator, design, (model, model))
    tests = {f"difference in {name}": test for name, test in _differences(generator, cmp).items()}
    if not isinstance(design, Groups):  # McNemar's test refuses groups.
        tests["mcnemar"] = cmp.mcnemar()
    return {name: rejects(test.p_value) for name, test in tests.items()}


def _equal_aucs(design: Design, shape: str, auc: float, generator: np.random.Generator) -> Outcomes:
    cmp = _compare(generator, design, (scores_with("spread 1", auc), scores_with(shape, auc)))
    return {f"auc_test, spread 1 against {shape}": rejects(cmp.auc_test(n_resamples=RESAMPLES).p_value)}


def _equal_in_groups(design: Design, generator: np.random.Generator) -> Outcomes:
    return _equal_aucs(design, "spread 2", 0.85, generator) | _equal(design, EQUAL[0], generator)


def _verdict(design: Design, count: int, scored: bool, generator: np.random.Generator) -> Outcomes:
    cmp = _compare(generator, design, (scores_with("spread 1", 0.8),) * count if scored else (EQUAL[0],) * count)
    # If any pair's verdict names a winner, that of the pair with the smallest p-value does.
    pairs = cmp.pairwise()
    closest = pairs.iloc[pairs["p_value"].argmin()]
    named = not cmp.verdict(closest["a"], closest["b"]).startswith("Cannot tell")
    return {f"{count} models, by {'AUC' if scored else 'accuracy'}": float(named)}


STUDIES = {
    "differences": Study(
        "Paired differences",
        f"{listed(ROWS)}; models {' and '.join(f'{a} against {b}' for a, b in UNEQUAL)}. For AUC, the pairs are 0.85 "
        f"against 0.775 and 0.925 against 0.835, with spreads 1 and 2. A miss costs {MISS} false alarms, or a "
        "lognormal amount with that mean.",
        500,
        partial(_unequal_cells, ROWS, UNEQUAL),
    ),
    "group-differences": Study(
        "Paired differences, with groups",
        f"The groups above, and the second pair of models; {RESAMPLES} resamples.",
        250,
        partial(_unequal_cells, GROUPS, UNEQUAL[1:]),
    ),
    "auc-test": Study(
        "False alarms of the AUC test",
        f"Two models with one AUC, 0.7 or 0.95; {listed(CLASSES)}.",
        1000,
        lambda: {
            f"{design}, AUC {auc}, {shape}": partial(_equal_aucs, design, shape, auc)
            for shape, design, auc in product(("spread 1", "spread 3"), CLASSES, (0.7, 0.95))
        },
        most_alarms,
    ),
    "tests": Study(
        "False alarms at a threshold",
        f"Two models that are both {' or both '.join(map(str, EQUAL))}; {listed(ROWS)}.",
        500,
        lambda: {f"{design}, model {model}": partial(_equal, design, model) for design, model in product(ROWS, EQUAL)},
        most_alarms,
    ),
    "group-tests": Study(
        "False alarms with groups",
        f"The groups above; two models with AUC 0.85, or both {EQUAL[0]}; {RESAMPLES} resamples.",
        250,
        lambda: {str(design): partial(_equal_in_groups, design) for design in GROUPS},
        most_alarms,
    ),
    "verdict": Study(
        "False verdicts among several models",
        "How often the Holm-adjusted verdict names a winner in any pair of equal models; 25/25 and 20/200.",
        500,
        lambda: {
            f"{design}, {count} {'scored' if scored else 'labelled'}": partial(_verdict, design, count, scored)
            for count, scored, design in product((3, 5), (True, False), (Classes(25, 25), Classes(20, 200)))
        },
        most_alarms,
    ),
}
