"""Columns with their kinds worked out, and their cells read as values."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Sequence
from functools import cached_property
from itertools import compress

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from scanner.errors import KBError
from scanner.kb.readers import values
from scanner.kb.readers.dates import ISO, counted_from
from scanner.kb.readers.sheet import Sheet, TextColumn
from scanner.kb.readers.values import NULLS, PLACEHOLDERS, AmbiguousError, Spelling, ValueMismatchError
from scanner.kb.tabular import vocabulary
from scanner.kb.tabular.variants import spelling_variants
from scanner.schema.tables import Column, Storage, Table

_SAMPLE = 200
_STRAY_SHARE = 0.05
_TENTH_RELEASE = re.compile(r"\d+\.[1-9]\d*0")
"""As a number, version 1.10 would be version 1.1."""
_PARTIAL_DATE = re.compile(r"\d{4}(-\d\d(-\d\d(Z|[-+]\d\d:\d\d))?)?")


@dataclasses.dataclass(frozen=True, eq=False)
class Field:
    name: str
    words: tuple[str, ...]
    column: TextColumn
    spelling: Spelling
    missing: frozenset[str]
    """The texts, beside the usual ones, that stand for no value."""
    values: NDArray[np.float64]
    """The value of each of the column's texts: NaN if it is missing, and 0 if the field is text."""
    doubt: str = ""
    respelled: tuple[tuple[str, str], ...] = ()

    @cached_property
    def present(self) -> NDArray[np.bool_]:
        """Marks the rows that have a value."""
        return ~np.isnan(self.values)[self.column.codes]

    @cached_property
    def count(self) -> int:
        return int(self.present.sum())

    @cached_property
    def whole(self) -> bool:
        numbers = self.values[~np.isnan(self.values)]
        return self.spelling.kind == "number" and bool(((numbers % 1 == 0) & (abs(numbers) < 2**53)).all())

    @cached_property
    def keys(self) -> list[str | None]:
        """Each of the column's texts as keys and labels have it: "7.0" is "7"."""
        texts, absent = self.column.texts, np.isnan(self.values)
        keys: list[str | None] = list(texts)
        if self.whole and (not "".join(texts).isdigit() or re.search(r"\n0\d", "\n".join(["", *texts]))):
            keys = list(map(str, np.nan_to_num(self.values).astype(np.int64).tolist()))
        for position in absent.nonzero()[0].tolist():
            keys[position] = None
        return keys

    @cached_property
    def distinct(self) -> frozenset[str]:
        return frozenset(filter(None, self.keys))

    @cached_property
    def sample(self) -> list[str]:
        """Up to `_SAMPLE` of the keys, evenly spread."""
        return list(filter(None, self.keys[:: len(self.keys) // _SAMPLE + 1]))

    @cached_property
    def counts_from_one(self) -> bool:
        """Whether these whole numbers are 1, 2, 3 and so on, with few gaps."""
        return bool(np.nanmin(self.values) >= 0 and np.nanmax(self.values) <= 1.1 * len(self.distinct))

    @property
    def unique(self) -> bool:
        return 0 < self.count <= len(self.column.texts) and len(self.distinct) == self.count

    @property
    def is_text(self) -> bool:
        return self.spelling.kind == "text"

    def cells(self) -> list[str | None]:
        return list(map(self.keys.__getitem__, self.column.codes.tolist()))

    def storage(self) -> Storage:
        kind, texts = self.spelling.kind, self.column.texts
        absent = sorted(texts[position] for position in np.isnan(self.values).nonzero()[0].tolist())
        found = Storage(self.column.padding, tuple(absent), whole=self.whole, form=self.column.form)
        found = replace(found, doubt=self.doubt, respelled=self.respelled)
        if kind == "number":
            numbers = compress(texts, ~np.isnan(self.values))
            # A cast reads the number that a text starts with, whatever follows.
            numerals = "\n".join(
                [*(map(values.without_unit, numbers) if self.spelling.unit else numbers), ""]
            )
            marks = set(numerals) - set("0123456789+-\n") | ({"-"} if "-\n" in numerals else set())
            marks -= {"."} & {self.spelling.decimal} | {"e"} | (set() if self.spelling.unit else {"E"})
            return replace(found, marks="".join(sorted(marks)))
        return replace(found, shape=_date_shape(self.distinct)) if kind == "date" else found


def read_fields(
    sheet: Sheet, stated: Table, words: dict[str, tuple[str, ...]], notes: list[str], strict: bool
) -> dict[str, Field]:
    """The columns that are not ignored. Unless `strict`, one with two readings is left as text."""
    fields: dict[str, Field] = {}
    doubts: dict[str, AmbiguousError] = {}
    wishes = {name: stated.column.get(name, Column()) for name in sheet.columns}
    for name, wish in wishes.items():
        wishes[name] = replace(wish, decimal=wish.decimal or stated.decimal, dates=wish.dates or stated.dates)
        try:
            if not wish.ignore:
                fields[name] = _field(sheet, name, words[name], wishes[name], notes)
        except AmbiguousError as doubt:
            doubts[name] = doubt
    settled = list(fields.values())
    for name, open_question in doubts.items():
        wish = wishes[name]
        if choice := _choice_of_others(open_question, settled, sheet):
            wish = replace(wish, **{open_question.setting: choice})
        else:
            options = " or ".join(f'{open_question.setting} = "{c}"' for c in open_question.choices)
            problem = (
                f"{sheet.where(name, open_question.value)}: {open_question}; in the domain file"
                f' (see scanner inspect --write), set {options} under [tables."{sheet.name}"]'
            )
            if strict:
                raise KBError(problem)
            notes.append(problem)
            wish = replace(wish, kind="text")
        field = _field(sheet, name, words[name], wish, notes)
        fields[name] = field if choice else dataclasses.replace(field, doubt=open_question.setting)
    return {name: fields[name] for name in sheet.columns if name in fields}


def _choice_of_others(doubt: AmbiguousError, settled: Sequence[Field], sheet: Sheet) -> str | None:
    """A table writes all its numbers, and all its dates, in one way."""
    if doubt.setting == "dates":
        choices = {f.spelling.dates for f in settled if f.spelling.kind == "date"} - {"ymd"}
        return choices.pop() if len(choices) == 1 else None
    numbers = [f for f in settled if f.spelling.kind == "number"]
    marks = {
        f.spelling.decimal
        for f in numbers
        if re.search("[.,]", "".join(f.distinct if not f.whole else f.column.texts))
    }
    return marks.pop() if len(marks) == 1 else sheet.decimal.get("," if "," in doubt.value else ".")


def _field(sheet: Sheet, name: str, words: tuple[str, ...], wish: Column, notes: list[str]) -> Field:
    column, missing = sheet.columns[name], frozenset(wish.missing)
    texts = [text for text in column.texts if text not in missing] if missing else column.texts
    spelling = _stated(texts, wish) if wish.kind else _guessed(texts, words, column.declared, wish)
    if spelling.kind == "text" and not wish.kind and not vocabulary.may_be_code(words):
        spelling, strays = _despite_strays(sheet, name, wish, notes)
        missing |= strays
    absent = missing | (NULLS if spelling.kind == "text" else PLACEHOLDERS)
    is_words = sheet.typed and spelling.kind == "text" and not vocabulary.may_be_code(words)
    if respelled := spelling_variants(column, absent) if is_words and not wish.exact else {}:
        odd, usual = next(iter(respelled.items()))
        notes.append(f"{sheet.where(name, odd)}: read {odd!r} as {usual!r} ({len(respelled):,} such)")
        column = column.respelled(respelled)
    known = ~np.fromiter(map(absent.__contains__, column.texts), bool, len(column.texts))
    read = np.where(known, 0.0, np.nan)
    if spelling.kind != "text":
        try:
            read[known] = values.read_values(list(compress(column.texts, known)), spelling)
        except ValueMismatchError as problem:
            advice = "correct it, or list it under missing in the domain file"
            raise KBError(f"{sheet.where(name, problem.value)}: {problem}; {advice}") from None
    return Field(name, words, column, spelling, missing, read, respelled=tuple(respelled.items()))


def _stated(texts: list[str], wish: Column) -> Spelling:
    """The spelling of a column whose kind is given, as far as the values that fit it tell."""
    decimal, dates = (
        wish.decimal if wish.kind == "number" else None,
        wish.dates if wish.kind == "date" else None,
    )
    spelling = Spelling(wish.kind or "text", decimal or ".", dates or "ymd")
    if wish.kind == "number" or (wish.kind == "date" and not wish.dates):
        guess = values.guess_spelling(texts, wish.decimal, wish.dates)
        if guess.kind == wish.kind:
            return replace(guess, decimal=decimal or guess.decimal)
    return spelling


def _guessed(texts: list[str], words: tuple[str, ...], declared: str, wish: Column) -> Spelling:
    if vocabulary.is_code(words) or (words[-1] == "version" and any(map(_TENTH_RELEASE.fullmatch, texts))):
        return Spelling()
    found = set(texts[:50]) - PLACEHOLDERS
    flag = "BOOL" in declared or declared == "BIT" or vocabulary.is_flag(words)
    if flag and found and len(texts) < 50 and all(text.lower() in values.TRUTHS for text in found):
        return Spelling("boolean")
    spelling = values.guess_spelling(texts, wish.decimal, wish.dates)
    dated = "DATE" in declared or declared == "TIMESTAMP" or vocabulary.is_date(words)
    if spelling.kind == "number" and dated and (order := counted_from(list(set(texts) - PLACEHOLDERS))):
        return Spelling("date", dates=order)
    return spelling


def _despite_strays(sheet: Sheet, name: str, wish: Column, notes: list[str]) -> tuple[Spelling, set[str]]:
    """Numbers or dates with a rare remark among them, and those remarks. As text, they would sort wrongly."""
    column = sheet.columns[name]
    texts = [text for text in column.texts if text not in PLACEHOLDERS and text not in wish.missing]
    if len(texts) < 3 or sum(not values.is_value(text) for text in texts[:40]) > 20:
        return Spelling(), set()
    strays = [text for text in texts if not values.is_value(text)]
    counts = dict(zip(column.texts, np.bincount(column.codes).tolist(), strict=True))
    rows, stray_rows = (sum(counts[text] for text in group) for group in (texts, strays))
    if strays and (rows < 5 or stray_rows > max(1, rows * _STRAY_SHARE)):
        return Spelling(), set()
    spelling = values.guess_spelling(sorted(set(texts).difference(strays)), wish.decimal, wish.dates)
    # "1.5M" or ">1000" is a value, and may be the very one that a question is after.
    if spelling.kind == "number" and (amount := next(filter(values.QUANTITY.fullmatch, strays), None)):
        notes.append(
            f"{sheet.where(name, amount)}: read as text, since {amount!r} is not a plain number; correct it,"
            " or list it under missing in the domain file"
        )
        return Spelling(), set()
    if spelling.kind == "text":
        if not any(map(values.CODE.fullmatch, texts)):
            notes.append(f"{sheet.where(name, texts[0])}: read as text, since it mixes units or spellings")
        return spelling, set()
    notes.append(
        f"{sheet.where(name, strays[0])}: {strays[0][:40]!r} is not a {spelling.kind} as the rest are, and"
        f" counts as missing ({stray_rows:,} such); the domain file can make the column text"
    )
    return spelling, set(strays)


def _date_shape(texts: frozenset[str]) -> str:
    others = [text for text in texts if not ISO.fullmatch(text)]
    if not others:
        return "iso"
    if all(map(_PARTIAL_DATE.fullmatch, others)):
        return "partial"
    if all(len(text) == 8 and text.isdigit() for text in texts):
        return "digits"
    for mark in "-/.":
        for pattern in (rf"\d\d?[{mark}]\d\d?[{mark}]\d{{4}}", rf"\d{{4}}[{mark}]\d\d?[{mark}]\d\d?"):
            if all(re.fullmatch(pattern, text) for text in texts):
                return mark
    return "other"
