"""Measuring, wrapping and shortening text, in CSS pixels and with no renderer."""

import unicodedata
from bisect import bisect_right
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.ft2font import FT2Font

PX_PER_INCH = 96
PT_PER_PX = 72 / PX_PER_INCH
LEADING = 1.35
_FAMILY = "DejaVu Sans"  # It ships with matplotlib, so a figure is the same everywhere.
_HINTING_SLACK = 1.02


def _font(family: str, bold: bool = False) -> FT2Font:
    return get_font(findfont(FontProperties(family=[family], **_face(bold))))


def _face(bold: bool) -> dict[str, Any]:
    return {"weight": "bold" if bold else "normal", "style": "normal", "stretch": "normal", "variant": "normal"}


@cache
def _has_weight(family: str, weight: int) -> bool:
    return any(entry.name == family and entry.weight == weight for entry in fontManager.ttflist)


@cache
def _family_with(character: str) -> str | None:
    """The family that draws `character`: the usual one, or else the plainest installed one that has it."""
    if _font(_FAMILY).get_char_index(ord(character)):
        return _FAMILY
    # "Last Resort" claims every character, and draws a box for it.
    names = {entry.name for entry in fontManager.ttflist if not entry.name.startswith(("Last", "."))}
    ranked = sorted((name for name in names if _has_weight(name, 400)), key=lambda n: ("Sans" not in n, len(n), n))
    return next((name for name in ranked if _font(name).get_char_index(ord(character))), None)


def printable(text: str) -> str:
    """`text` on one line, with its code point in place of any character that no installed font has."""

    def spell(character: str) -> str:
        category = unicodedata.category(character)
        if category in {"Cc", "Zl", "Zp"}:
            return " "
        if category != "Cs" and _family_with(character):
            return character
        return "" if category == "Cf" else f"[U+{ord(character):04X}]"

    return text if text.isascii() and text.isprintable() else "".join(map(spell, text))


def text_style(text: str, size: float, bold: bool = False) -> dict[str, Any]:
    """The properties with which matplotlib draws printable `text` literally, whatever the rcParams say."""
    others = sorted({_family_with(character) or _FAMILY for character in set(text) - {"\n"}} - {_FAMILY})
    bold = bold and all(_has_weight(family, 700) for family in others)
    font = FontProperties(family=[_FAMILY, *others], size=size * PT_PER_PX, **_face(bold))
    return {"fontproperties": font, "usetex": False, "parse_math": False}


@cache
def _advance(character: str, bold: bool) -> float:
    family = _family_with(character) or _FAMILY
    font = _font(family, bold and _has_weight(family, 700))
    font.set_size(100, 72)
    return font.load_char(ord(character)).linearHoriAdvance / 65536 / 100


@lru_cache(maxsize=4096)
def _ems(text: str, bold: bool) -> float:
    return _HINTING_SLACK * sum(_advance(character, bold) for character in printable(text))


def measure(text: str, size: float, bold: bool = False) -> float:
    """The width of `text` on one line."""
    return size * _ems(text, bold)


def shorten(text: str, width: float, size: float, bold: bool = False) -> str:
    """`text` cut to `width`. The middle goes, since names often differ only at the end."""
    if measure(text, size, bold) <= width + 1e-6:
        return text

    def cut(kept: int) -> str:
        return text[: kept - kept // 2].rstrip() + "…" + text[len(text) - kept // 2 :].lstrip()

    kept = bisect_right(range(len(text)), width, key=lambda count: measure(cut(count), size, bold)) - 1
    return cut(kept) if kept >= 0 else ""


def wrap(
    text: str, width: float, size: float, bold: bool = False, *, most: int | None = None, indent: float = 0
) -> list[str]:
    """Break `text` into at `most` so many lines. The first starts at `indent`, and is empty if no word fits there."""
    lines: list[str] = []
    rest = printable(text).strip()
    while rest:
        room = width - (0 if lines else indent)
        if len(lines) + 1 == most:
            return [*lines, shorten(rest, room, size, bold)]
        ends = accumulate(measure(character, size, bold) for character in rest)
        end = next((index for index, right in enumerate(ends) if right > room + 1e-6), len(rest))
        if end < len(rest):
            gap = rest.rfind(" ", 0, end + 1)
            joint = max(rest.rfind(mark, 0, end) for mark in "-_/") + 1
            end = gap if gap > 0 else 0 if indent and not lines else joint or max(end, 1)
        lines.append(rest[:end].rstrip())
        rest = rest[end:].lstrip()
    return lines
