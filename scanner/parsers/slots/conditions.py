"""From the slots of a frame to conditions on fields, with a KB or without one."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import groupby

from scanner.errors import DataError, ScannerError
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.slots.fields import Fields
from scanner.slots.bounds import Bounds, read_bounds
from scanner.slots.frames import Slot, stems
from scanner.slots.queries import Condition, Field, Test
from scanner.slots.rules import NAME, Rules, each, label_key
from scanner.text.english import stem
from scanner.text.tokens import fold
from scanner.text.wording import FUNCTION_WORDS

MAX_VALUES = 500
"""How many of a KB's values one slot may stand for."""
_SHOWN = 3
_AMOUNTS = ("much", "number")


class UnfilteredError(ScannerError):
    """Why a slot cannot be a condition."""


class Conditions:
    """Without a KB, a slot is a number if its rule says so, and otherwise words to look for."""

    subject = ""
    nouns: Sequence[str] = ()
    """The class that requests ask for, and the words for it."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.of = lru_cache(maxsize=1 << 14)(self._of)

    def knows(self, label: str, words: str) -> bool:
        return False

    def merged(self, groups: list[list[Condition]]) -> list[list[Condition]] | None:
        return groups

    def asked_for(self, words: Sequence[str], slots: Iterable[Slot]) -> list[str]:
        return []

    def _of(self, slot: Slot) -> tuple[Condition, str]:
        """The condition, and a note if it rests on a guess."""
        rule = self.rules.of(slot.label)
        paths = ["name" if path == NAME else path.split(".")[-1] for path in each(rule.property)]
        fields = map(Field, each(rule.field) or paths or [label_key(slot.label).replace(" ", "_") or "slot"])
        if not rule.number:
            return Condition([Test(field, words=slot.value) for field in fields], slot.negated), ""
        if not (bounds := self._bounds(slot, [])):
            raise UnfilteredError(_not_a_number(slot))
        return Condition([Test(field, bounds=bounds) for field in fields], slot.negated), ""

    def _bounds(self, slot: Slot, words: list[str]) -> Bounds | None:
        rule = self.rules.of(slot.label)
        filler = stems([*words, *each(rule.filler), label_key(slot.label), *FUNCTION_WORDS])
        return read_bounds(slot.value, rule.number or "equal", lambda word: stem(word) in filler)


class KBConditions(Conditions):
    """A slot filters on the properties that its rule names; with no rule, on the one that is named like
    its label, or else on the one that has its value."""

    def __init__(self, rules: Rules, kb: KnowledgeBase, labels: list[str]) -> None:
        super().__init__(rules)
        self.fields = (
            Fields(kb, rules.subject) if rules.subject in kb.schema.classes else _likeliest(rules, kb, labels)
        )
        self.subject, self.nouns = self.fields.subject, self.fields.subject_nouns
        idle = stems([*each(rules.filler), *FUNCTION_WORDS, *self.nouns])
        self._fields_of = cache(self._find_fields)
        self._steps_of: dict[str, set[tuple[str, ...]]] = {noun: set() for noun in stems(_AMOUNTS) - idle}
        """For each word that may ask for something, the first steps of the fields that it names."""
        for field in self.fields.all:
            for noun in set(map(stem, self.fields.nouns(field))) - idle:
                self._steps_of.setdefault(noun, set()).add(field.steps[:1])

    def knows(self, label: str, words: str) -> bool:
        return any(self.fields.named(field, words) for field in self._fields_of(label)[0])

    def merged(self, groups: list[list[Condition]]) -> list[list[Condition]] | None:
        """ "Thai and Greek restaurants" are those of either kind, if nothing can be of two.

        None for "Thai in Doha and Greek in Muscat", where that would lose which goes with which.
        """
        merged: dict[Field | int, list[Condition]] = {}
        order = []
        for number, group in enumerate(groups):
            field, *others = {test.field for condition in group for test in condition.tests}
            plain = not others and not any(condition.negated for condition in group)
            order += [field] if (joins := plain and self._recurs(field, groups)) else []
            merged.setdefault(field if joins else number, []).extend(group)
        return None if len(list(groupby(order))) > len(set(order)) else list(merged.values())

    def asked_for(self, words: Sequence[str], slots: Iterable[Slot]) -> list[str]:
        """The words that name a property on which no slot filters, as in "the cuisine of Forno Rosso"."""
        used = {test.field.steps[:1] for slot in slots for test in self.of(slot)[0].tests}
        named = ((word, self._steps_of.get(stem(fold(word)))) for word in words)
        return [word for word, steps in named if steps is not None and not steps & used]

    def _recurs(self, field: Field, groups: list[list[Condition]]) -> bool:
        return sum(group[0].tests[0].field == field for group in groups) > 1 and self.fields.is_single(field)

    def _of(self, slot: Slot) -> tuple[Condition, str]:
        (fields, missing), note = self._fields_of(slot.label), ""
        if missing:
            raise UnfilteredError(f"its rule names {missing[0]}, which a {self.fields.subject} does not have")
        tests = [test for field in fields if (test := self._test(field, slot))]
        if not tests and not self.rules.of(slot.label).property:
            tests = self._by_value(slot)
        textual = [field for field in fields if field.kind in ("text", "entity")]
        if not tests and slot.by_rule:
            tests = [Test(field, [slot.value]) for field in textual]
        elif not tests:
            tests = [
                Test(f, values, listed=self.fields.is_listed(f))
                for f in textual
                if (values := self.fields.values(f).guessed(slot.value))
            ]
            meant = [f'"{value}"' for test in tests for value in test.values]
            more = f" and {len(meant) - _SHOWN} more" * (len(meant) > _SHOWN)
            note = f'took "{slot.value}" for {", ".join(meant[:_SHOWN])}{more}'
        if not tests:
            raise UnfilteredError(self._reason(slot, fields))
        if sum(len(test.values) for test in tests) > MAX_VALUES:
            raise UnfilteredError(f"it fits more than {MAX_VALUES} different values")
        return Condition(tests, slot.negated), note

    def _test(self, field: Field, slot: Slot) -> Test | None:
        if field.kind == "number":
            bounds = self._bounds(slot, [*self.fields.nouns(field), *self.fields.property(field).units])
            return Test(field, bounds=bounds) if bounds else None
        if field.kind == "boolean" and slot.by_rule and slot.value in ("true", "false"):
            return Test(field, [slot.value == "true"])
        values = self.fields.named(field, slot.value)
        return self._one_of(field, values) if values else None

    def _one_of(self, field: Field, values: Sequence[str | bool]) -> Test:
        listed = self.fields.is_listed(field)
        if listed and (item := self.fields.values(field).common_item(values)):
            return Test(field, part=item)
        return Test(field, values, listed=listed)

    def _by_value(self, slot: Slot) -> list[Test]:
        """The one nearest field that has the value, among those whose values are used as names."""
        fields = (
            f
            for f in self.fields.all
            if f.kind in ("entity", "boolean") or self.fields.property(f).categorical
        )
        tests = [test for field in fields if (test := self._test(field, slot))]
        nearest = [test for test in tests if len(test.field.steps) == len(tests[0].field.steps)]
        if len(nearest) > 1:
            names = " or the ".join(self.fields.nouns(test.field)[0] for test in nearest)
            raise UnfilteredError(f"it may be the {names}; give the slot a property in the rules")
        return nearest

    def _find_fields(self, label: str) -> tuple[list[Field], list[str]]:
        """A label's fields, and the properties in its rule that the KB lacks."""
        rule = self.rules.of(label)
        found = {path: self.fields.at(path) for path in each(rule.property)}
        fields = [field for field in found.values() if field] if found else self.fields.called(label)
        renamed = [field._replace(name=name) for field, name in zip(fields, each(rule.field), strict=False)]
        return renamed or fields, [path for path, field in found.items() if not field]

    def _reason(self, slot: Slot, fields: list[Field]) -> str:
        if fields and all(field.kind == "number" for field in fields):
            return _not_a_number(slot)
        nouns = dict.fromkeys(self.fields.nouns(f)[0] for f in fields if f.kind in ("text", "entity"))
        if nouns:
            return f"the knowledge base has no such {' or '.join(nouns)}"
        return "the knowledge base has nothing to test it on"


def _not_a_number(slot: Slot) -> str:
    return f"it is not a plain number or bound; add a value or filler to [slots.{slot.label}] in the rules"


def _likeliest(rules: Rules, kb: KnowledgeBase, labels: list[str]) -> Fields:
    """The class that the most slots apply to."""
    if rules.subject:
        raise DataError(f"the rules ask for the class {rules.subject!r}, which the knowledge base lacks")

    def fit(fields: Fields) -> tuple[int, int]:
        paths = [each(rules.of(label).property) for label in labels]
        found = (
            any(map(fields.at, p)) if p else fields.called(label)
            for label, p in zip(labels, paths, strict=True)
        )
        return sum(map(bool, found)), sum(len(field.steps) == 1 for field in fields.all)

    classes = [name for name, entry in kb.schema.classes.items() if not entry.mediator] or kb.schema.classes
    return max((Fields(kb, name) for name in classes), key=fit)
