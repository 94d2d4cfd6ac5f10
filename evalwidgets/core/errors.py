"""How the package refuses bad input and warns of doubtful input."""

import inspect
import warnings


class InputError(ValueError):
    """Input that cannot be evaluated. The message names the argument, what was found and the cure.

    >>> import evalwidgets as ew
    >>> try:
    ...     ew.evaluate(["cat", "dog"], [0.2, 0.9])
    ... except ew.InputError as error:
    ...     print("pos_label" in str(error))
    True
    """


class EvaluationWarning(UserWarning):
    """Input that can be evaluated, but may not be what was meant.

    >>> import warnings
    >>> import evalwidgets as ew
    >>> with warnings.catch_warnings(action="ignore", category=ew.EvaluationWarning):
    ...     ew.evaluate([1, 0], [0.2, 0.9]).auc
    0.0
    """


def warn(message: str) -> None:
    """Raise an `EvaluationWarning` that points at the user's line, however deep the call."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__name__", "").startswith("evalwidgets."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, EvaluationWarning, stacklevel=level)
