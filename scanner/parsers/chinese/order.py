"""Puts Chinese phrases in English order, by rules that each join a run of them into one."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from scanner.parsers.chinese.segments import Segment

_THING = "(?:noun|name|things)"
_RULES = [
    # The kind made, the kinds joined, and their new order: {0} is the first of them.
    ("number", "number unit", "{0} {1}"),
    ("number", "number year", "{0}"),
    ("limit", "first? number piece", "{-2}"),
    ("limit", "first number", "{1}"),
    ("range", "number to number span?", "between {0} and {2}"),
    ("range", "comparator number", "{0} {1}"),
    ("range", "number bound", "{1} {0}"),
    ("range", "(?:in|is|has) range", "{1}"),
    ("which", "which piece", ""),
    ("many", "many (?:piece|unit)", ""),
    ("each", "each piece", ""),
    ("name", "name (?:or|and) name", "{0} or {2}"),
    ("noun", "aggregate noun", "{0} {1}"),
    ("noun", "noun de? aggregate", "{-1} {0}"),
    ("noun", "extreme noun", "{0} {1}"),
    ("clause", "noun range", "whose {0} is {1}"),
    ("clause", "noun is? number", "whose {0} is {-1}"),
    ("clause", "noun (?:is|in) name(?= de | and |$)", "whose {0} is {2}"),
    ("clause", "noun not (?:is|in) name", "whose {0} is not {3}"),
    ("clause", "noun than name degree", "whose {0} is {3} than that of {2}"),
    ("clause", "than name adjective", "more {2} than {1}"),
    ("clause", "noun counted extreme", "with the {2} {1} {0}"),
    ("clause", "noun(?<!which.noun) extreme", "with the {1} {0}"),
    ("clause", "range", "{0}"),
    ("extreme", "most adjective", "{0} {1}"),
    ("things", "name noun(?= de |$| is | has )", "{0} {1}"),
    ("things", f"extreme de limit {_THING}", "the {2} {0} {3}"),
    ("things", f"extreme de {_THING}", "the {0} {2}"),
    ("clause", "not is? verb name", "that do not {-2} {-1}"),
    ("clause", "verb name", "that {0} {1}"),
    ("clause", "not (?:in|is) name", "not in {2}"),
    ("clause", "in name", "in {1}"),
    ("clause", "not has? (?:noun|name)", "with no {-1}"),
    ("clause", "clause and? clause", "{0} and {-1}"),
    ("clause", "clause or clause", "{0} or {2}"),
    ("things", f"clause de limit {_THING}", "the {2} {3} {0}"),
    ("things", f"clause de {_THING}", "the {2} {0}"),
    ("clause", "not is? verb things", "that do not {-2} {-1}"),
    ("clause", "verb things", "that {0} {1}"),
    ("noun", "noun and noun", "{0} and {2}"),
    ("things", f"each {_THING}", "each {1}"),
    ("things", f"{_THING} de? counted", "the {-1} {0}"),
    ("things", f"{_THING} (?:de|among) (?:noun|things)", "{2} of {0}"),
    ("things", "name (?:noun|things)", "{1} of {0}"),
    # Whole questions.
    ("question", f"^{_THING} (?:is|has|in)? (?:what|which)$", "{0}"),
    ("question", f"^{_THING} is? many$", "{0}"),
    ("question", f"^{_THING} has many$", "the number of {0}"),
    ("question", f"^{_THING} has many {_THING}$", "the number of {3} of {0}"),
    ("question", f"^{_THING} (?:has|is|in) (?:which|what) {_THING}$", "{3} of {0}"),
    ("question", f"^{_THING} verb (?:which|what) {_THING}$", "{3} of {0}"),
    ("question", f"^{_THING} verb what$", "what does {0} {1}"),
    ("question", f"^has? many {_THING} clause$", "the number of {-2} {-1}"),
    ("question", f"^has? many {_THING}$", "the number of {-1}"),
    ("question", f"^has? (?:which|what) {_THING}$", "{-1}"),
    ("question", f"^has? (?:which|what) {_THING} clause$", "the {-2} {-1}"),
    ("question", f"^(?:which|what) {_THING} de clause$", "the {1} {3}"),
    ("question", f"^(?:which|what) {_THING} extreme$", "the {2} {1}"),
    ("question", f"^(?:which|what) {_THING} is name$", "the {3} {1}"),
    ("question", f"^name (?:is|in) {_THING} yes$", "is {0} a {2}"),
    ("question", "^name clause yes$", "is {0} one {1}"),
    ("question", f"^has {_THING} yes$", "are there {1}"),
    ("question", f"^{_THING}$", "{0}"),
]


class _Phrase(NamedTuple):
    kind: str
    words: list[Segment]


def _compiled(pattern: str) -> re.Pattern[str]:
    """A pattern is matched against kinds that each have a space before them. `kind?` is optional."""
    parts = re.findall(r"(?:\([^)]*\)|[^ (])+", pattern.strip("^$"))
    body = "".join(f"(?: {part[:-1]}\\b)?" if part[-1] == "?" else f" {part}\\b" for part in parts)
    return re.compile("^" * pattern.startswith("^") + body + "$" * pattern.endswith("$"))


_COMPILED = [(kind, _compiled(pattern), order.split()) for kind, pattern, order in _RULES]


def reordered(segments: Sequence[Segment]) -> list[Segment] | None:
    """The words in English order, or None if the rules do not make one question of them.

    A word that a rule adds has an empty span.
    """
    phrases = [_Phrase(segment.kind, [segment]) for segment in segments if segment.kind]
    while [phrase.kind for phrase in phrases] != ["question"]:
        kinds = "".join(f" {phrase.kind}" for phrase in phrases)
        found = (
            (kind, match, order) for kind, pattern, order in _COMPILED if (match := pattern.search(kinds))
        )
        if (first := next(found, None)) is None:
            return None
        kind, match, order = first
        start, end = (kinds.count(" ", 0, offset) for offset in match.span())
        parts = phrases[start:end]
        words = [
            word
            for item in order
            for word in (parts[int(item[1:-1])].words if item[0] == "{" else [Segment("", item, 0, 0)])
        ]
        phrases[start:end] = [_Phrase(kind, words)]
    return phrases[0].words
