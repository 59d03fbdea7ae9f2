"""English for classes and properties, from an ontology's labels and from IRIs."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from scanner.kb.rdf.graph import local_name
from scanner.schema.naming import singular
from scanner.text.english import words_of

_PREPOSITION = "(?:of|in|on|at|to|by|for|from|with|through|into|under|as)"
_VERB = "knows|likes|loves|owns|contains|includes|uses|needs|requires|follows|borders|cites|manages|has|sells"
"""Common names of relations that look like plural nouns."""
_BRACKETS = re.compile(r"(.+?)\s*[(\[]([^()\[\]]+)[)\]]")
_OPAQUE = re.compile(r"[A-Za-z]{0,6}_?\d{2,}|[A-Z]\d+|R(?=.*\d)[A-Za-z\d]{20,}")


class Wording(NamedTuple):
    identifier: str
    """What the FunQL name is made from."""
    nouns: tuple[str, ...]
    verbs: tuple[str, ...] = ()
    units: tuple[str, ...] = ()


def wording(iri: str, labels: Sequence[str], numeric: bool = False) -> Wording:
    """ "Weight (g)" is a noun and a unit, "Bill of Material (BOM)" two nouns, "hasPart" the noun "part"."""
    identifier = local_name(iri)
    phrases: list[str] = []
    units: list[str] = []
    for label in labels:
        if match := _BRACKETS.fullmatch(label.strip()):
            phrases.append(match[1])
            (units if numeric else phrases).append(match[2])
        else:
            phrases.append(label)
    if phrases and _OPAQUE.fullmatch(identifier):
        identifier = phrases[0]
    # Of a dotted name, such as people.person.nationality, the last part says most.
    phrases += [identifier.rpartition(".")[2], identifier]
    phrases = [words for phrase in phrases if (words := words_of(phrase))]
    nouns = dict.fromkeys(re.sub("^(?:has|is) (?:(?:a|an|the) )?", "", phrase) for phrase in phrases)
    verbs = dict.fromkeys(verb for phrase in phrases if (verb := _verb(phrase)))
    return Wording(identifier, tuple(nouns), tuple(verbs), tuple(units))


def noun_for_objects(phrase: str) -> str | None:
    """What a property's words call its objects: "plays in club" gives "club", "born in" nothing."""
    if re.search(rf"\b(?:{_PREPOSITION}|{_VERB}|inverse|inv|reverse|[a-z]+[^e]ed)$", phrase):
        return None
    if " of " not in phrase:
        phrase = re.sub(rf"^(?:.*\b{_PREPOSITION}|[a-z]+[^siu]s|[a-z]+[^e]ed) ", "", phrase)
    return singular(phrase)


def _verb(phrase: str) -> str | None:
    """A phrase that ends in a preposition, for a plural subject: "runs through", "member of"."""
    if not re.search(rf" {_PREPOSITION}$", phrase):
        return None
    first, _, rest = phrase.partition(" ")
    if first in ("is", "was", "has"):
        return f"{ {'is': 'are', 'was': 'were', 'has': 'have'}[first] } {rest}"
    if singular(first) != first and not phrase.endswith("s of"):
        return f"{singular(first)} {rest}"
    return f"are {phrase}"
