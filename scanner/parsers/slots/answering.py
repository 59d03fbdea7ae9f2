"""From a request's segments to its frame, its queries and its answer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from scanner.errors import ScannerError
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.answer import Answer, Parse
from scanner.parsers.parser import could_not_place
from scanner.parsers.slots.conditions import Conditions, KBConditions, UnfilteredError
from scanner.parsers.taught.lessons import Place
from scanner.parsers.taught.places import named
from scanner.slots.frames import Filled, Frame, Normaliser
from scanner.slots.queries import Condition, to_funql, to_mongodb
from scanner.slots.rules import RULES_FILE, Rules, read_rules

FRAMES_FILE = "frames.json"
MAX_SLOTS = 30
_BUNDLED = list((Path(__file__).parents[2] / "data").glob(f"*.{RULES_FILE}"))


class Saved(Struct, frozen=True):
    """What a model keeps for making frames."""

    rules: Rules = Rules()
    labels: list[str] = []
    filler: list[str] = []
    """The words that its examples mostly left outside the slots."""


class Understood(NamedTuple):
    frame: Frame
    groups: list[list[Condition]]
    notes: list[str]
    unplaced: list[str]
    """If there are any, `notes` says why, and there is no query."""


def rules_file(places: Sequence[Place], own: Rules) -> Path | None:
    """Rules lie where lessons do, as `rules.toml` or `sales.rules.toml`. The last place holds.

    A model with none of its `own` takes those that come with a data set's KB.
    """
    paths = [place.folder / f"{place.prefix}{RULES_FILE}" for place in reversed(places)]
    if own == Rules():
        paths += [path for path in _BUNDLED if named(path.name.partition(".")[0])[0] in places]
    return next((path for path in paths if path.is_file()), None)


class Answerers:
    """Gives the answerer for the rules as they are now: an edit holds from the next request."""

    def __init__(self, kb: KnowledgeBase | None, files: Mapping[str, bytes]) -> None:
        self._kb, self._saved = kb, msgspec.json.decode(files.get(FRAMES_FILE, b"{}"), type=Saved)
        self._latest: tuple[object, Answerer] | None = None

    def current(self, places: Sequence[Place]) -> Answerer:
        path = rules_file(places, self._saved.rules)
        version = path and (path, path.stat().st_mtime_ns, path.stat().st_size)
        if not self._latest or self._latest[0] != version:
            saved = replace(self._saved, rules=read_rules(path)) if path else self._saved
            self._latest = version, Answerer(self._kb, saved)
        return self._latest[1]


class Answerer:
    def __init__(self, kb: KnowledgeBase | None, saved: Saved) -> None:
        self.kb, self.saved = kb, saved
        self.conditions = KBConditions(saved.rules, kb, saved.labels) if kb else Conditions(saved.rules)
        filler = [*saved.filler, *self.conditions.nouns]
        self.normaliser = Normaliser(saved.rules, filler, self.conditions.knows)

    def parse(self, tagged: Parse) -> Parse:
        """With its frame; and with its queries, or else a message that says why there are none."""
        if tagged.status != "answered":
            return tagged
        try:
            return self._parse(tagged, self._understand(tagged))
        except ScannerError as problem:
            return replace(tagged, status="error", message=str(problem))

    def answer(self, tagged: Parse) -> Answer:
        """A request with a condition that cannot be applied is not understood."""
        assert self.kb
        answer = Answer(
            question=tagged.text, status=tagged.status, message=tagged.message, segments=tagged.segments
        )
        if tagged.status != "answered":
            return answer
        try:
            understood = self._understand(tagged)
            parse = self._parse(tagged, understood)
            answer = replace(answer, frame=parse.frame, mongodb=parse.mongodb, message=parse.message)
            if not parse.funql:
                return replace(answer, status="not_understood", unplaced=understood.unplaced)
            result = self.kb.query(parse.funql)
            result.message = "; ".join(filter(None, [parse.message, result.message])) or None
            sparql, reading = (self.kb.translate(parse.funql, to) for to in ("sparql", "english"))
        except ScannerError as problem:
            return replace(answer, status="error", message=str(problem))
        return replace(answer, **asdict(result), sparql=sparql, reading=reading, confidence=tagged.score)

    def _parse(self, tagged: Parse, understood: Understood) -> Parse:
        frame, groups, notes, unplaced = understood
        parse = replace(tagged, frame=frame.values(), message="; ".join(notes) or None)
        if unplaced:
            return parse
        if not groups:
            return replace(parse, message="found no condition to search by")
        funql = str(to_funql(self.conditions.subject, groups, frame.counted)) if self.kb else None
        return replace(parse, mongodb=to_mongodb(groups), funql=funql)

    def _understand(self, tagged: Parse) -> Understood:
        frame = self.normaliser.frame(
            tagged.text, [Filled(s.types[0], s.start, s.end) for s in tagged.segments]
        )
        if len(tagged.segments) > MAX_SLOTS:
            return Understood(frame, [], [f"a query may have at most {MAX_SLOTS} slots"], [tagged.text])
        groups, guesses, problems, unplaced = list[list[Condition]](), [], [], []
        for slots in frame.groups:
            groups.append([])
            for slot in slots:
                try:
                    condition, guess = self.conditions.of(slot)
                except UnfilteredError as reason:
                    problems.append(f'cannot filter on {slot.label} "{slot.typed}": {reason}')
                    unplaced.append(slot.typed)
                    continue
                groups[-1].append(condition)
                guesses += [guess] if guess else []
        loose = frame.unplaced
        if not (problems or loose):
            loose = self.conditions.asked_for(frame.filler, chain(*frame.groups))
        if loose:
            problems.append(could_not_place(loose))
        if problems:
            return Understood(frame, [], problems, unplaced + loose)
        if (merged := self.conditions.merged(groups)) is None:
            return Understood(frame, [], ["this is several requests in one: ask them apart"], [tagged.text])
        return Understood(frame, merged, guesses, [])
