"""What a report says, whatever its format."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, cast

from evalwidgets.core.errors import InputError
from evalwidgets.panels.blocks import Block, Card, Note, Plot, Query, Row, Stack, Table, Tabs
from evalwidgets.panels.freeze import NOTHING, freeze
from evalwidgets.panels.kinds import kinds_of
from evalwidgets.panels.queries import answer
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.sections import Focus
from evalwidgets.panels.settings import Settings, Shared
from evalwidgets.panels.stored import StoredSubject
from evalwidgets.panels.text import to_text
from evalwidgets.panels.views import view_of
from evalwidgets.reports import words
from evalwidgets.reports.listing import listing


def lists_rows(block: object) -> bool:
    """Whether a block would show rows of the user's data."""
    return isinstance(block, Query) and "selection" in block.uses


def walk(block: object) -> Iterator[Any]:
    """A block and everything in it."""
    yield block
    if isinstance(block, tuple) or (hasattr(block, "__dataclass_fields__") and not isinstance(block, Plot)):
        for part in (
            block if isinstance(block, tuple) else (getattr(block, each.name) for each in fields(cast(Any, block)))
        ):
            yield from walk(part)


def _without_repeats(block: Block, seen: set[tuple[str, str]]) -> Block:
    """Tabs share some of their parts, which a page need show only once."""
    if isinstance(block, Stack | Row):
        children = [_without_repeats(child, seen) for child in block.children]
        kept = [place for place, child in enumerate(children) if child != NOTHING]
        if not kept:
            return NOTHING
        pruned = replace(block, children=tuple(children[place] for place in kept))
        return (
            replace(pruned, widths=tuple(pruned.widths[place] for place in kept)) if isinstance(pruned, Row) else pruned
        )
    return NOTHING if _key(block) in seen else block


def _key(block: Block) -> tuple[str, str]:
    return block.chart.title if isinstance(block, Plot) else block.title if isinstance(block, Table) else "", to_text(
        block
    )


@dataclass(frozen=True)
class Report:
    """A result or a widget's state, with a title, and the columns of its data that may be shown."""

    focus: Focus
    own_title: str | None
    columns: tuple[Any, ...]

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
        return (
            kinds_of(self.focus)["dashboard"].picture(self.focus)
            if self.stored
            else Query("dashboard", (), ("pair",), self.focus.keys)
        )

    @cached_property
    def _answers(self) -> dict[str, Block]:
        return {}

    def answer(self, query: Query, scene: Scene) -> Block:
        """A query's block, worked out once, and with no rows but those that were asked for."""
        key = repr((query, [value for name, value in scene.settings.items() if name in query.uses]))
        if key not in self._answers:
            self._answers[key] = (
                listing(query, scene, self.columns) if lists_rows(query) else self._pruned(answer(query, scene))
            )
        return self._answers[key]

    def _pruned(self, block: Block) -> Block:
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
        return card

    def still(self, block: Block) -> Block:
        """Any part of the view as it was saved."""
        return freeze(block, self.scene, self.answer)

    @property
    def title(self) -> str:
        """The user's title, or the models' names."""
        models = self.scene.subject.models
        names = [model.name for model in models] if len(models) > 2 else [self.card.title]
        return self.own_title or " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))

    @cached_property
    def subtitle(self) -> str:
        """The rows, the positive class and the thresholds."""
        return cast(Card, self.still(replace(self.card, children=()))).subtitle

    @cached_property
    def _outside_tabs(self) -> tuple[Block, ...]:
        return tuple(self.still(child) for child in self.card.children if not isinstance(child, Tabs))

    @cached_property
    def findings(self) -> list[Note]:
        """What the result shows, in plain words."""
        verdicts = [block for block in self._outside_tabs if isinstance(block, Note) and block.tone == "verdict"]
        return verdicts + ([] if self.stored else words.findings(self.scene, lead=not verdicts))

    @cached_property
    def cautions(self) -> list[str]:
        """What a reader should bear in mind."""
        notes = [block for block in self._outside_tabs if isinstance(block, Note) and block.tone == "caution"]
        found = [f"{note.headline} {note.text}".strip() for note in notes] + words.cautions(self.scene)
        return list(dict.fromkeys(found))

    @cached_property
    def methods(self) -> list[str]:
        """What was computed, and how."""
        return words.methods(self.scene)

    @cached_property
    def sections(self) -> list[Stack]:
        """Every view as it was saved, each under its heading."""
        said = {*self.cautions, *self.methods}
        main = [
            block
            for block in self._outside_tabs
            if not (isinstance(block, Note) and (block.tone != "plain" or block.text in said))
        ]
        tabs = [tab for child in self.card.children if isinstance(child, Tabs) for tab in child.tabs]
        sections, seen = [], {("", text) for text in said}
        for heading, body in [("Results", Stack(tuple(main))), *((tab.label, self.still(tab.child)) for tab in tabs)]:
            if (fresh := _without_repeats(body, seen)) != NOTHING:
                sections.append(Stack((fresh,), heading))
            seen |= {
                _key(block) for block in walk(body) if isinstance(block, Block) and not isinstance(block, Stack | Row)
            }
        return sections


def prepare(
    source: Any, *, title: str | None = None, columns: Sequence[Any] | str | None = None, **options: Any
) -> Report:
    """The report on a result, or on a widget as it stands. Its Reset button returns to that state."""
    if not isinstance(title, str | None):
        raise InputError(f"title must be text, but is {title!r}.")
    focus, kind = view_of(source, **options)
    scene, subject = focus.scene, focus.scene.subject
    settings = {**scene.settings, "selection": None}
    settings["tab"] = kind if scene.settings["tab"] in (None, "rows") else scene.settings["tab"]
    if len(focus.models) == 1 < len(subject.models):
        settings["pair"] = (focus.first.name, None)
    start = cast(Shared, {name: settings[name] for name in scene.start})
    scene = replace(scene, start=start, settings=cast(Settings, settings))
    asked = (columns,) if isinstance(columns, str) else tuple(columns or ())
    return Report(Focus(scene, scene.pair, focus.keys), title, asked)
