"""Blocks that need the rows, by the names under which a view asks for them."""

from collections.abc import Callable, Iterator
from dataclasses import fields
from typing import Any

from evalwidgets.charts.description import Phrase
from evalwidgets.core.errors import InputError
from evalwidgets.panels.blocks import Block, Note, Query, Tabs, When
from evalwidgets.panels.cards import comparison_card, dashboard_card, verdict
from evalwidgets.panels.class_blocks import ResizableCard
from evalwidgets.panels.class_scores import chosen_curve, class_curves, least_cost, score_figures
from evalwidgets.panels.estimates import subgroups, uncertainty
from evalwidgets.panels.paired import paired_classes, paired_results, ranking_table
from evalwidgets.panels.rows import rows_page
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.sections import Focus, calibration, decision_curve
from evalwidgets.panels.tuning import tuning_results
from evalwidgets.panels.wire import to_wire


def _for_pair(card: Callable[[Focus], Block]) -> Callable[[Query, Scene], Block]:
    return lambda query, scene: card(Focus(scene, scene.pair, query.keys))


_BUILDERS: dict[str, Callable[[Query, Scene], Block]] = {
    "calibration": calibration,
    "chosen_curve": chosen_curve,
    "class_curves": class_curves,
    "comparison": _for_pair(lambda focus: comparison_card(focus.two)),
    "dashboard": _for_pair(dashboard_card),
    "decision_curve": decision_curve,
    "least_cost": least_cost,
    "paired": paired_results,
    "paired_classes": paired_classes,
    "ranking": ranking_table,
    "rows": rows_page,
    "score_figures": score_figures,
    "subgroups": subgroups,
    "tuning": tuning_results,
    "uncertainty": uncertainty,
    "verdict": verdict,
}


def answer(query: Query, scene: Scene) -> Block:
    """The block that a query stands for, or the reason why there is none."""
    try:
        return _BUILDERS[query.name](query, scene)
    except InputError as refusal:
        return Note(str(refusal), tone="caution")


def _holds_for(query: Query, scene: Scene) -> str:
    """The settings that an answer rests on, in words."""
    models = [scene.subject.models[index] for index in query.models] or scene.subject.models
    rules = (f"{m.name} {scene.words((Phrase('rule', m.index),))}" for m in models if m.scored)
    settings: dict[str, Callable[[], str]] = {
        "thresholds": lambda: " and ".join(rules) or "the settings that were saved",
        "pair": lambda: " against ".join(model.name for model in scene.pair),
        "goal": lambda: "the goal",
        "costs": lambda: "the costs",
        "prevalence": lambda: "the prevalence",
    }
    return ", ".join(settings[name]() for name in query.uses if name in settings)


def answer_to_wire(query: Query, scene: Scene, block: Block) -> dict[str, Any]:
    """`Question & Answer` in `frontend/src/store.ts`."""
    settings = {name: value for name, value in scene.settings.items() if name in query.uses}
    return {
        "query": to_wire(query),
        "settings": settings,
        "block": to_wire(block),
        "holds_for": _holds_for(query, scene),
    }


def _ready_answers(block: object, scene: Scene) -> Iterator[dict[str, Any]]:
    """The answer to each query that is on show, so that a view's first paint waits for nothing."""
    if isinstance(block, Query):
        built = answer(block, scene)
        yield answer_to_wire(block, scene, built)
        yield from _ready_answers(built, scene)
    elif isinstance(block, ResizableCard):
        yield from _ready_answers(block.other if scene.is_resized(block.model) else block.children, scene)
    elif isinstance(block, Tabs):
        yield from _ready_answers(block.opened(scene.settings["tab"]).child, scene)
    elif isinstance(block, Block | tuple) and not (isinstance(block, When) and not scene.holds(block)):
        for part in block if isinstance(block, tuple) else (getattr(block, each.name) for each in fields(block)):
            yield from _ready_answers(part, scene)


def panel_to_wire(root: Block, scene: Scene) -> dict[str, Any]:
    """`View` in `frontend/src/store.ts`."""
    metrics = [metric._to_json() for metric in scene.metrics.values()]
    return {"root": to_wire(root), "metrics": metrics, "answers": list(_ready_answers(root, scene))}
