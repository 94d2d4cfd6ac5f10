"""A metric is a formula over the four counts; everything else about it follows from that formula."""

import difflib
import math
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, lru_cache, partial
from numbers import Real
from types import MappingProxyType
from typing import Any, Literal

from numpy.typing import ArrayLike

from evalwidgets.core import metric_traits
from evalwidgets.core.columns import Floats
from evalwidgets.core.errors import InputError
from evalwidgets.core.formula import CELLS, Tree, evaluate, names, parse, substitute
from evalwidgets.core.metric_table import TABLE
from evalwidgets.core.options import check_params
from evalwidgets.core.templates import Template, emptiness, fill, read_template

_TOTAL = parse("tp + fp + fn + tn")
_COUNTS = {*CELLS, "n"}
_NO_VALUE = "At these counts the formula divides by zero, or takes a root or a logarithm that does not exist."
_OF_SCORES = {
    **dict.fromkeys(("auc", "roc_auc", "auroc"), ".auc or .auc_interval()"),
    "average_precision": ".average_precision or .average_precision_interval()",
    "brier": ".brier",
    "log_loss": ".log_loss",
}


def _spelling(name: str) -> str:
    """One form for "Fall-out", "fall out" and "fall_out"."""
    return re.sub(r"[ _-]+(?=\w)", "_", re.sub("['’]", "", name.strip().lower().replace("−", "-")))


def _short(label: str) -> str:
    return label.partition(" (")[0]


_KEYS = {
    _spelling(name): key
    for key, row in TABLE.items()
    for name in (key, row["label"], _short(row["label"]), *row.get("aliases", ()))
}


def _suggestion(name: str, more: Iterable[str] = ()) -> str:
    close = difflib.get_close_matches(_spelling(name), [*_KEYS, *more], n=1)
    return f" Did you mean {close[0]!r}?" if close else ""


def _read(text: str) -> Tree:
    """Parse a formula, and give each count and table metric in it its own key."""
    tree = parse(text)
    known = _KEYS | {count: count for count in _COUNTS}
    return substitute(tree, {name: known.get(name.lower(), name) for name in names(tree)})


def _inline(tree: Tree) -> Tree:
    inner = {name: _inline(_read(TABLE[name]["formula"])) for name in names(tree) if name in TABLE}
    return substitute(tree, inner | {"n": _TOTAL})


def _table_params(tree: Tree) -> dict[str, float]:
    """The parameters of the table metrics that a formula names, at their defaults."""
    rows = [TABLE[key] for key in sorted(names(tree)) if key in TABLE]
    return {name: float(value) for row in rows for name, value in row.get("params", {}).items()}


def expand(text: str) -> Tree:
    """Parse a formula and write out `n` and the table's metrics in cells. Other names stay free.

    >>> expand("price * Sensitivity")
    ('*', 'price', ('/', 'tp', ('+', 'tp', 'fn')))
    """
    tree = _read(text)
    return substitute(_inline(tree), _table_params(tree))


def _checked_params(params: Mapping[str, Any]) -> dict[str, float]:
    for name, value in params.items():
        if not isinstance(name, str) or not name.isidentifier() or name.lower() in {*_COUNTS, *_KEYS, "value"}:
            raise InputError(f"params cannot hold {name!r}. Use a plain name that is not a count's or a metric's.")
        if not isinstance(value, Real) or not math.isfinite(value):
            raise InputError(f"The parameter {name} must be a finite number, not {value!r}.")
    return {name: float(value) for name, value in params.items()}


def _checked_bounds(bounds: tuple[float | None, float | None]) -> tuple[float, float]:
    try:
        low, high = bounds
        low, high = -math.inf if low is None else float(low), math.inf if high is None else float(high)
    except (TypeError, ValueError):
        low = high = math.nan
    if not low < high:
        raise InputError(f"bounds must be (low, high) with low below high and None for an open end, not {bounds!r}.")
    return low, high


@dataclass(frozen=True, init=False, repr=False)
class Metric:
    """A metric of your own, which works wherever a built-in one does and is live in the widgets.

    Parameters
    ----------
    key : str
        Its name in frames.
    formula : str
        Arithmetic over `tp`, `fp`, `fn`, `tn`, `n`, built-in metrics and `params`, with `+ - * / **`, `sqrt`,
        `log`, `abs`, `min` and `max`. It is parsed, never run.
    label : str, optional
        Its name for people; the key by default. A closing part in brackets is dropped where room is short.
    aliases : sequence of str, optional
        Other names that it goes by.
    greater_is_better : bool, None or "auto"
        None means neither. By default it is the way the formula moves when an error is corrected.
    bounds : (float or None, float or None), optional
        The range of its values, which sets the scale of its interval. A proportion has (0, 1) by default.
    sentence : str, optional
        Its meaning in plain words. `{positive}`, `{negative}`, `{value}` and any `{formula}` are filled in.
    params : mapping of str to float, optional
        The formula's parameters, with their default values.

    Examples
    --------
    >>> import evalwidgets as ew
    >>> g_mean = ew.Metric("g_mean", "sqrt(recall * specificity)", label="G-mean", bounds=(0, 1))
    >>> ew.ConfusionMatrix.from_counts(tp=9, fn=1, fp=6, tn=4).metric(g_mean)
    0.6...
    >>> ew.Metric("loss", "fp + miss * fn", params={"miss": 5}).greater_is_better
    False
    """

    key: str
    formula: str
    label: str
    aliases: tuple[str, ...]
    greater_is_better: bool | None
    bounds: tuple[float, float]
    sentence: str
    params: Mapping[str, float] = field(hash=False)

    def __init__(
        self,
        key: str,
        formula: str,
        *,
        label: str | None = None,
        aliases: Sequence[str] = (),
        greater_is_better: bool | Literal["auto"] | None = "auto",
        bounds: tuple[float | None, float | None] | None = None,
        sentence: str = "",
        params: Mapping[str, float] | None = None,
    ) -> None:
        for name, text in {"key": key, "formula": formula, "label": label or key, "sentence": sentence or key}.items():
            if not isinstance(text, str) or not text.strip():
                raise InputError(f"{name} must be text, as in Metric('hit_share', 'tp / n'), not {text!r}.")
        if key in TABLE and formula != TABLE[key]["formula"]:
            raise InputError(f"{key!r} is a built-in metric. Give yours another key, so that frames can hold both.")
        if greater_is_better not in (True, False, None, "auto"):
            raise InputError(f"greater_is_better must be True, False, None or 'auto', not {greater_is_better!r}.")
        settle = vars(self).update
        settle(key=key, formula=formula, label=label or key, sentence=sentence)
        settle(aliases=(aliases,) if isinstance(aliases, str) else tuple(aliases))
        settle(params=MappingProxyType(_table_params(self._written) | _checked_params(params or {})))
        tree = self._tree
        if not names(tree):
            raise InputError(f"The formula {formula!r} uses no count. Name tp, fp, fn, tn, n or a metric in it.")
        if greater_is_better == "auto":
            greater_is_better = metric_traits.direction(tree)
        settle(greater_is_better=None if greater_is_better is None else bool(greater_is_better))
        if bounds is None:
            bounds = (0, 1) if self._proportion else (None, None)
        settle(bounds=_checked_bounds(bounds))
        self._read_sentence(sentence)  # A faulty sentence is refused now, not when a widget first shows it.

    @property
    def short_label(self) -> str:
        """The label without its closing part in brackets."""
        return self.label if self.label == self.formula else _short(self.label)

    def __repr__(self) -> str:
        params = f", params={dict(self.params)}" if self.params else ""
        return f"Metric({self.key!r}, {self.formula!r}{params})"

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = {part.name: getattr(self, part.name) for part in fields(self)}
        arguments["params"] = dict(self.params)  # A read-only view cannot be pickled.
        return partial(Metric, **arguments), ()

    def _with(self, params: Mapping[str, Any]) -> "Metric":
        """This metric with other values for its parameters."""
        check_params(params, self.params, self.key)
        return replace(self, params={**self.params, **params}) if params else self

    @cached_property
    def _written(self) -> Tree:
        return _read(self.formula)

    def _in_cells(self, tree: Tree) -> Tree:
        tree = substitute(_inline(tree), self.params)
        for name in sorted(names(tree) - set(CELLS)):
            raise InputError(
                f"The metric {self.key!r} uses {name!r}, which is not tp, fp, fn, tn, n, a built-in metric or one of "
                f"its params.{_suggestion(name, [*CELLS, *self.params])}"
            )
        return tree

    @cached_property
    def _tree(self) -> Tree:
        """The formula over the four cells alone."""
        return self._in_cells(self._written)

    @cached_property
    def _cells(self) -> tuple[str, ...]:
        return tuple(cell for cell in CELLS if cell in names(self._tree))

    @cached_property
    def _proportion(self) -> metric_traits.Proportion | None:
        return metric_traits.proportion(self._tree)

    @cached_property
    def _follows_prevalence(self) -> bool:
        return metric_traits.follows_prevalence(self._tree)

    @property
    def _baseline(self) -> Literal["majority", "random"] | None:
        """The classifier without skill that this metric is held against."""
        if self.greater_is_better is None:
            return None
        return "majority" if self._proportion in ((("tp", "tn"), CELLS), (("fp", "fn"), CELLS)) else "random"

    def _read_blank(self, text: str) -> tuple[Tree, str]:
        tree = substitute(_read(text), {"value": self._written})
        if tree in self.params:
            return self._in_cells(tree), "parameter"
        is_count = names(tree) <= _COUNTS and not re.search(r"/|sqrt|log|value", text)
        return self._in_cells(tree), "count" if is_count else "metric"

    def _read_sentence(self, text: str) -> Template:
        return read_template(text, self._read_blank)

    @cached_property
    def _template(self) -> Template:
        return self._read_sentence(self.sentence)

    @cached_property
    def _reasons(self) -> list[tuple[tuple[str, ...], Template]]:
        """Why the metric can be undefined. The first entry whose cells are all empty applies."""
        gaps = dict.fromkeys([CELLS, *metric_traits.fatal_gaps(self._tree)])
        return [(cells, self._read_sentence(emptiness(cells))) for cells in gaps] + [((), (_NO_VALUE,))]

    def _why_undefined(self, counts: Mapping[str, float], labels: Sequence[Hashable]) -> str:
        reason = next(reason for cells, reason in self._reasons if not any(counts[cell] for cell in cells))
        return fill(reason, counts, labels)

    def _compute(self, tp: ArrayLike, fp: ArrayLike, fn: ArrayLike, tn: ArrayLike, **params: float) -> Floats:
        return evaluate(self._with(params)._tree, {"tp": tp, "fp": fp, "fn": fn, "tn": tn})

    def _term(self, name: str) -> dict[str, Any]:
        tree, style = self._read_blank(name)
        label = _short(TABLE[name]["label"]) if name in TABLE else name.upper() if name in _COUNTS else name
        return {"label": "β" if label == "beta" else label, "tree": tree, "style": style}

    def _to_json(self) -> dict[str, Any]:
        """All that the browser needs: `Metric` in frontend/src/metrics/matrix.ts."""
        return {
            "key": self.key,
            "label": self.label,
            "short_label": self.short_label,
            "greater_is_better": self.greater_is_better,
            "bounds": [bound if math.isfinite(bound) else None for bound in self.bounds],
            "cells": self._cells,
            "tree": self._tree,
            "written": self._written,
            "terms": {name: self._term(name) for name in sorted(names(self._written))},
            "proportion": self._proportion and self._proportion._asdict(),
            "follows_prevalence": self._follows_prevalence,
            "baseline": self._baseline,
            "sentence": self._template,
            "reasons": self._reasons,
        }


METRICS: Mapping[str, Metric] = MappingProxyType({key: Metric(key, **row) for key, row in TABLE.items()})


def find_metric(name: str | Metric) -> Metric:
    """The metric meant by a key, an alias, a label or a formula.

    >>> find_metric("Fall-out")
    Metric('fpr', 'fp / (fp + tn)')
    """
    if isinstance(name, Metric):
        return name
    if not isinstance(name, str):
        raise InputError(f"A metric is a name such as 'recall', a formula such as 'tp / n' or a Metric, not {name!r}.")
    return _from_text(name.strip())


@lru_cache(maxsize=256)
def _from_text(text: str) -> Metric:
    if _spelling(text) in _KEYS:
        return METRICS[_KEYS[_spelling(text)]]
    if where := _OF_SCORES.get(_spelling(text)):
        raise InputError(
            f"{text!r} needs scores, not the four counts at one threshold. Read {where} from the result of evaluate."
        )
    if _spelling(text) in ("cost", "costs"):
        raise InputError(f"There is no metric {text!r}. Price the errors with Costs, as in Costs(fp=1, fn=5).")
    if re.fullmatch(r"[\w ]*", text) and text.lower() not in _COUNTS:
        raise InputError(f"There is no metric {text!r}.{_suggestion(text)} The metrics are {', '.join(METRICS)}.")
    return Metric(text, text)
