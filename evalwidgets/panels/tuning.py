"""Thresholds chosen for a goal, and how much of their promise holds on rows that did not choose them."""

from collections.abc import Mapping
from typing import Any, Literal

from evalwidgets.charts.curves import shorten
from evalwidgets.charts.theme import model_color
from evalwidgets.core.costs import Costs
from evalwidgets.core.errors import InputError
from evalwidgets.core.formatting import format_metric, significant
from evalwidgets.core.metrics import find_metric
from evalwidgets.core.thresholds import Limits
from evalwidgets.core.tuning import TunedThreshold
from evalwidgets.panels.blocks import Block, Column, Entry, Note, Query, Stack, Table
from evalwidgets.panels.scene import Scene, describe_rule, rough
from evalwidgets.panels.settings import Constraint, Goal, Tuning, number_to_wire
from evalwidgets.panels.subject import Model

OBJECTIVES = ("youden", "accuracy", "f1", "mcc", "cost")
CONSTRAINED_OBJECTIVES = ("recall", "specificity", "precision")
_MANY_ROWS = 100_000

Bound = Literal["at_least", "at_most"]


def goal_options(goal: Goal, scene: Scene) -> dict[str, Any]:
    """A goal as `best_threshold` takes it."""
    objective = scene.costs if goal["objective"] == "cost" else scene.metrics[goal["objective"]]
    options = {"objective": objective, "prevalence": scene.settings["prevalence"]}
    if limit := goal["constraint"]:
        return options | {limit["bound"]: {scene.metrics[limit["metric"]]: limit["value"]}}
    return options


def as_goal(objective: object, limits: Mapping[Bound, Limits], scene: Scene) -> Goal | None:
    """The inverse of `goal_options`; None for what the page's form cannot hold, such as two limits."""
    keys: dict[object, str] = {scene.costs: "cost", **{metric: key for key, metric in scene.metrics.items()}}
    key = keys.get(find_metric(objective) if isinstance(objective, str) else objective)
    constraints = [
        Constraint(metric=keys.get(find_metric(name), ""), bound=bound, value=float(value))
        for bound, given in limits.items()
        for name, value in (given or {}).items()
    ]
    if key is None or len(constraints) > 1 or not all(each["metric"] for each in constraints):
        return None
    return Goal(objective=key, constraint=next(iter(constraints), None))


def resamples_for(model: Model) -> int:
    """How many resamples give the range of a model's best threshold."""
    return 100 if model.evaluation.n_rows > _MANY_ROWS else 500


def tuning_figures(tuned: TunedThreshold, objective: object) -> tuple[float, float]:
    """The objective on the tuning rows and out of fold, with a cost as its mean a row, as the charts give it."""
    rows = float(tuned.matrix.counts.sum()) if isinstance(objective, Costs) else 1.0
    return tuned.value / rows, tuned.out_of_fold_value / rows


def _line(model: Model, tuned: TunedThreshold, objective: object) -> tuple[Entry, ...]:
    sweep = model.evaluation._sweep
    span = " to ".join(rough(end) for end in (tuned.low, tuned.high)) if tuned.low <= tuned.high else ""
    hoped, fair = tuning_figures(tuned, objective)
    return (
        Entry(shorten(model.name, 16), model_color(model.index), bold=True),
        Entry(describe_rule(tuned.threshold, sweep), bold=True),
        Entry(span, "muted"),
        Entry(format_metric(hoped), "muted"),
        Entry(format_metric(fair), bold=True),
    )


def limit_words(goal: Goal, scene: Scene) -> str:
    """A goal's constraint in brackets, if it has one."""
    if not (limit := goal["constraint"]):
        return ""
    name, bound = scene.metrics[limit["metric"]].short_label, limit["bound"].replace("_", " ")
    return f" ({name} {bound} {significant(limit['value'], 12)})"


def _limit_notes(goal: Goal, results: Mapping[Model, TunedThreshold], scene: Scene) -> list[Block]:
    """A constraint that just holds on the tuning rows may not hold on others."""
    limit, prevalence = goal["constraint"], scene.settings["prevalence"]
    if limit is None:
        return []
    metric, values, several = scene.metrics[limit["metric"]], [], len(scene.subject.models) > 1
    for model, tuned in results.items():
        matrix = tuned.out_of_fold if prevalence is None else tuned.out_of_fold.at_prevalence(prevalence)
        values.append(format_metric(matrix.metric(metric)) + (f" for {model.name}" if several else ""))
    return [Note(f"{', '.join(values)}.", f"{metric.short_label} out of fold:")]


def tuning_results(query: Query, scene: Scene) -> Block:
    """For each model, the best threshold, its bootstrap range, and the objective in sample and out of fold."""
    goal = scene.settings["goal"]
    options = goal_options(goal, scene)
    models = [scene.subject.models[index] for index in query.models]
    resamples = resamples_for(models[0])
    results, refusals = {}, []
    for model in models:  # One model that cannot meet the goal must not hide those that can.
        try:
            results[model] = model.evaluation.tune_threshold(**options, n_resamples=resamples)
        except InputError as refusal:
            refusals.append(Note(str(refusal), f"{model.name}:", "caution"))
    if not results:
        return Stack(tuple(refusals))
    aim = "Mean cost" if goal["objective"] == "cost" else options["objective"].short_label
    headings = ("Threshold", "95% of resamples", "Same rows", "Out of fold")
    rows = tuple(_line(model, tuned, options["objective"]) for model, tuned in results.items())
    method = (
        "Choosing and scoring a threshold on the same rows flatters it. Out of fold, each fifth of the rows is scored "
        f"at a threshold chosen on the rest: expect that on new rows. The range is from {resamples} resamples."
    )
    return Stack(
        (
            Table("Best thresholds", (Column("", "left"), *map(Column, headings)), rows),
            *refusals,
            *_limit_notes(goal, results, scene),
            *(Note(note, f"{model.name}:", "caution") for model, tuned in results.items() for note in tuned.notes),
            Note(method),
        ),
        f"{aim} at the best threshold{limit_words(goal, scene)}",
    )


def tuned_to(scene: Scene, thresholds: Mapping[Model, float]) -> dict[str, Any]:
    """The changes that move some thresholds and record that they were chosen on these rows."""
    tuned = list(scene.settings["tuned"])
    for model, threshold in thresholds.items():
        tuned[model.index] = Tuning(threshold=number_to_wire(threshold), goal=None)
    return scene.subject.moved(scene.settings, thresholds) | {"tuned": tuned} if thresholds else {}


def refined(scene: Scene) -> dict[str, Any]:
    """The changes that put the exact best in place of the best that the browser found among its thresholds."""
    exact = {}
    for model, tuning in zip(scene.subject.models, scene.settings["tuned"], strict=True):
        if (
            not tuning
            or not (goal := tuning["goal"])
            or tuning["threshold"] != scene.settings["thresholds"][model.index]
        ):
            continue
        named = {goal["objective"], *([goal["constraint"]["metric"]] if goal["constraint"] else [])}
        if named <= {"cost", *scene.metrics}:  # Otherwise it is another view's own metric, and that view's to refine.
            exact[model] = model.evaluation.best_threshold(**goal_options(goal, scene))
    return tuned_to(scene, exact)
