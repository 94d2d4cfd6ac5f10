"""Shares out the options of `from_predictions` between the result and the widget."""

import inspect
from typing import Any


def split_options(widget: type, options: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The options that are about the input, and those that the widget itself takes."""
    own = inspect.signature(widget).parameters.keys() - {"labels"}  # Given here, they describe the input.
    return (
        {name: value for name, value in options.items() if name not in own},
        {name: value for name, value in options.items() if name in own},
    )
