"""Numbers, dates and truth values that are written as text.

A column is read as a whole, because one value cannot tell "1,234" or "01/02/2024" from its twin:
`guess_spelling` finds the one way of writing that fits every value, and `read_values` applies it.
"""

import re
from collections.abc import Callable, Collection, Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from scanner.errors import KBError
from scanner.kb.readers.dates import date_orders, parse_date
from scanner.schema.schema import Kind
from scanner.schema.tables import DateOrder, Mark

NULLS = frozenset(["", "NULL", "null", "\\N", "N/A", "n/a", "#N/A"])
"""What is missing in any column."""
PLACEHOLDERS = NULLS | {"NA", "na", "Null", "NaN", "nan", "NAN", "None", "none", "nil", "-", "--", "–", "—"}
PLACEHOLDERS |= {"?", ".", "..", "n.a.", "unknown", "Unknown", "TBD", "#DIV/0!", "#VALUE!", "#REF!", "NaT"}
PLACEHOLDERS |= {"#NUM!", "#NAME?", "#NULL!"}
"""What is missing among numbers, dates or truth values. In text, "NA" may be Namibia."""
TRUTHS = {"true": 1.0, "t": 1.0, "yes": 1.0, "y": 1.0, "1": 1.0}
TRUTHS |= {"false": 0.0, "f": 0.0, "no": 0.0, "n": 0.0, "0": 0.0}
GROUPING = " \u00a0\u202f'’"
"""What may part thousands, beside the mark that is not the decimal one."""

CURRENCY = r"(?:US|[ACR]|AU|CA|NZ|HK)?\$|[€£¥₹₩₽₺₪]|USD|EUR|GBP|CHF|CAD|AUD|JPY|CNY|INR|SEK|NOK|DKK|PLN"
_SIGN = f"{CURRENCY}|%"
"""What may stand before a number. A unit may not: "m1" and "GB100" are codes."""
_COUNTED = "second|sec|minute|min|hour|hr|day|night|week|month|year|yr|mile|meter|metre|acre|gram|pound|ton"
_COUNTED += "|tonne|liter|litre|gallon|dollar|euro|point|pt|star|page|piece|pc|unit|item|seat|bed|room"
_UNIT = f"{_SIGN}|kg|g|km|m|cm|mm|mi|lbs?|ft|km/h|mph|kW|min|°C|°F|ml|mg|oz|kWh|hp|ms|[MGT]B|k?m[2²]|kcal"
_UNIT += (
    rf"|[MG]Hz|mAh|(?<= )(?:(?:{_COUNTED})s?|[hlLstVW]|in|inch(?:es)?|ha|mpg|rpm|kr|sq\.? ?(?:ft|mi?|km))"
)
_AMOUNT = re.compile(
    rf"(?P<before>[-+−(]?)(?:(?P<sign>{_SIGN})\s*)?(?P<inner>[-−(]?)(?P<digits>[\d.,][\d.,{GROUPING}]*?)"
    rf"(?P<after>\s?(?P<unit>{_UNIT})?(?P<rate>(?: ?/ ?| per )(?:{_COUNTED}|mo|wk|h|kg|lb))?)(?P<close>\)?)"
)
_PLAIN = re.compile(r"-?(?:(?:0|[1-9]\d{0,14})(?:\.\d*)?|\.\d+|\d{16,}\.\d+)(?:[eE][-+]?\d\d?)?", re.ASCII)
_ALL_PLAIN = re.compile(rf"(?:{_PLAIN.pattern}\n)*+", re.ASCII)
CODE = re.compile(r"0\d+|\d{16,}|\+\d{8,}")
_DIGITS = {
    mark: re.compile(
        rf"(?:\d+|[1-9]\d{{0,2}}(?:(?:,\d\d)*[{other}{GROUPING}]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}
QUANTITY = re.compile(r"(?:\W{1,3}|[A-Z]{3} |(?:ca?|approx)\.? )?\d[\d.,:'’ –-]{0,30}(?:\D{1,12}\d?)?")
"""A number with anything about it: ">1,000", "1.5M", "10-20", "9:30", "12 (est.)"."""
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－", "0123456789.,-")
_EXPONENT = re.compile(r"[-+]?\d+(?:([.,])\d+)?[eE][-+]?\d{1,3}", re.ASCII)


class Spelling(Struct, frozen=True):
    """How the values of one column are written."""

    kind: Kind = "text"
    decimal: Mark = "."
    dates: DateOrder = "ymd"
    unit: str = ""
    """The sign or unit that the numbers carry: "$", "%", "kg"."""


class AmbiguousError(KBError):
    """Values with two readings. `setting` is the field of `Spelling` that must be one of `choices`."""

    def __init__(self, value: str, setting: str, choices: tuple[str, str]) -> None:
        self.value, self.setting, self.choices = value, setting, choices
        doubt = "the day or the month first" if setting == "dates" else "a decimal or a thousands mark"
        super().__init__(f"{value!r} may have {doubt}")


class ValueMismatchError(KBError):
    def __init__(self, value: str, kind: Kind) -> None:
        self.value = value
        super().__init__(f"{value[:60]!r} is not a {kind}")


def guess_spelling(
    texts: Collection[str], decimal: Mark | None = ".", dates: DateOrder | None = None
) -> Spelling:
    """The spelling that fits all of `texts`, which are stripped and best given once each.

    `decimal` and `dates` decide where the values do not. If that one is None, raises `AmbiguousError`.
    Codes, which have leading zeros or more digits than a float holds, are text.
    """
    values = [text for text in texts if text not in PLACEHOLDERS]
    if not values:
        return Spelling()
    if all(value.lower() in TRUTHS and not value.isdigit() for value in values):
        # A lone "F" or "N" is more likely a sex or a direction.
        initials = {value[0].lower() for value in values}
        if initials in ({"t", "f"}, {"y", "n"}) or all(len(value) > 1 for value in values):
            return Spelling("boolean")
    return _as_numbers(values, decimal) or _as_dates(values, dates) or Spelling()


def read_values(texts: Sequence[str], spelling: Spelling) -> NDArray[np.float64]:
    """Numbers, seconds since 1970, or 1 and 0; NaN for what is missing. Raises `ValueMismatchError`."""
    if spelling.kind == "number" and spelling.decimal == "." and _are_plain(texts):
        return np.fromiter(map(float, texts), np.float64, len(texts))
    read = value_reader(spelling)
    values = np.full(len(texts), np.nan)
    for position, text in enumerate(texts):
        if text not in PLACEHOLDERS:
            if (value := read(text)) is None:
                raise ValueMismatchError(text, spelling.kind)
            values[position] = value
    return values


def value_reader(spelling: Spelling) -> Callable[[str], float | None]:
    """The function that reads one value, and gives None if it is not spelled so."""
    if spelling.kind == "boolean":
        return lambda text: TRUTHS.get(text.lower())
    if spelling.kind == "date":
        return lambda text: parse_date(text, spelling.dates)
    return lambda text: _number(text, spelling.decimal)


def is_value(text: str) -> bool:
    """Whether this is a number or a date in any spelling."""
    if _number(text, ".") is not None or _number(text, ",") is not None:
        return True
    return parse_date(text, "dmy") is not None or parse_date(text, "mdy") is not None


def sorts_wrongly(texts: Collection[str]) -> bool:
    """Whether most of this text is numbers or dates, and not all written to one width, as "09:30" is."""
    values = [text for text in map(str.strip, texts) if text not in PLACEHOLDERS]
    dates = [text for text in values if parse_date(text, "dmy") or parse_date(text, "mdy")]
    quantities = {*dates, *filter(QUANTITY.fullmatch, values)}
    if 2 * len(quantities) < len(values) or len(values) < 2:
        return False
    return len({re.sub(r"\d", "0", text) for text in values}) > 1 or not all(d[:4].isdigit() for d in dates)


def is_categorical(distinct: int, total: int) -> bool:
    """Whether text with so many distinct values among so many is a set of categories."""
    return 0 < distinct < total and (distinct <= min(12, total * 0.75) or distinct <= min(1000, total / 2))


def _are_plain(texts: Sequence[str]) -> bool:
    """One match of a whole column is several times quicker than one for each cell."""
    whole = "\n".join(texts) + "\n"
    return whole.count("\n") == len(texts) and bool(_ALL_PLAIN.fullmatch(whole))


def _as_numbers(values: list[str], decimal: Mark | None) -> Spelling | None:
    unusual = [] if _are_plain(values) else [value for value in values if not _PLAIN.fullmatch(value)]
    if not unusual and (decimal == "." or "." not in "".join(values)):
        return Spelling("number")
    marks: list[Mark] = [".", ","]
    doubtful = None
    for value in values:
        if (value.isdigit() or marks == ["."]) and _PLAIN.fullmatch(value):
            continue
        readings = {mark: found for mark in marks if (found := _number(value, mark)) is not None}
        marks = list(readings)
        if not marks or CODE.fullmatch(value):
            return None
        doubtful = doubtful or (value if len(set(readings.values())) > 1 else None)
    units = {_unit(match) for value in unusual if (match := _AMOUNT.fullmatch(value))} - {""}
    units -= {unit for unit in units if {f"{unit}s", f"{unit}es"} & units and unit != "m"}
    # Among percentages, 0.25 may mean 25%.
    if len(units) > 1 or (units == {"%"} and any(re.fullmatch(r"0?[.,]\d*[1-9]\d*", v) for v in values)):
        return None
    if doubtful and len(marks) > 1:
        if decimal is None:
            raise AmbiguousError(doubtful, "decimal", (".", ","))
        marks = [decimal]
    return Spelling("number", marks[0], unit=units.pop() if units else "")


def _unit(amount: re.Match[str]) -> str:
    return (amount["sign"] or amount["unit"] or "") + (amount["rate"] or "")


def without_unit(text: str) -> str:
    """A number less what follows its digits."""
    match = _AMOUNT.fullmatch(text)
    return text[: match.start("after")] + match["close"] if match else text


def _number(text: str, decimal: Mark) -> float | None:
    if (decimal == "." or text.isdigit()) and _PLAIN.fullmatch(text):
        return float(text)
    if not text.isascii():
        text = text.translate(_FULL_WIDTH)
    if text.endswith("-") and text[0].isdigit():  # as accounting programs write it
        text = f"-{text[:-1]}"
    if exponent := _EXPONENT.fullmatch(text):
        value = float(text.replace(",", "."))
        return value if exponent[1] in (None, decimal) and np.isfinite(value) else None
    match = _AMOUNT.fullmatch(text)
    if not match or not _DIGITS[decimal].fullmatch(match["digits"]):
        return None
    signs = match["before"] + match["inner"]
    if signs.count("(") != len(match["close"]):
        return None
    value = float(re.sub(rf"[^\d{decimal}]", "", match["digits"]).replace(",", "."))
    return None if np.isinf(value) else -value if signs.strip("+") else value


def _as_dates(values: list[str], preferred: DateOrder | None) -> Spelling | None:
    orders = date_orders(values)
    if len(orders) > 1 and preferred not in orders:
        first, second = orders[:2]
        doubtful = next((v for v in values if parse_date(v, first) != parse_date(v, second)), None)
        if doubtful:
            raise AmbiguousError(doubtful, "dates", (first, second))
    return Spelling("date", dates=preferred if preferred in orders else orders[0]) if orders else None
