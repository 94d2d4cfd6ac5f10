"""What a report says, whatever its format."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast

from evalwidgets.charts.theme import model_color
from evalwidgets.core.costs import Costs
from evalwidgets.core.errors import InputError
from evalwidgets.core.formatting import format_count
from evalwidgets.core.tuning import TunedThreshold
from evalwidgets.panels.blocks import Block, Card, Matrix, Note, Query, Row, Stack, Tabs
from evalwidgets.panels.class_blocks import ResizableCard
from evalwidgets.panels.freeze import freeze
from evalwidgets.panels.kinds import kinds_of
from evalwidgets.panels.queries import answer
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.sections import Focus
from evalwidgets.panels.settings import Settings, Shared
from evalwidgets.panels.stored import STORED, StoredSubject
from evalwidgets.panels.text import to_text
from evalwidgets.panels.views import Viewable, view_of
from evalwidgets.reports import decisions, stills, words
from evalwidgets.reports.listing import check_columns, listing, without_dots
from evalwidgets.reports.methods import methods
from evalwidgets.reports.rewording import for_reader, reworded


@dataclass(frozen=True)
class Report:
    """A result or a widget's state, with a title, the columns that may be shown, and whether it has costs."""

    focus: Focus
    own_title: str | None
    columns: tuple[Any, ...]
    priced: bool

    @property
    def scene(self) -> Scene:
        """The data and the settings."""
        return self.focus.scene

    @property
    def stored(self) -> bool:
        """Whether it is of a validation result."""
        return isinstance(self.scene.subject, StoredSubject)

    @cached_property
    def root(self) -> Block:
        """The live view."""
        if self.stored:
            return without_dots(reworded(kinds_of(self.focus)["dashboard"].picture(self.focus)))
        return Query("dashboard", (), ("pair",), self.focus.keys)

    @cached_property
    def _answers(self) -> dict[str, Block]:
        return {}

    def answer(self, query: Query, scene: Scene) -> Block:
        """A query's block, worked out once, and with no rows but those that were asked for.

        A query names its models and the settings that it rests on, so pairs of models can share an answer.
        """
        key = repr((query, [value for name, value in scene.settings.items() if name in query.uses]))
        if key not in self._answers:
            lists_rows = query.name == "rows"
            self._answers[key] = (
                listing(query, scene, self.columns) if lists_rows else self._pruned(reworded(answer(query, scene)))
            )
        return self._answers[key]

    def _pruned(self, block: Block) -> Block:
        if isinstance(block, ResizableCard):
            block = replace(block, other=cast(Card, self._pruned(block.other)))
        if isinstance(block, Card):
            return replace(block, children=tuple(map(self._pruned, block.children)))
        if isinstance(block, Tabs) and not self.columns:
            return Tabs(tuple(tab for tab in block.tabs if tab.key != "rows"))
        return block

    @cached_property
    def card(self) -> Card:
        """The live view for the models on show."""
        card = self.answer(self.root, self.scene) if isinstance(self.root, Query) else self.root
        if not isinstance(card, Card):
            raise InputError(to_text(card))
        return card.other if isinstance(card, ResizableCard) and self.scene.is_resized(card.model) else card

    def still(self, block: Block) -> Block:
        """Any part of the view as it was saved."""
        return freeze(block, self.scene, self.answer)

    @property
    def _ranked(self) -> bool:
        """Whether it is about more models than a view shows at once."""
        return len(self.scene.subject.models) > len(self.scene.pair) == 2

    @property
    def title(self) -> str:
        """The user's title, or the models' names."""
        names = [model.name for model in self.scene.subject.models]
        if len(names) > words.MOST_NAMED:
            names = [f"{len(names)} models"]
        return self.own_title or (words.series(names) if self._ranked else self.card.title)

    @cached_property
    def subtitle(self) -> str:
        """The rows, the positive class and the thresholds."""
        scene, card = self.scene, self.card
        if self._ranked:
            rules = [f"{m.name} {decisions.rule_of(scene, m)}" for m in words.named(scene) if m.scored]
            return " · ".join([card.subtitle, *rules])
        own = cast(Card, self.still(Card(card.title, card.subtitle, card.controls, ()))).subtitle
        if self.stored or hasattr(scene.subject.result, "n_rows"):
            return own
        return " · ".join(filter(None, [f"{format_count(scene.matrix(0).counts.sum())} rows", own]))

    @cached_property
    def _outside_tabs(self) -> tuple[Block, ...]:
        return tuple(self.still(child) for child in self.card.children if not isinstance(child, Tabs))

    def _notes(self, tone: str) -> list[Note]:
        return [block for block in self._outside_tabs if isinstance(block, Note) and block.tone == tone]

    @cached_property
    def prices(self) -> dict[str, decisions.Price]:
        """Each model's cost, if costs were set."""
        return {m.name: decisions.price(self.scene, m) for m in self.scene.subject.models if self.priced}

    @cached_property
    def tunings(self) -> dict[str, decisions.Tuned]:
        """The tuning result of each model that has one."""
        return {m.name: found for m in self.scene.subject.models if (found := decisions.tuned(self.scene, m))}

    @cached_property
    def findings(self) -> list[Note]:
        """What the result shows, in plain words. Only the first has a headline."""
        first, *rest = words.findings(self.scene, self._notes("verdict"), self.prices)
        if not first.headline or str(first.headline).endswith(":"):
            headline, stop, text = words.sentence(first).partition(". ")
            first = Note(text, headline + stop.strip())
        return [first, *(Note(words.sentence(note)) for note in rest)]

    @cached_property
    def cautions(self) -> list[str]:
        """What a reader should bear in mind."""
        said = [*map(words.sentence, self._notes("caution")), *words.cautions(self.scene)]
        return list(dict.fromkeys(map(for_reader, said)))

    @cached_property
    def methods(self) -> list[str]:
        """What was computed, and how."""
        return methods(self.scene, priced=self.priced)

    def _all_models(self) -> list[tuple[str, Block]]:
        """The curves and matrices of more models than the view's two."""
        everyone = Focus(self.scene, words.named(self.scene), self.focus.keys)
        if not self._ranked or self.scene.subject.has_many_classes:
            return []
        kinds = kinds_of(everyone)
        matrices = [Stack((Matrix(m.index, compact=True),), m.name, model_color(m.index)) for m in everyone.models]
        parts: list[Block] = [Row(tuple(matrices), (220,) * len(matrices))]
        if all(model.scored for model in everyone.models):
            parts.insert(
                0, Row(tuple(kinds[kind].picture(everyone) for kind in ("roc", "precision_recall")), (340, 340))
            )
        return [("Each model", self.still(Stack(tuple(parts))))]

    @cached_property
    def sections(self) -> list[Stack]:
        """Every view as it was saved, each under its heading."""
        told = ("verdict", "caution") if self.stored else ("verdict", "caution", "plain")  # As findings or cautions.
        main = tuple(block for block in self._outside_tabs if not (isinstance(block, Note) and block.tone in told))
        tabs = [tab for child in self.card.children if isinstance(child, Tabs) for tab in child.tabs]
        tabs = [tab for tab in tabs if tab.key != "cost" or self.priced]  # At 1 an error, cost is the error rate.
        bodies = [("Results", Stack(main)), *self._all_models(), *((tab.label, self.still(tab.child)) for tab in tabs)]
        return stills.sections(bodies, said=[*map(words.sentence, self.findings), *self.cautions, *self.methods])


def _check_source(source: Any, options: dict[str, Any]) -> None:
    if isinstance(source, TunedThreshold):
        raise InputError(
            "A TunedThreshold holds no predictions to report on. Tune in a widget and save that, as in "
            "w = explore(evaluation); w.choose_threshold('f1'); save_report(w, path)."
        )
    result = source._view().focus.scene.subject.result if isinstance(source, Viewable) else source
    given = [name for name, value in options.items() if value is not None]
    if type(result) in STORED and given:
        raise InputError(
            f"{given[0]} does not apply to a {type(result).__name__}, whose figures were fixed when it was fitted. "
            "Leave it out, or report on its predictions, such as .out_of_fold or .validation."
        )


def _opening_pair(source: Any, focus: Focus) -> Any:
    """A widget keeps the models that it shows. A result with more than two opens on its best two."""
    scene, models = focus.scene, focus.scene.subject.models
    if len(focus.models) == 1 < len(models):
        return focus.first.name, None
    if len(models) > 2 and not isinstance(source, Viewable):
        return tuple(words.merits(scene).index[:2])
    return scene.settings["pair"]


def prepare(
    source: Any, *, title: str | None = None, columns: Iterable[Any] | str | None = None, **options: Any
) -> Report:
    """The report on a result, or on a widget as it stands. Its Reset button returns to that state."""
    if not isinstance(title, str | None):
        raise InputError(f"title must be text, but is {title!r}.")
    if not isinstance(columns, Iterable | None):
        raise InputError(f"columns must list the names of columns, but is {columns!r}.")
    _check_source(source, options)
    focus, kind = view_of(source, **options)
    scene, subject = focus.scene, focus.scene.subject
    if scene.by is not None:
        subject.check_subgroups(scene.by)
    settings = {
        **scene.settings,
        "selection": None,
        "tab": kind if scene.settings["tab"] in (None, "rows") else scene.settings["tab"],
        "pair": _opening_pair(source, focus),
        "exact": subject.exact(scene.settings["thresholds"]),  # With the sums of any costs a row.
    }
    start = cast(Shared, {name: settings[name] for name in scene.start})
    scene = replace(scene, start=start, settings=cast(Settings, settings))
    asked = (columns,) if isinstance(columns, str) else () if columns is None else tuple(dict.fromkeys(columns))
    if asked:
        check_columns(scene, asked)
    has_costs = bool(subject.models) and (scene.costs != Costs(fp=1, fn=1) or bool(scene.settings["class_costs"]))
    return Report(Focus(scene, scene.pair, focus.keys), title, asked, has_costs or options.get("costs") is not None)
