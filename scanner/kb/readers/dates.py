"""Dates as files spell them: `2010-03-28-08:00`, `2010`, `28.03.2010`, `Mar 28, 2010 5:30 PM`."""

import re
from collections.abc import Sequence

from scanner.schema.tables import COUNTS, DateOrder
from scanner.text.english import MONTHS
from scanner.text.numbers import read_date

_ZONES = {"est": "-5", "edt": "-4", "cst": "-6", "cdt": "-5", "mst": "-7", "mdt": "-6", "pst": "-8"}
_ZONES |= {"pdt": "-7", "cet": "+1", "cest": "+2"}
ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[-+]\d\d:\d\d)?)?", re.ASCII)
_COUNT = re.compile(r"\d{5,13}(\.\d+)?", re.ASCII)
_GAPS = re.compile(r"\u202f|(?<=[a-z]{3})(?=\d)|(?<=\d,)(?=\d{4})")
_MONTH = re.compile(r"[a-z]{3,9} \d{4}")
_YEAR = re.compile(r"(\d{4})(?:-(\d\d))?(?:Z|[-+]\d\d:\d\d)?", re.ASCII)
_DATE = re.compile(
    r"""(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\ )?
        (?P<a>\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?(?P<mark>[-/.]|\.?\ )
        (?P<b>\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?(?:(?P=mark)|[.,]?\ )
        (?P<c>\d{1,4})
        (?:(?:t|,?\ )(?P<hour>\d\d?):(?P<minute>\d\d)(?P<second>:\d\d(?:\.\d+)?)?\s?(?P<half>[ap]m)?)?
        \ ?(?:z|utc|gmt|(?P<named>[a-z]{3,4})|(?:utc|gmt)?(?P<zone>[-+]\d\d?)(?P<part>:?\d\d)?)?""",
    re.VERBOSE | re.ASCII,
)


def parse_date(text: str, order: DateOrder = "ymd") -> float | None:
    """Seconds since 1970. A year or a month is its first day, and a day's time zone is ignored.

    `order` is only consulted for all-digit dates that do not start with their year.
    """
    if order in COUNTS and _COUNT.fullmatch(text):
        start, seconds, places = COUNTS[order]
        return round((float(text) - start) * seconds, places)
    if ISO.fullmatch(text) or (len(text) == 8 and text.isdigit()):
        return read_date(text)
    if match := _YEAR.fullmatch(text):
        return read_date(f"{match[1]}-{match[2] or '01'}-01")
    text = _GAPS.sub(" ", text.lower())
    match = _DATE.fullmatch(f"1 {text}" if _MONTH.fullmatch(text) else text)
    day = match and _day(match["a"], match["b"], match["c"], match["mark"], order)
    if not match or not day or (match["named"] and not (match["hour"] and match["named"] in _ZONES)):
        return None
    if not match["hour"]:
        return read_date(day)
    zone = _ZONES.get(match["named"]) or match["zone"] or "+0"
    hour = int(match["hour"]) % 12 + 12 * (match["half"] == "pm") if match["half"] else int(match["hour"])
    clock = f"{hour:02}:{match['minute']}{match['second'] or ''}"
    return read_date(f"{day}T{clock}{zone[0]}{zone[1:]:0>2}{match['part'] or ''}")


def date_orders(texts: Sequence[str]) -> list[DateOrder]:
    """The orders under which all of `texts` are dates: just "ymd" if the order makes no difference."""
    orders: tuple[DateOrder, ...] = ("ymd", "dmy", "mdy")
    fitting: list[DateOrder] = []
    for order in orders:
        if all(parse_date(text, order) is not None for text in texts):
            fitting.append(order)
            if order == "ymd":
                break
    return fitting


def counted_from(numbers: Sequence[str]) -> DateOrder | None:
    """How numbers that are known to be dates count: 20100328, 40265 and 1269734400 are one day."""
    if not numbers or not all(map(_COUNT.fullmatch, numbers)):
        return None
    low, high = min(map(float, numbers)), max(map(float, numbers))
    if high < 80_000:
        return "excel"
    if low >= 1e11 and high < 4.2e12:
        return "unix_ms"
    return "unix" if low >= 1e8 and high < 4.2e9 else "ymd" if date_orders(numbers) == ["ymd"] else None


def _day(first: str, second: str, third: str, mark: str, order: DateOrder) -> str | None:
    if len(first) == 4 and first.isdigit():
        year, month, day = first, second, third
    elif first in MONTHS:
        month, day, year = first, second, third
    elif second in MONTHS:
        day, month, year = first, second, third
    elif mark == " " or (mark == "." and len(third) < 4 and len(first + second) < 4):
        return None  # "1.2.10" is a version
    elif order == "dmy":
        day, month, year = first, second, third
    elif order == "mdy" and mark != ".":
        month, day, year = first, second, third
    else:
        return None
    month = str(MONTHS.get(month, month))
    if len(year) == 2:
        year = ("19" if year >= "69" else "20") + year  # as POSIX has it
    return f"{year}-{month:0>2}-{day:0>2}" if len(year) == 4 and (month + day).isdigit() else None
