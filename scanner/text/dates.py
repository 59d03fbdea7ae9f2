"""Dates as people type them. Each is a period of whole days: "28/3/2025", "Q3 2024", "the last 30 days".

A date that may be two different days, such as 03/04/2025, is not read, unless another date shows the order.
"""

import calendar
import re
from collections.abc import Callable
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from scanner.text.english import MONTHS
from scanner.text.numbers import ORDINALS, TENS, UNITS, find_numbers, read_ordinal
from scanner.text.tokens import name_key, tokenize

__all__ = ["MONTHS", "Period", "find_periods", "may_have_date"]

Days = tuple[date, date]
Fields = dict[str, str]

_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_SHIFTS = {"this": 0, "current": 0, "last": -1, "previous": -1, "next": 1}
_NEAR_DAYS = {"today": 0, "yesterday": -1, "tomorrow": 1}
_DAYS_IN = {"day": 1, "week": 7}
_MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}
_YEARS_AHEAD = 10
"""A year of two digits is at most so far in the future."""
_DECADES = {f"{tens[:-1]}ies": value for tens, value in TENS.items()}
_HINTS = re.compile(
    r"\d[-/]\d|\d\.\d+\.\d|[qh]\d|0['’]?s|['’]\d|(?:day|week|month|quarter|year|half|century)s?\b"
    rf"|(?<![a-z])(?:tomorrow|[yqm]td|{'|'.join([*MONTHS, *_DECADES])})(?![a-z])",
    re.I,
)
_LINK = re.compile(r"\s*(and|or|,|to|through|until|till|-|–)\s*", re.I)


class Period(NamedTuple):
    """The characters from `start` to `end` mean the days from `first` to `last`."""

    start: int
    end: int
    first: date
    """`date.min` for "more than 30 days ago"."""
    last: date

    @property
    def is_years(self) -> bool:
        return (self.first.month, self.first.day, self.last.month, self.last.day) == (1, 1, 12, 31)

    @property
    def moments(self) -> tuple[str, str]:
        """Its first and last, in ISO 8601."""
        return str(self.first), f"{self.last}T23:59:59"


class _Clock(NamedTuple):
    today: date
    year: int | None
    """The year of a date that states none."""
    day_first: frozenset[bool]
    """What the other dates in the text show of their order, as 28/02/2025 does."""


def may_have_date(text: str) -> bool:
    """A quick test, which most questions fail."""
    return bool(_HINTS.search(text))


def find_periods(text: str, today: date, year: int | None = None) -> list[Period]:
    """From left to right. A date with no year has that of the next, as in "March to May 2025", or `year`."""
    if not may_have_date(text):
        return []
    matches = [(match, read) for pattern, read in _readers() for match in pattern.finditer(text)]
    chosen: list[tuple[re.Match[str], _Reader]] = []
    for match, read in sorted(matches, key=lambda pair: (pair[0].start(), -pair[0].end())):
        if not chosen or chosen[-1][0].end() <= match.start():
            chosen.append((match, read))
    pairs = [(int(m["a"]), int(m["b"])) for m, read in chosen if read is _digits and len(m["a"]) < 4]
    order = frozenset(a > 12 for a, b in pairs if max(a, b) > 12)
    periods: list[Period] = []
    for match, read in reversed(chosen):
        fields = {name: value.lower() for name, value in match.groupdict().items() if value}
        link = _LINK.fullmatch(text, match.end(), periods[-1].start) if periods else None
        days = _read(read, fields, _Clock(today, periods[-1].first.year if link else year, order))
        is_list = link and link[1].lower() in ("or", ",", "and") and "between" not in text.lower()
        if days and link and days[0] > periods[-1].first and not is_list:
            days = _read(read, fields, _Clock(today, periods[-1].first.year - 1, order))
        if days and link and link[1] in "-–":
            periods[-1] = periods[-1]._replace(start=match.start(), first=days[0])
        elif days:
            periods.append(Period(*match.span(), *days))
    return periods[::-1]


_Reader = Callable[[Fields, _Clock], Days]


def _read(read: _Reader, fields: Fields, clock: _Clock) -> Days | None:
    try:
        return read(fields, clock)
    except (ValueError, OverflowError):  # There is no such day, or it is not clear which is meant.
        return None


@cache
def _readers() -> list[tuple[re.Pattern[str], _Reader]]:
    ordinal = rf"\d\d?(?:st|nd|rd|th)|(?:(?:twenty|thirty)[ -])?(?:{'|'.join(ORDINALS)})"
    day, month, shift = rf"{ordinal}|\d\d?", rf"(?P<month>{'|'.join(MONTHS)})", "|".join(_SHIFTS)
    year = rf"(?:(?:[,.]? (?:of |in )?|[-/,]|)(?P<year>\d{{4}}|['’]\d\d|(?:{shift}) year))"
    numeral = rf"(?:\d[\d,.]*|{'|'.join([*TENS, *UNITS])})"
    count = rf"(?P<count>{numeral}(?:[ -](?:hundred(?: and)?|{numeral})){{0,3}})"
    unit, short = "(?P<unit>day|week|month|quarter|year)", "(?P<unit>day|week|month)"
    patterns: dict[str, _Reader] = {
        r"(?P<a>\d{4}|\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)(?P=mark)(?P<c>\d{4}|\d\d?)": _digits,
        r"(?P<year>(?:19|20)\d\d)[-/](?P<month>\d\d)": _month_in_digits,
        r"(?P<month>\d\d?)/(?P<year>(?:19|20)\d\d)": _named,
        rf"(?:(?P<day>{day})[-–])?(?<!top )(?P<last>{day})(?:\.? (?:of )?|-|){month}{year}?": _named,
        rf"(?P<last>{day})-{month}-(?P<year>\d\d)": _named,
        rf"(?P<last>{day})(?= (?:and|or|to) (?:the )?(?:{day}) (?:of )?{month}\b)": _named,
        rf"(?:(?<=since )|(?<!the )(?P<past>last) ){month}(?!{year}|\.? (?:the |\d))": _latest,
        rf"{month}(?:\.? (?:the )?(?:(?P<day>{day}) ?[-–] ?)?(?P<last>{day})\b)?{year}?": _named,
        rf"(?P<unit>[qh])(?P<n>[1-4]){year}?": _part_of_year,
        r"(?P<year>\d{4})[- ]?(?P<unit>[qh])(?P<n>[1-4])": _part_of_year,
        rf"(?P<n>{ordinal}) (?P<unit>quarter|half){year}?": _part_of_year,
        rf"(?P<n>last) (?P<unit>quarter|half){year}": _part_of_year,
        r"(?P<year>\d{3}0|['’]\d0|(?<=the )\d0)['’]?s": _decade,
        rf"(?<=the )(?P<tens>{'|'.join(_DECADES)})": _decade,
        rf"(?P<n>{ordinal})[ -]century": _century,
        r"(?P<year>['’]\d\d)(?!['’])": _whole_year,
        rf"(?P<near>{'|'.join(_NEAR_DAYS)})": _shifted,
        rf"(?<!the )(?<!their )(?<!its )(?<!his )(?<!her )(?<!['’]s )(?P<shift>{shift}) {unit}": _shifted,
        rf"(?<=the )(?P<shift>current) {unit}": _shifted,
        rf"(?:(?<=since )|(?<=after )|(?<=before )|(?<=until ))(?:{count}|an?) {unit}s? ago": _day_ago,
        rf"{count} {unit}s? ago|an? (?P<one>day|week|month|year) ago": _shifted,
        rf"(?<!the )last (?P<weekday>{'|'.join(_WEEKDAYS)})": _last_weekday,
        rf"(?:within the )?(?P<way>last|past|previous|next|coming) {count} {unit}s": _window,
        rf"(?P<way>past|coming|(?<=in the )(?:last|next)(?! year)) {unit}(?! of| in)": _window,
        rf"within the (?P<way>last|past|next|coming) {unit}": _window,
        rf"(?P<way>(?:less|fewer) than|under|at most) {count} {unit}s? ago": _window,
        rf"(?:more than|over|(?P<least>at least)) {count} {unit}s? ago": _older,
        rf"older than {count} {short}s?": _older,
        rf"(?:more than|over|(?P<least>at least)) {count} {short}s? old": _older,
        r"(?P<unit>year|quarter|month)[ -]to[ -]date|(?P<initial>[yqm])td": _to_date,
    }
    edges = r"(?<!\w)(?!(?<=\d[-/.,:])\d)(?:{})(?!\w|[-/.:]\d)"
    return [(re.compile(edges.format(pattern), re.I | re.A), read) for pattern, read in patterns.items()]


def _year(fields: Fields, clock: _Clock) -> int:
    typed, now = fields.get("year", "").lstrip("'’"), clock.today.year
    if typed.isdecimal():
        return int(typed) if len(typed) == 4 else _ending_in(int(typed), now + _YEARS_AHEAD)
    if typed:
        return now + _SHIFTS[typed.split()[0]]
    if clock.year is None:
        raise ValueError("no year")
    return clock.year


def _ending_in(digits: int, latest: int) -> int:
    return latest - (latest - digits) % 100


def _ordinal(typed: str) -> int:
    found = read_ordinal(name_key(typed).split(), 0)
    return found[0] if found else int(typed)


def _number(typed: str) -> float:
    (number,) = find_numbers(typed, tokenize(typed))
    return number.value


def _months(year: int, month: int, count: int = 1) -> Days:
    """`count` months from one, whose number may lie outside the year."""
    (start, first), (end, last) = (divmod(12 * year + month - 1 + n, 12) for n in (0, count - 1))
    return date(start, first + 1, 1), date(end, last + 1, calendar.monthrange(end, last + 1)[1])


def _moved(day: date, count: float, unit: str) -> date:
    if unit in _DAYS_IN:
        return day + timedelta(count * _DAYS_IN[unit])
    last = _months(day.year, day.month + round(count * _MONTHS_IN[unit]))[1]
    return last.replace(day=min(day.day, last.day))


def _around(day: date, unit: str) -> Days:
    """The week, month or other unit that holds a day. Weeks start on Monday."""
    if unit in _DAYS_IN:
        first = day - timedelta(day.weekday() if unit == "week" else 0)
        return first, first + timedelta(_DAYS_IN[unit] - 1)
    return _months(day.year, day.month - (day.month - 1) % _MONTHS_IN[unit], _MONTHS_IN[unit])


def _digits(fields: Fields, clock: _Clock) -> Days:
    a, b, c = (int(fields[name]) for name in "abc")
    if len(fields["a"]) == 4:
        return date(a, b, c), date(a, b, c)
    is_dotted = fields["mark"] == "."
    if len(fields["c"]) < (4 if is_dotted else 2):
        raise ValueError("no year")
    (day_first,) = {True} if is_dotted or a == b else {a > 12} if max(a, b) > 12 else clock.day_first
    day, month = (a, b) if day_first else (b, a)
    return _around(date(_year({"year": fields["c"]}, clock), month, day), "day")


def _month_in_digits(fields: Fields, clock: _Clock) -> Days:
    if int(fields["month"]) == (int(fields["year"]) + 1) % 100:
        raise ValueError("2011-12 is a month or a season")
    return _named(fields, clock)


def _named(fields: Fields, clock: _Clock) -> Days:
    year, month = _year(fields, clock), MONTHS.get(fields["month"]) or int(fields["month"])
    if "last" not in fields:
        return _around(date(year, month, 1), "month")
    first, last = (date(year, month, _ordinal(fields.get(name, fields["last"]))) for name in ("day", "last"))
    return first, last


def _latest(fields: Fields, clock: _Clock) -> Days:
    """ "Since March" and "last March". In March, only the first is this one."""
    month, today = MONTHS[fields["month"]], clock.today
    if clock.year is not None and "past" not in fields:
        return _months(clock.year, month)
    return _months(today.year - (month + ("past" in fields) > today.month), month)


def _part_of_year(fields: Fields, clock: _Clock) -> Days:
    unit = "quarter" if fields["unit"][0] == "q" else "half"
    month = 12 if fields["n"] == "last" else _ordinal(fields["n"]) * _MONTHS_IN[unit]
    return _around(date(_year(fields, clock), month, 1), unit)


def _decade(fields: Fields, clock: _Clock) -> Days:
    """Or a century, for "the 1800s"."""
    year = _DECADES[fields["tens"]] if "tens" in fields else int(fields["year"].lstrip("'’"))
    year = _ending_in(year, clock.today.year) if year < 100 else year
    return _months(year, 1, 1200 if year % 100 == 0 and year < 1900 else 120)


def _century(fields: Fields, clock: _Clock) -> Days:
    return _months(100 * _ordinal(fields["n"]) - 99, 1, 1200)


def _whole_year(fields: Fields, clock: _Clock) -> Days:
    return _months(_year(fields, clock), 1, 12)


def _shifted(fields: Fields, clock: _Clock) -> Days:
    unit = fields.get("unit") or fields.get("one", "day")
    word = fields.get("shift") or fields.get("near")
    count = (_SHIFTS | _NEAR_DAYS)[word] if word else -_number(fields.get("count", "1"))
    return _around(_moved(clock.today, count, unit), unit)


def _day_ago(fields: Fields, clock: _Clock) -> Days:
    return _around(_moved(clock.today, -_number(fields.get("count", "1")), fields["unit"]), "day")


def _last_weekday(fields: Fields, clock: _Clock) -> Days:
    back = (clock.today.weekday() - _WEEKDAYS.index(fields["weekday"]) - 1) % 7 + 1
    return _around(clock.today - timedelta(back), "day")


def _window(fields: Fields, clock: _Clock) -> Days:
    count = _number(fields.get("count", "1")) * (1 if fields["way"] in ("next", "coming") else -1)
    other = _moved(clock.today, count, fields["unit"])
    return min(clock.today, other), max(clock.today, other)


def _older(fields: Fields, clock: _Clock) -> Days:
    then = _moved(clock.today, -_number(fields["count"]), fields["unit"])
    return date.min, then - timedelta("least" not in fields)


def _to_date(fields: Fields, clock: _Clock) -> Days:
    unit = fields.get("unit") or next(name for name in _MONTHS_IN if name[0] == fields["initial"])
    return _around(clock.today, unit)[0], clock.today
