"""Fitting copies of an estimator: seeded, in parallel, and with failures that say where they happened."""

from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np

from evalwidgets.core.columns import listing
from evalwidgets.core.errors import InputError
from evalwidgets.core.options import whole

# A run that ends sooner prints nothing, so a notebook's stored output stays the same.
_QUIET_SECONDS = 5


class Fit(NamedTuple):
    """One piece of work, and the words that name it if it fails."""

    work: Callable[[], Any]
    what: str


def read_seed(random_state: Any) -> int:
    """One whole number that settles every random choice of a run. None draws a fresh one."""
    if isinstance(random_state, np.random.Generator | np.random.RandomState | None):
        return int.from_bytes((random_state or np.random.default_rng()).bytes(4))
    return whole("random_state", random_state, 0) % 2**32


def derived_seed(seed: int, number: int) -> int:
    """The seed of the numbered fit of a run."""
    return int(np.random.SeedSequence([seed, number]).generate_state(1)[0] >> 1)


def last_step(estimator: Any) -> tuple[str, Any]:
    """The model that ends a pipeline, and the prefix of its parameters."""
    prefix = ""
    while hasattr(estimator, "steps"):
        name, estimator = estimator.steps[-1]
        prefix += f"{name}__"
    return prefix, estimator


def prepared(fitted: Any, features: Any) -> Any:
    """Features as the last step of a fitted pipeline receives them."""
    while hasattr(fitted, "steps"):
        features = fitted[:-1].transform(features) if len(fitted.steps) > 1 else features
        fitted = fitted.steps[-1][1]
    return features


def model_name(estimator: Any) -> str:
    """What results call an estimator that the user has not named."""
    return type(last_step(estimator)[1]).__name__


def check_estimator(estimator: Any, argument: str = "estimator") -> None:
    """Refuse what is not a classifier in scikit-learn's style."""
    from sklearn.base import RegressorMixin

    if isinstance(estimator, type):
        raise InputError(f"{argument} is a class. Pass an instance: {estimator.__name__}().")
    if isinstance(estimator, Mapping):
        raise InputError(f"{argument} must be one estimator here. Only holdout and cross_validate take several.")
    if not all(hasattr(estimator, method) for method in ("fit", "predict", "get_params")):
        raise InputError(
            f"{argument} must be a scikit-learn classifier or pipeline, with fit, predict and get_params, but is a "
            f"{type(estimator).__name__}. For several, pass {{'A': …, 'B': …}}; for predictions, use evaluate_folds."
        )
    if isinstance(last_step(estimator)[1], RegressorMixin):
        raise InputError(f"{argument} is a {model_name(estimator)}, which predicts numbers. Pass a classifier.")


def find_parameter(estimator: Any, name: Any) -> str:
    """A parameter's full name. In a pipeline, the last step's parameters need no prefix."""
    names, prefix = list(estimator.get_params()), last_step(estimator)[0]
    for full in (name, f"{prefix}{name}"):
        if full in names:
            return str(full)
    close = [each for each in names if each.endswith(f"__{name}")] or get_close_matches(f"{prefix}{name}", names, n=1)
    hint = f"Did you mean {close[0]!r}?" if close else f"Its parameters are {listing(names, 20)}."
    raise InputError(f"param_name: {type(estimator).__name__} has no parameter {name!r}. {hint}")


def seeded_copy(estimator: Any, seed: int, params: Mapping[str, Any] | None = None) -> Any:
    """An unfitted copy with these parameters, in which every `random_state` that was None is set."""
    from sklearn.base import clone

    copy = clone(estimator)
    if params:
        copy.set_params(**{name: clone(value, safe=False) for name, value in params.items()})
    unseeded: list[str] = []
    for name, value in copy.get_params().items():
        if value is None and name.rpartition("__")[2] == "random_state":
            unseeded.append(name)
        elif hasattr(value, "get_n_splits") and getattr(value, "random_state", 0) is None:
            value.random_state = seed  # A splitter inside a search. Cloning has copied it.
    if unseeded:
        copy.set_params(**{name: derived_seed(seed, place) for place, name in enumerate(unseeded)})
    return copy


def _attempt(fit: Fit) -> Any:
    try:
        return fit.work()
    except Exception as error:
        raise InputError(f"{fit.what}: {type(error).__name__}: {error}") from error


def run(fits: Sequence[Fit], n_jobs: int | None) -> list[Any]:
    """Each fit's result, in order."""
    from sklearn.utils.parallel import Parallel, delayed
    from tqdm import tqdm

    if n_jobs is not None and (not isinstance(n_jobs, int | np.integer) or n_jobs == 0):
        raise InputError(f"n_jobs must be a number of processes, or -1 for one a core, but is {n_jobs!r}.")
    results = Parallel(n_jobs=n_jobs, return_as="generator")(delayed(_attempt)(fit) for fit in fits)
    with tqdm(results, "Fitting", len(fits), leave=False, unit="fit", delay=_QUIET_SECONDS) as progress:
        return list(progress)
