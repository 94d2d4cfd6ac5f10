"""The library's messages, reworded for a reader who has no Python and cannot run anything again."""

import re
from dataclasses import fields, replace
from typing import Any

from evalwidgets.panels.blocks import Block, Note, Plot, Tab

_REWORDINGS = {
    r"If (\w+) scores mean .*, pass greater_is_positive=.+; otherwise check pos_label\.": (
        r"Perhaps \1 scores point to the positive class, or the wrong class was taken as positive."
    ),
    r"If these are predicted labels, pass scores .*": "They may be predicted labels rather than scores.",
    r"An array’s columns must follow labels.*": "Its scores may have been matched to the wrong classes.",
    r"With bins=, only each score's bin is known\..*": "Only each score's bin is known.",
    r"y_true has one class only\..*": "the rows have one class only.",
    r"use cross_validate\.": "cross-validation is needed.",
    r"Pass simpler= for the": "So there is no",
    r" Pass more, or spread the scores out .*": "",
    r" Evaluate (probabilities instead|1 − score)\.": "",
    r" Use (cross_validate|difference\('accuracy'\), .*)\.": "",
    r" Set bootstrap=True\.": "",
    r" For so many classes, pass this widget's .*": "",
}


def for_reader(message: str) -> str:
    """A message without its advice on what to call or pass.

    >>> for_reader("One split has no test of MCC. Use cross_validate.")
    'One split has no test of MCC.'
    """
    for pattern, template in _REWORDINGS.items():
        message = re.sub(pattern, template, message)
    return message


def reworded(part: Any) -> Any:
    """A block, with every note in it as `for_reader` has it."""
    if isinstance(part, Note):
        return replace(part, text=for_reader(part.text)) if isinstance(part.text, str) else part
    if isinstance(part, tuple):
        return tuple(map(reworded, part))
    if isinstance(part, Block | Tab) and not isinstance(part, Plot):
        return replace(part, **{each.name: reworded(getattr(part, each.name)) for each in fields(part)})
    return part
