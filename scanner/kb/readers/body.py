"""Tells the data under a header from the rows that only lay them out: headings, totals and footnotes."""

import re
from typing import NamedTuple

import numpy as np

from scanner.kb.numbering import Mask
from scanner.kb.readers.grid import Cells, Grid
from scanner.kb.readers.sheet import TextColumn
from scanner.kb.readers.totals import summary_rows
from scanner.kb.readers.values import is_value

_MAX_FOOTNOTES = 15
_REMARK = re.compile(r"[#*(†]|\[\w{1,2}\]|\w+: |\d\) ")


class Data(NamedTuple):
    rows: Mask
    sections: TextColumn | None
    """Where headings part the rows into sections, the heading of each."""
    has_subtotals: bool


def data_rows(body: Grid, titles: Cells, caption: str | None, notes: list[str]) -> Data:
    """`caption` is what stands over the header; None if there are to be no sections."""
    is_header = np.zeros(len(body), bool)
    if sum(map(bool, titles)) > 1:
        is_header = np.logical_and.reduce([c.holds(t) for c, t in zip(body.columns, titles, strict=False)])
    kept = ~is_header
    if (start := _footnotes(body)) < len(body):
        notes.append(f"{body.place(start)}: skipped the notes from here to the end")
        kept[start:] = False
    if (aside := kept & _asides(body, titles)).any():
        notes.append(
            f"{body.place(int(aside.argmax()))}: skipped what stands beside the table, below its end"
        )
        kept &= ~aside
    if totals := summary_rows(body, kept.nonzero()[0]):
        more = f", and {len(totals) - 1:,} more" * (len(totals) > 1)
        notes.append(f"{body.place(totals[0])}: skipped this row of totals{more}")
        kept[totals] = False
    has_subtotals = bool(totals and kept[: totals[0]].any() and kept[totals[0] :].any())
    headings = _headings(body, kept, is_header, totals)
    if caption is None or not headings.any():
        return Data(kept, None, has_subtotals)
    notes.append(f"{body.place(int(headings.argmax()))}: read this and its like as headings of sections")
    names = [caption, *("".join(body.row(at)).rstrip(":") for at in headings.nonzero()[0].tolist())]
    return Data(kept & ~headings, TextColumn(names, headings.cumsum()).respelled({}), has_subtotals)


def _footnotes(body: Grid) -> int:
    """Where the remarks under a table start: they are short of cells, and marked or set apart."""
    start = len(body)
    if not start or (usual := np.median(body.filled)) <= 1:
        return start
    for at in range(start - 1, max(start - 1 - _MAX_FOOTNOTES, 0), -1):
        first = next(filter(None, body.row(at)))
        # A comma that nobody quoted parts a remark in two.
        if body.filled[at] > 1 and not (body.sizes[at] < usual and re.match(r"\w+: ", first)):
            break
        if body.after_gap[at] or _REMARK.match(first):
            start = at
    return start


def _asides(body: Grid, titles: Cells) -> Mask:
    """Rows that are there only for what was jotted down to the right of the table."""
    width = max((at + 1 for at, title in enumerate(titles) if title), default=len(titles))
    inside = [~column.blank for column in body.columns[:width]]
    return ~np.logical_or.accumulate(np.logical_or.reduce(inside)[::-1])[::-1]


def _headings(body: Grid, kept: Mask, is_header: Mask, totals: list[int]) -> Mask:
    """A name alone in its row may be a thing of which nothing is known, so a heading needs more signs."""
    lone = kept & (body.filled == 1)
    none = np.zeros(len(body), bool)
    if not lone.any() or np.count_nonzero(lone) > np.count_nonzero(kept & ~lone):
        return none
    places = lone.nonzero()[0]
    names = ["".join(body.row(at)) for at in places.tolist()]
    if lone[-1] or (np.diff(places) == 1).any() or any(is_value(name) and len(name) != 4 for name in names):
        return none
    if is_header[places + 1].all():
        return lone
    if len(places) < 2 or places[0] > 0:
        return none
    later = places[1:]
    set_apart = (body.after_gap[later] | np.isin(later - 1, totals)).all()
    others = next(column for column in body.columns if any(column.texts)).take(kept & ~lone).texts
    # Short names in capitals, such as IBM, are as likely things.
    in_capitals = (
        all(map(str.isupper, names)) and max(map(len, names)) > 4 and not any(map(str.isupper, others))
    )
    stand_out = in_capitals or all(name.endswith(":") for name in names)
    return lone if set_apart or stand_out or not any(others) else none
