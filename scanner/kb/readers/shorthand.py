"""Writes out what people abbreviate in a spreadsheet's cells: blanks for "as above", ticks, "1.5M"."""

import re
from dataclasses import replace
from decimal import Decimal

import numpy as np

from scanner.kb.readers.dates import parse_date
from scanner.kb.readers.sheet import TextColumn
from scanner.kb.readers.values import CURRENCY, PLACEHOLDERS, is_value
from scanner.text.numbers import find_numbers, write_date
from scanner.text.tokens import tokenize

_TICKS, _CROSSES = frozenset("✓✔☑✅√"), frozenset("✗✘❌☐")
_QUOTED = re.compile(r'="([^"]*)"|\'(\d{3,})')
"""How exports keep a spreadsheet from taking a code for a number."""
_NIL = re.compile(rf"(?:{CURRENCY}) *[-–]|[-–] *(?:{CURRENCY})")
"""Zero, in the accounting format."""
_FOOTNOTED = re.compile(r"(.*[\d%]) ?(?:[*†‡]{1,3}|(?:\[\w{1,2}\])+)")
_SCALED = re.compile(rf"(-?(?:({CURRENCY}) ?)?)(\d+(?:\.\d\d?)?) ?([A-Za-z]{{1,8}})")
_GROUPS = re.compile(
    r"(?i)\b(region|area|country|continent|state|(sub.?)?category|department|dept|division|team|group|class"
    r"|section|type|year|quarter|month|week|row labels)$|^(day|date)$"
)
_MONTH = re.compile(r"[A-Z][a-z]{2}-\d\d")
_PROBES = 200


def longhand(column: TextColumn, is_text: bool) -> dict[str, str]:
    """The texts that are shorthand, each with what it stands for. `is_text` is the domain file's word."""
    texts = column.texts
    whole = "\n" + "\n".join(texts)
    if '\n="' in whole or "\n'" in whole:
        return {text: match[1] or match[2] or "" for text in texts if (match := _QUOTED.fullmatch(text))}
    if is_text:
        return {}
    if len(texts) <= 8 and (truths := _ticks(texts)):
        return truths
    if months := _months(texts):
        return months
    if 2 * sum(bool(re.search(r"\d", text)) for text in texts[:_PROBES]) < len(texts[:_PROBES]):
        return {}
    return _amounts([text for text in texts if text and not text[-1].isdigit()], texts)


def _ticks(texts: list[str]) -> dict[str, str]:
    """A blank is an unticked box, unless others are crossed out. Beside ticks, an x is a cross."""
    marks = {text: text.lower().rstrip("\ufe0f") for text in texts if text}
    found = set(marks.values())
    if not found or not found <= {"x", *_TICKS, *_CROSSES} or (found == {"x"} and "" not in texts):
        return {}
    ticked = found & _TICKS or found & {"x"}
    truths = {text: "yes" if mark in ticked else "no" for text, mark in marks.items()}
    return truths | ({"": "no"} if found == ticked and "" in texts else {})


def _months(texts: list[str]) -> dict[str, str]:
    """Spreadsheets write a month as "Mar-24". That is no day if few numbers go with many months."""
    if not all(not text or (_MONTH.fullmatch(text) and is_value(f"1-{text}")) for text in texts):
        return {}
    months = {text: write_date(parse_date(f"1-{text}") or 0)[:7] for text in texts if text}
    years = [int(text[-2:]) for text in months]
    return months if years and max(years) - min(years) < min(len(months) // 3, 27) else {}


def _amounts(odd: list[str], texts: list[str]) -> dict[str, str]:
    """Only if that makes numbers of them all: a seat 12B or a room 4* is none."""
    matches = [match for text in odd if (match := _SCALED.fullmatch(text))]
    is_money = any(match[2] for match in matches)
    scales = {suffix: _scale("$" * is_money + f"1{suffix}") for suffix in {match[4] for match in matches}}
    scaled = [match for match in matches if scales[match[4]] >= 1000]
    is_sure = is_money or any("." in match[3] or len(match[4]) > 1 for match in scaled)
    found = {
        match[0]: f"{match[1]}{(Decimal(match[3]) * int(scales[match[4]])).normalize():f}"
        for match in scaled
        if is_sure or match[4] == "k"
    }
    found |= dict.fromkeys(filter(_NIL.fullmatch, odd), "0")
    found |= {text: match[1] for text in odd if (match := _FOOTNOTED.fullmatch(text))}
    meant = (found.get(text, text) for text in texts)
    return found if found and all(text in PLACEHOLDERS or is_value(text) for text in meant) else {}


def _scale(text: str) -> float:
    """A cell's suffix means what it would in a question."""
    return next((number.value for number in find_numbers(text, tokenize(text))), 1.0)


def may_be_groups(title: str) -> bool:
    return bool(_GROUPS.search(title))


def names_groups_once(column: TextColumn, beside: TextColumn) -> bool:
    """Whether a leading column is as a pivot table's, which names each group only in its first row."""
    blank = column.blank
    named = np.count_nonzero(~blank)
    if 3 * np.count_nonzero(blank) < len(blank) or named < 2 or blank[0] or beside.blank.any():
        return False
    return bool(len(column.texts) - 1 == named and len(beside.texts) > 1)


def filled_down(column: TextColumn) -> TextColumn:
    above = np.maximum.accumulate(np.where(column.blank, 0, np.arange(len(column.codes))))
    return replace(column, codes=column.codes[above]).take(slice(None))
