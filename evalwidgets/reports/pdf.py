"""A report on A4 pages, with vector figures."""

import io
from collections.abc import Iterator
from dataclasses import replace

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from evalwidgets.figures.blocks import fill_axes
from evalwidgets.figures.lettering import PX_PER_INCH
from evalwidgets.figures.page import block_height
from evalwidgets.panels.blocks import Block, Card, Note, Stack, Table
from evalwidgets.reports.report import Report

_PAGE_WIDTH, _PAGE_HEIGHT, _MARGIN = 794, 1123, 36  # A4, in CSS pixels.
_WIDTH, _HEIGHT = _PAGE_WIDTH - 2 * _MARGIN, _PAGE_HEIGHT - 2 * _MARGIN - 20
_GAP = 16
_ROWS_AT_A_TIME = 30


def _pieces(block: Block) -> Iterator[Block]:
    """The block in parts between which a page may end. A heading stays with what follows it."""
    if isinstance(block, Table):
        starts = range(0, max(len(block.rows), 1), _ROWS_AT_A_TIME)
        yield from (replace(block, rows=block.rows[start : start + _ROWS_AT_A_TIME]) for start in starts)
    elif isinstance(block, Stack) and block_height(block, _WIDTH) > _HEIGHT / 2:
        first, *rest = (piece for child in block.children for piece in _pieces(child))
        yield from (replace(block, children=(first,)), *rest)
    else:
        yield block


def _pages(blocks: list[Block]) -> Iterator[list[tuple[Block, int, int]]]:
    """Each page's blocks, with their tops and heights."""
    page: list[tuple[Block, int, int]] = []
    top = 0
    for block in blocks:
        height = min(block_height(block, _WIDTH), _HEIGHT)
        if top + height > _HEIGHT:
            yield page
            page, top = [], 0
        page.append((block, top, height))
        top += height + _GAP
    yield page


def to_pdf(report: Report) -> bytes:
    """The findings and cautions, every view, and the methods."""
    findings = tuple(replace(note, tone="plain" if place else "verdict") for place, note in enumerate(report.findings))
    cautions = tuple(Note(text, tone="caution") for text in report.cautions)
    opening = Card(report.title, report.subtitle, (), (*findings, *cautions))
    methods = Stack(tuple(map(Note, report.methods)), "Methods")
    pages = list(_pages([piece for block in (opening, *report.sections, methods) for piece in _pieces(block)]))
    file = io.BytesIO()
    with PdfPages(file, metadata={"Title": report.title, "Creator": "evalwidgets", "CreationDate": None}) as document:
        for number, page in enumerate(pages, 1):
            figure = Figure((_PAGE_WIDTH / PX_PER_INCH, _PAGE_HEIGHT / PX_PER_INCH), facecolor="white")
            figure.set_layout_engine("none")
            for block, top, height in [*page, (Note(f"Page {number} of {len(pages)}"), _HEIGHT + _GAP, 20)]:
                bottom = 1 - (_MARGIN + top + height) / _PAGE_HEIGHT
                area = (_MARGIN / _PAGE_WIDTH, bottom, _WIDTH / _PAGE_WIDTH, height / _PAGE_HEIGHT)
                fill_axes(block, figure.add_axes(area))
            document.savefig(figure, facecolor="white", bbox_inches=figure.bbox_inches)
    return file.getvalue()
