"""The rules file: what each slot filters on, and which phrases stand for which values."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from scanner.errors import DataError, LimitError
from scanner.files import read_toml
from scanner.text.english import stem, words_of
from scanner.text.tokens import name_key

RULES_FILE = "rules.toml"
MAX_BYTES = 5_000_000
NAME = "label"
"""In place of a property: the name of the thing itself."""

Several = str | tuple[str, ...]
Comparison = Literal["equal", "greater", "less", "at_least", "at_most"]


def each(texts: Several) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else texts


def phrase_key(text: str) -> str:
    """What "take out", "Take-out" and "takeouts" share. Signs alone, as in "$$", are their own key."""
    key = name_key(text)
    return key if any(map(str.isdigit, key)) else stem(key.replace(" ", "")) or text.strip()


def label_key(label: str) -> str:
    return name_key(words_of(label))


class SlotRule(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    property: Several = ()
    """What the slot filters on; of several, any one. "a.b" is the b of the thing's a."""
    field: Several = ()
    """What a MongoDB collection calls each of those."""
    values: dict[str, Several] = {}
    """For each value, the phrases that stand for it."""
    filler: Several = ()
    """Words that add nothing to a value, as "stars" in "4 stars"."""
    number: Comparison | None = None
    """That the slot is a number, and what one with no comparison asks for."""
    ignore: bool = False
    """That the slot states no condition."""


class Rules(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    subject: str = msgspec.field(default="", name="class")
    """The class of the things that requests ask for."""
    filler: Several = ()
    """Words outside the slots that state no condition."""
    slots: dict[str, SlotRule] = {}

    def of(self, label: str) -> SlotRule:
        key = label_key(label)
        return next((rule for name, rule in self.slots.items() if label_key(name) == key), SlotRule())


def read_rules(path: Path) -> Rules:
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise LimitError(f"{path} is larger than {MAX_BYTES:,} bytes")
    rules = read_toml(path, Rules, DataError)
    labels: dict[str, str] = {}
    for label, rule in rules.slots.items():
        where = f"{path}, [slots.{label}]"
        if labels.setdefault(label_key(label), label) != label:
            raise DataError(f"{where}: this is the same slot as [slots.{labels[label_key(label)]}]")
        properties, fields = each(rule.property), each(rule.field)
        if properties and fields and len(properties) != len(fields):
            raise DataError(f"{where}: give one field for each property")
        for name in (*properties, *fields):
            if not all(step.strip() and not step.startswith("$") for step in name.split(".")) or "\0" in name:
                raise DataError(f"{where}: {name!r} cannot be the name of a field")
        meanings: dict[str, str] = {}
        for value, phrases in rule.values.items():
            for phrase in each(phrases):
                if not (value.strip() and phrase.strip()):
                    raise DataError(f"{where}: a value or a phrase is empty")
                if (other := meanings.setdefault(phrase_key(phrase), value)) != value:
                    raise DataError(f"{where}: {phrase!r} stands for both {other!r} and {value!r}")
    return rules
