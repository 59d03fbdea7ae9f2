"""Overnight (Wang, Berant and Liang 2015): each domain's facts as a KB, and its questions with their answers.

A domain's words are the phrases of its seed lexicon, and nothing else: no question is read to make the KB.
A year is its first day, and a time of day is its hour.
"""

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from scanner.data.examples import Example
from scanner.data.overnight_forms import read_part, read_seeds
from scanner.data.registry import listing
from scanner.errors import DataError
from scanner.files import read_lines
from scanner.funql.tree import Form
from scanner.kb.backend import LocalBackend
from scanner.kb.builder import Builder
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.notations import lambda_dcs
from scanner.schema.schema import Class, Kind, Property
from scanner.text.english import plural, words_of
from scanner.text.numbers import read_date

DOMAINS = listing("overnight").splits
_PLURAL_VERBS = {"is": "are", "has": "have"}


class World:
    """One domain."""

    def __init__(self, folder: Path, domain: str) -> None:
        if domain not in DOMAINS:
            raise DataError(f"Overnight has no domain {domain!r}: choose from {', '.join(DOMAINS)}")
        self._folder, self._domain = folder, domain
        self._seeds = read_seeds(folder, domain)

    def kb(self) -> KnowledgeBase:
        builder, facts = Builder(), self.facts()
        members: dict[str, list[int]] = defaultdict(list)
        values = (value for subject, name, other in facts if name != "type" for value in (subject, other))
        typed = (subject for subject, name, _ in facts if name == "type")
        for identifier in dict.fromkeys(value for value in (*typed, *values) if isinstance(value, str)):
            members[identifier.rpartition(".")[0]].append(entity := builder.entity(identifier))
            builder.label(entity, self._cell(identifier))
            if not identifier.rpartition(".")[2].isdigit():
                builder.synonym(entity, words_of(identifier.rpartition(".")[2]))
        events = {subject.rpartition(".")[0] for subject, name, _ in facts if self._role(name) == "Rel0NP"}
        for kind, entities in members.items():
            words = (self._seeds[kind][1],) if kind in self._seeds else ()
            name = kind.removeprefix("en.")
            builder.classes[name] = Class(words=words, mediator=kind in events, nameless=kind in events)
            builder.members(name, entities)

        true: dict[tuple[str, str], set[int]] = defaultdict(set)
        for subject, name, value in (fact for fact in facts if fact[1] != "type"):
            builder.properties.setdefault(name, self._property(name, value))
            kind, cell = builder.properties[name].kind, self._cell(value)
            if kind == "boolean":
                true[name, subject.rpartition(".")[0]].add(builder.entity(subject))
            else:
                stored: Any = read_date(cell) if kind == "date" else cell
                builder.fact(
                    name, builder.entity(subject), kind, builder.entity(value) if kind == "entity" else stored
                )
        for (name, owner), holders in true.items():
            builder.facts(name, members[owner], "boolean", [entity in holders for entity in members[owner]])
        schema, store = builder.build(builder.schema())
        return KnowledgeBase(schema, LocalBackend(schema, store))

    def examples(self, part: str) -> list[Example]:
        """The questions of "train" or "test", each with the answer that the reference evaluator gives."""
        answers = self.denotations()
        return [
            replace(example, form=None, answer=list(map(self._cell, answers[example.form])))
            for example in read_part(self._folder, self._domain, part)
        ]

    @property
    def has_facts(self) -> bool:
        """They are computed by SEMPRE, and so are not among the files that can be fetched."""
        return self._derived("facts").is_file()

    def facts(self) -> list[Any]:
        """Each is [subject, property, object], and may be there twice."""
        return self._json_lines("facts")

    def denotations(self) -> dict[Form | None, list[Any]]:
        """What the reference evaluator gives for each form of the corpus."""
        return {lambda_dcs.read(row["lf"]): row["denotation"] for row in self._json_lines("denotations")}

    def _derived(self, name: str) -> Path:
        return self._folder / "derived" / f"{self._domain}.{name}.jsonl"

    def _json_lines(self, name: str) -> list[Any]:
        return list(map(json.loads, read_lines(self._derived(name), DataError)))

    def _role(self, name: str) -> str:
        return self._seeds.get(name, ("", ""))[0]

    def _cell(self, value: Any) -> Any:
        """A value as an answer shows it. An entity with only a number is labelled with its identifier."""
        if isinstance(value, str):
            last = value.rpartition(".")[2]
            seeded = self._seeds[value][1].removeprefix("a ") if value in self._seeds else None
            return seeded or (value if last.isdigit() else words_of(last))
        if isinstance(value, list) and value[0] == "date":
            return "{:04}-{:02}-{:02}".format(*(max(part, 1) for part in value[1:]))
        return value[1] if isinstance(value, list) else value

    def _property(self, name: str, value: Any) -> Property:
        kind: Kind = "entity" if isinstance(value, str) else "boolean" if value is True else "number"
        entry = Property(kind="date" if kind == "number" and value[0] == "date" else kind)
        if kind == "number" and value[0] == "number":
            unit = words_of(value[2].removeprefix("en."))
            entry = replace(entry, units=(unit if unit.endswith("feet") else plural(unit),))
        role, phrase = self._seeds.get(name, ("", ""))
        verb, space, rest = phrase.partition(" ")
        if role.startswith("VP"):
            entry = replace(entry, verbs=(_PLURAL_VERBS.get(verb, verb.removesuffix("s")) + space + rest,))
            phrase = re.sub("^(is|has)( an?)? ", "", phrase) if kind == "boolean" else ""
        return replace(entry, words=(phrase,) if phrase else ())
