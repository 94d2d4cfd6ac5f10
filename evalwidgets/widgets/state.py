"""The undisplayed widget that owns the data and the settings. Views know it, and never each other."""

import threading
import time
from collections.abc import Iterable, Mapping
from typing import Any, cast

import anywidget
import traitlets

from evalwidgets.panels.assets import script, stylesheet
from evalwidgets.panels.settings import Shared
from evalwidgets.panels.subject import Model, Subject

# Jupyter drops messages that come faster than about a thousand a second, which would leave the page on a wrong value.
_MESSAGES_A_SECOND = 40


def synced(trait: Any) -> Any:
    """A trait that the browser shares. Its own changes are not echoed, since a late echo makes a marker jump."""
    return trait.tag(sync=True, echo_update=False)


class State(anywidget.AnyWidget):
    """The settings that linked views share, and the front end's code, which is sent once for all of them."""

    _esm = synced(traitlets.Unicode())
    _stylesheet = synced(traitlets.Unicode())
    _subject = synced(traitlets.Dict())
    thresholds = synced(traitlets.List())
    tuned = synced(traitlets.List())
    edit = synced(traitlets.Dict(None, allow_none=True))
    costs = synced(traitlets.Dict())
    class_costs = synced(traitlets.Dict())
    prevalence = synced(traitlets.CFloat(None, allow_none=True))
    selection = synced(traitlets.Dict(None, allow_none=True))
    choice = synced(traitlets.Int())
    exact = synced(traitlets.List())

    def __init__(self, subject: Subject, start: Shared) -> None:
        self.subject, self.start = subject, start
        self._views = 0
        self._unsent: set[str] = set()
        self._sending = threading.Lock()
        self._allowance, self._topped_up = float(_MESSAGES_A_SECOND), time.monotonic()
        super().__init__(_esm=script("widget"), _stylesheet=stylesheet(), _subject=subject.to_wire(start), **start)
        self.observe(self._count_exactly, "thresholds")

    @property
    def settings(self) -> Shared:
        """The settings as they stand."""
        return cast(Shared, {name: getattr(self, name) for name in self.start})

    def change(self, changes: Mapping[str, object]) -> None:
        """Make several changes as one, so that neither observers nor the page see a state between them."""
        with self.hold_sync(), self.hold_trait_notifications():
            for name, value in changes.items():
                setattr(self, name, value)

    def move(self, thresholds: Mapping[Model, object]) -> None:
        """Set some models' thresholds."""
        self.change(self.subject.moved(self.settings, thresholds))

    def set_costs(self, costs: object) -> None:
        """Set the costs. Values a row travel with the sweeps, which are then sent anew, and Reset keeps them."""
        by_row_before = bool(self.subject.row_costs)
        changes = self.subject.priced(costs, self.settings)
        if by_row_before or self.subject.row_costs:
            self.start = {
                **self.start,
                "costs": changes["costs"],
                "exact": self.subject.exact(self.start["thresholds"]),
            }
            changes |= {"_subject": self.subject.to_wire(self.start), "exact": self.subject.exact(self.thresholds)}
        self.change(changes)

    def replace(self, subject: Subject) -> None:
        """Put another sample of the same models behind every view. Thresholds stay, and an edit ends."""
        self.subject = subject
        self.start = {**self.start, "exact": subject.exact(self.start["thresholds"])}
        fresh = {"exact": subject.exact(self.thresholds), "tuned": self.start["tuned"], "edit": None}
        self.change({"_subject": subject.to_wire(self.start), **fresh})

    def _count_exactly(self, _change: object) -> None:
        self.exact = self.subject.exact(self.thresholds)

    def send_state(self, key: str | Iterable[str] | None = None) -> None:
        """Send changes at once, unless a loop is making so many that they must be gathered."""
        if key is None:
            super().send_state()
            return
        with self._sending:
            waiting = bool(self._unsent)
            self._unsent.update([key] if isinstance(key, str) else key)
            now = time.monotonic()
            earned, self._topped_up = (now - self._topped_up) * _MESSAGES_A_SECOND, now
            self._allowance = min(self._allowance + earned, _MESSAGES_A_SECOND)
            if waiting or not self._unsent:
                return
            self._allowance -= 1
        if self._allowance >= 0:
            self._flush()
        else:
            threading.Timer(2 / _MESSAGES_A_SECOND, self._flush).start()

    def _flush(self) -> None:
        with self._sending:
            names, self._unsent = self._unsent, set()
            super().send_state(names)

    def acquire(self) -> None:
        """Count one more view."""
        self._views += 1

    def release(self) -> None:
        """Count one view fewer, and close with the last."""
        self._views -= 1
        if not self._views:
            self.layout.close()
            self.close()
