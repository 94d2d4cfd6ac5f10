"""The library's messages, reworded for someone at a command line."""

import re

_QUOTED = r"""(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_COLUMN = rf"(?:\[{_QUOTED}\])? \(column (?P<column>{_QUOTED})\)"
_REWORDINGS = {
    rf"y_true{_COLUMN}": r"--truth column \g<column>",
    rf"y_score{_COLUMN}": r"--score column \g<column>",
    rf"y_pred{_COLUMN}": r"--pred column \g<column>",
    rf"sample_weight{_COLUMN}": r"--weight column \g<column>",
    rf"\bby{_COLUMN}": r"--by column \g<column>",
    r"\by_score(?:\['\w+'\])?(?= has \d+ col| has the col| has no value| has col| is inf| do not)": "--score",
    r"The true labels come first; .*": "Scores belong in --score.",
    r"Bin numbers with pd\.cut.*": "Add a column that bins or merges the values.",
    r"To set one class against the rest, pass \(labels.*": "Correct any misspelt class, or leave out --pos-label.",
    r"pass scores such as predict_proba's to see the whole curve": "give them with --pred",
    r"An array’s columns must follow labels.*": "Check that each --score column is named after the right class.",
    r"pass greater_is_positive=\{.*\}(?=; otherwise)": "negate that column (--lower-is-positive turns every --score)",
    r"as predict_proba's would\. Only column \d+ is used\..*": "so only the positive class’s is used.",
    r"missing='drop'": "--drop-missing",
    r"greater_is_positive=False": "--lower-is-positive",
    r"pass greater_is_positive=True": "leave out --lower-is-positive",
    rf"na_values=\[(?P<value>{_QUOTED})\]": r"--na \g<value>",
    r"\bpos_label=": "--pos-label ",
    r"\bpos_label\b": "--pos-label",
    r"\b(?P<option>sheet|decimal|encoding|threshold)=": r"--\g<option> ",
    r"\bsample_weight\b": "--weight",
}
_RULES = [(re.compile(pattern), template) for pattern, template in _REWORDINGS.items()]
_ANY = re.compile("|".join([*(re.sub(r"\?P<\w+>", "?:", pattern) for pattern in _REWORDINGS), _QUOTED]))


def with_flags(message: str) -> str:
    """A message with flags in place of Python's keywords. What it quotes from the user's file stays as it is.

    >>> with_flags("y_true (column 'pos_label') has gaps. Pass missing='drop'.")
    "--truth column 'pos_label' has gaps. Pass --drop-missing."
    """

    def reword(found: re.Match[str]) -> str:
        matches = ((rule.match(message, found.start()), template) for rule, template in _RULES)
        return next((match.expand(template) for match, template in matches if match), found[0])

    return _ANY.sub(reword, message)
