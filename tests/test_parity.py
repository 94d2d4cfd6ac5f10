"""Python and the browser give the same values, the same printed digits and the same sentences."""

import json
import os
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import evalwidgets as ew
from evalwidgets.core import formatting as fmt
from evalwidgets.core import wording
from evalwidgets.core.averaging import WHOLE_MATRIX
from evalwidgets.core.formula import CELLS
from evalwidgets.core.metrics import METRICS
from evalwidgets.panels.class_blocks import ClassTable
from evalwidgets.panels.class_twins import class_table
from evalwidgets.panels.views import view_of
from evalwidgets.panels.wire import to_wire

FRONTEND = Path(__file__).parents[1] / "evalwidgets" / "frontend"
LABELS = ("0", "<b>Poor</b>")
ALL_METRICS = [
    *METRICS.values(),
    ew.Metric("g_mean", "sqrt(recall * specificity)", bounds=(0, 1), sentence="{tp} {tp:hit/hits} give {value:%}."),
    ew.Metric("f2", "fbeta", params={"beta": 2}, bounds=(0, 1)),
    ew.Metric("loss", "fp + miss * fn", params={"miss": 2.5}, sentence="A miss costs {miss}."),
    ew.Metric("surprise", "log(min(precision, npv))", bounds=(None, 0)),
    ew.Metric("gap", "-abs(fpr - fnr) ** 1.5"),
    ew.Metric("alarms", "1 - specificity"),
]


def seeded_cases():
    """Matrices with the metrics to try on each: every pattern of empty cells, then a seeded mixture."""
    rng = np.random.default_rng(0)
    everything = list(range(len(ALL_METRICS)))
    for pattern in np.ndindex(2, 2, 2, 2):
        yield (np.array(pattern) * [3, 1, 2, 7]).tolist(), None, "", everything
    for _ in range(2000):
        counts = rng.integers(0, rng.choice([3, 17, 200, 10**4, 10**10], 4)).astype(float)
        if rng.random() < 0.1:
            counts *= rng.random()
        both_classes = counts[0] + counts[2] > 0 and counts[1] + counts[3] > 0
        prevalence = float(rng.choice([0.001, 0.05, 0.5, 0.9])) if both_classes and rng.random() < 0.3 else None
        no_intervals = "Rows come in groups." if rng.random() < 0.03 else ""
        yield counts.tolist(), prevalence, no_intervals, rng.choice(everything, 4, replace=False).tolist()


def seeded_numbers():
    rng = np.random.default_rng(1)
    edges = [0.0, -0.0, 1, 0.9995, 0.99999999, 1 - 1e-16, 9.9996, 999.5, 1.005, 2.675, 1e15, 1e21, 1e300, 5e-324]
    halves = np.arange(-2000, 2000, 7) / 2000
    spread = rng.choice([-1, 1], 1500) * 10 ** rng.uniform(-15, 17, 1500)
    return [float(x) for x in (*edges, np.nan, np.inf, -np.inf, *np.arange(33) / 32, *halves, *spread)]


def seeded_scenes():
    """Matrices of 3 to 40 classes, with empty cells and classes, under edits, costs and a focus."""
    rng = np.random.default_rng(2)
    degenerate = [np.zeros((3, 3)), 5 * np.eye(3), np.diag([4, 0, 0]), np.tile([3, 0, 0], (3, 1))]
    for case in range(120):
        size = int(rng.choice([3, 4, 7, 40], p=[0.4, 0.3, 0.25, 0.05]))
        counts = rng.integers(0, rng.choice([2, 9, 10**6]), (size, size)) * (
            rng.random((size, size)) < rng.random() + 0.3
        )
        counts = degenerate[case] if case < len(degenerate) else counts * (0.37 if case % 10 == 0 else 1)
        scene = view_of(ew.ConfusionMatrix(counts)).focus.scene
        settings = {"class_costs": {"0 1": 2.5, "2 2": -1.0}, "order": [None, "labels", "confusion"][case % 3]}
        if case % 4 == 3 and case > 3:
            classes = [(0, "renamed"), *((each, each) for each in range(2, size)), (size, "added")]
            settings["edit"] = {"model": 0, "classes": classes, "cells": {f"{size} 0": 3, "0 2": 11}}
        if case % 5 == 4:
            settings["subset"] = ["2", "0"]
        yield replace(scene, settings=scene.settings | settings)


CASES, NUMBERS, SCENES = list(seeded_cases()), seeded_numbers(), list(seeded_scenes())
CLASS_TABLES = [
    ClassTable(0, "overall", (*WHOLE_MATRIX, "f1", "precision")),
    ClassTable(0, "classes", ("precision", "recall", "specificity", "f1", "lr_positive")),
    ClassTable(0, "pairs"),
    ClassTable(0, "cost"),
]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    node, esbuild = shutil.which("node"), shutil.which("esbuild", path=FRONTEND / "node_modules" / ".bin")
    if not (node and esbuild):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("Needs Node.js (https://nodejs.org) and `npm ci --prefix evalwidgets/frontend`.")
    script = tmp_path_factory.mktemp("parity") / "parity.cjs"
    entry = FRONTEND / "test" / "parity.ts"
    subprocess.run([esbuild, entry, "--bundle", "--platform=node", f"--outfile={script}"], check=True)
    cases = [
        ({"counts": dict(zip(CELLS, counts, strict=True)), "prevalence": p, "labels": LABELS, "noIntervals": why}, ids)
        for counts, p, why, ids in CASES
    ]
    asked = {"metrics": [m._to_json() for m in ALL_METRICS], "cases": cases, "numbers": list(map(json.dumps, NUMBERS))}
    asked["classes"] = [(each.subject.to_wire(each.start), each.settings, to_wire(CLASS_TABLES)) for each in SCENES]
    text = json.dumps(asked, allow_nan=False)
    return json.loads(
        subprocess.run([node, script], input=text, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
    )


def test_values_intervals_and_sentences(browser):
    for (counts, prevalence, no_intervals, chosen), answer in zip(CASES, browser["cases"], strict=True):
        cm = ew.ConfusionMatrix._binary(*counts, labels=LABELS, no_intervals=no_intervals)
        cm = cm if prevalence is None else cm.at_prevalence(prevalence)
        assert answer["warning"] == wording.baseline_warning(cm), counts
        for index, theirs in zip(chosen, answer["metrics"], strict=True):
            metric = ALL_METRICS[index]
            ours, case = cm.interval(metric), (metric.key, counts, prevalence)
            numbers = [ours.value, ours.low, ours.high, wording.baseline(metric, cm)]
            assert np.allclose(np.array(theirs["numbers"], float), numbers, rtol=1e-9, atol=1e-13, equal_nan=True), case
            digits = [fmt.format_metric(ours.value), fmt.format_range(ours.low, ours.high)]
            assert theirs["words"] == [*digits, ours.method, ours.note, wording.sentence(metric, cm)], case


def leaves(tree):
    if isinstance(tree, dict):
        return [leaf for key in sorted(tree.keys() - {"type"}) for leaf in leaves(tree[key])]
    return [leaf for part in tree for leaf in leaves(part)] if isinstance(tree, list) else [tree]


def test_tables_of_many_classes(browser):
    for scene, answer in zip(SCENES, browser["classes"], strict=True):
        assert answer["warning"] == wording.baseline_warning(scene.matrix(0))
        for block, theirs in zip(CLASS_TABLES, answer["tables"], strict=True):
            ours = leaves(to_wire(class_table(block, scene)))
            near = [pytest.approx(leaf, rel=1e-9, abs=1e-12) if isinstance(leaf, float) else leaf for leaf in ours]
            assert leaves(theirs) == near, scene.matrix(0)


def test_printed_digits(browser):
    for x, theirs in zip(NUMBERS, browser["numbers"], strict=True):
        assert theirs == [
            *(fmt.fixed(x, digits) for digits in (0, 3)),
            *(fmt.significant(x, digits) for digits in (1, 4, 17)),
            *(fmt.format_metric(x, digits) for digits in (2, 3)),
            fmt.format_signed(x),
            fmt.format_count(x),
            fmt.format_percent(x),
            fmt.format_p(x),
            fmt.format_range(x, 1),
        ], x
