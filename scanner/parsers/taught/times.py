"""The dates in a taught form follow the period that was said: another month, or "last month" a month on."""

import re
from collections.abc import Collection, Mapping
from datetime import date, timedelta

from scanner.errors import DataError
from scanner.funql.tree import Call, Form, Literal, call, subforms
from scanner.text.dates import Period, find_periods
from scanner.text.numbers import find_numbers
from scanner.text.tokens import tokenize

_LATER = timedelta(800)
"""After so long, every period that is counted from today has moved."""


def is_relative(text: str, today: date) -> bool:
    return find_periods(text, today) != find_periods(text, today + _LATER)


def as_of(form: Form, text: str, then: date, today: date) -> Form:
    """The form that `text` has today, given the one that it had `then`."""
    before, now = find_periods(text, then), find_periods(text, today)
    if before == now:
        return form
    changes: dict[Form, Form | None] = {}
    for old, new in zip(before, now, strict=False):
        changes |= moved(form, old, new)
    said = [Literal(float(number.value)) for number in find_numbers(text, tokenize(text))]
    if None in changes.values() or has_other_times(form, [*changes, *said]):
        raise DataError(f"its dates were those of {then}, and not all of them follow from its words")
    return replaced(form, changes)


def has_other_times(form: Form, known: Collection[Form]) -> bool:
    """Whether it has a time that was not said, such as the month before. How that would move is unknown."""
    if form in known:
        return False
    return is_time(form) or (isinstance(form, Call) and any(has_other_times(a, known) for a in form.args))


def is_time(form: Form) -> bool:
    """A date, a year, or the text of a month or a quarter."""
    return isinstance(form, Literal) and bool(re.fullmatch(r"'\d{4}-.*|(19|20)\d\d", str(form)))


def moved(form: Form, old: Period, new: Period) -> dict[Form, Form | None]:
    """For each constant of the form that is an end of the `old` period, that end of the `new`, if any."""
    used, changes = set(subforms(form)), dict[Form, Form | None]()
    for ends, others in zip(_ends(old), _ends(new), strict=True):
        for end, other in zip(ends, others, strict=True):
            if end in used:
                # One constant for both ends of a day or a year cannot stand for a longer time.
                changes[end] = other if changes.get(end, other) == other else None
                break
    return changes


def sides(form: Form, period: Period) -> int:
    """How many of the period's two ends the form has."""
    return sum(not set(ends).isdisjoint(subforms(form)) for ends in _ends(period))


def replaced(form: Form, changes: Mapping[Form, Form | None], constructors: Collection[str] = ()) -> Form:
    """All at once. The label in an entity's constant is no value of its own."""
    if form in changes or not isinstance(form, Call) or form.name in constructors:
        return changes.get(form) or form
    return Call(form.name, tuple(replaced(argument, changes, constructors) for argument in form.args))


def _ends(period: Period) -> tuple[list[Form | None], list[Form | None]]:
    """The ways to write its start, and those to write its end."""
    first, last = period.moments
    after = period.last + timedelta(period.last < date.max)
    starts: list[Form | None] = [_date(first)]
    ends: list[Form | None] = [_date(last), _date(after), _date(period.last)]
    years = [Literal(float(day.year)) if period.is_years else None for day in (period.first, period.last)]
    return [*starts, years[0]], [*ends, years[1]]


def _date(moment: date | str) -> Form:
    return call("date", Literal(str(moment)))
