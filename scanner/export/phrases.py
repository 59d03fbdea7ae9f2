"""Noun phrases that grow a clause at a time, and stay unambiguous.

A clause belongs to the nearest noun that can take one. Where that would mislead, the inner phrase is
put in brackets, or the outer one is turned round with "among".
"""

from __future__ import annotations

from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from scanner.funql.tree import Form
from scanner.funql.types import Type
from scanner.text import english

plural = lru_cache(maxsize=1 << 12)(english.plural)
third_person = lru_cache(maxsize=1 << 12)(english.third_person)
_PERIODS = {"year": "in", "quarter": "in", "month": "in", "day": "on", "weekday": "on"}


class Clause(Struct, frozen=True):
    """What follows a noun: words for a singular and a plural one, and then an object."""

    one: str
    many: str
    said: str
    """The same words as a sentence about "it"."""
    object: str = ""
    open: bool = False
    """Whether the object would capture a clause that came after it."""

    @property
    def ends_in_class(self) -> bool:
        return self.object.startswith(("all ", "any "))

    def text(self, many: bool, closed: bool = False) -> str:
        words = self.many if many else self.one
        if not self.object:
            return words
        return f"{words} ({self.object})" if closed and self.open else f"{words} {self.object}"


class Measure(Struct, frozen=True):
    """Values seen as a property of some things. If `simple`, `words` is a noun such as "population"."""

    things: Phrase
    about: Form
    words: str
    simple: bool = True


class Phrase(Struct, frozen=True):
    """A noun with its clauses, or else `fixed` words."""

    type: Type
    noun: str
    clauses: tuple[Clause, ...] = ()
    many: bool = True
    fixed: str = ""
    name: bool = False
    """Whether the fixed words are a name or a value, to which nothing can attach."""
    loose: bool = False
    """Whether the fixed words need brackets wherever they stand inside others."""
    sealed: bool = False
    """Whether a further clause would be read as coming before the last one, as with a superlative."""
    measure: Measure | None = None
    relative: Clause | None = None
    """A clause that says the same after any noun: "that Peru borders" for "the neighbours of Peru"."""
    claim: str = ""
    """A sentence that is true if the phrase denotes something, or denotes true."""

    @property
    def bare(self) -> bool:
        """Whether this is a whole class."""
        return not (self.fixed or self.clauses)

    @property
    def open(self) -> bool:
        return not (self.name or self.loose or self.bare)

    def text(self) -> str:
        return self.fixed or f"{'the' if self.clauses else 'all'} {self.counted(self.many)}"

    def inner(self) -> str:
        """The words at the end of a larger phrase."""
        return f"({self.fixed})" if self.loose else self.text()

    def closed(self) -> str:
        """The words before others."""
        return f"({self.text()})" if self.open else self.inner()

    def counted(self, many: bool = True) -> str:
        """The words without an article, as after "the number of"."""
        text = plural(self.noun) if many else self.noun
        if self.fixed:
            return f"{text} among {self.inner()}"
        last, before = len(self.clauses) - 1, None
        for number, clause in enumerate(self.clauses):
            if before and not (self.sealed and number == last):
                relative = before.one.startswith(("that ", "whose", "for which", "other than", "marked "))
                text += " and" if relative or before.ends_in_class or before.one == clause.one else ""
            text += f" {clause.text(many, number < last)}"
            before = clause
        return text

    def some(self) -> str:
        """The words after "is" or "more than", where any one of the values will do."""
        if self.bare:
            return f"any {self.noun}"
        return f"one of {self.inner()}" if self.many and not self.name else self.inner()

    def where(self, *clauses: Clause) -> Phrase:
        """Those of its values of which the clauses hold."""
        if self.name and not self.many:
            said = " and ".join(_said(clause, clause is not clauses[-1]) for clause in clauses)
            fixed, claim = f"{self.fixed}, if {said}", _about(self.fixed, said)
            own = clauses if self.fixed == "it" else ()
            return Phrase(self.type, self.noun, own, False, fixed, loose=True, claim=claim)
        if self.fixed or self.sealed:
            return Phrase(self.type, self.noun, (*clauses, self.among()), sealed=True)
        return Phrase(self.type, self.noun, (*self.clauses, *clauses), self.many)

    def best(self, clause: Clause, count: str = "") -> Phrase:
        """Those that a superlative picks: `count` of them, or else one and its ties."""
        turned = (
            self.fixed or self.sealed or any(last.open or last.ends_in_class for last in self.clauses[-1:])
        )
        clauses = (clause, self.among()) if turned else (*self.clauses, clause)
        best = Phrase(self.type, self.noun, clauses, bool(count), sealed=True)
        return replace(best, clauses=(), fixed=f"the {count} {best.counted()}") if count else best

    def among(self) -> Clause:
        words = "out of" if self.name and self.many else "among"
        return Clause(words, words, "it is among", self.inner(), self.open)


def verb_clause(verb: str, target: str, is_open: bool) -> Clause:
    """As in "that border Peru". With "are in", it is just "in Peru"."""
    one = third_person(verb)
    if verb.startswith("are "):
        return Clause(verb[4:], verb[4:], f"it {one}", target, is_open)
    return Clause(f"that {one}", f"that {verb}", f"it {one}", target, is_open)


def invariable(words: str, target: str = "", is_open: bool = False) -> Clause:
    """A clause that is never said of "it"."""
    return Clause(words, words, "", target, is_open)


def whose(noun: str, predicate: str, target: str, is_open: bool) -> Clause:
    words, said = f"whose {noun} {predicate}", f"its {noun} {predicate}"
    if predicate == "is" and target == "it" and not noun.endswith("'s"):
        owner, _, period = noun.rpartition(" ")
        dated = owner and period in _PERIODS
        words = f"whose {owner} is {_PERIODS[period]} that {period}" if dated else f"with that {noun}"
        return Clause(words, words, f"{said} it")
    if predicate == "is" and target in ("true", "false"):
        words = f"marked {'not ' * (target == 'false')}{noun}"
        return Clause(words, words, f"it is {words}")
    return Clause(words, words, said, target, is_open)


def possessed(noun: str, other: Phrase) -> Clause | None:
    """ "Whose supplier's country is Peru", if `other` is just the suppliers whose country is Peru."""
    if other.fixed or other.sealed or len(other.clauses) != 1:
        return None
    clause = other.clauses[0]
    if not (clause.one.startswith("whose ") and clause.object):
        return None
    return whose(f"{noun}'s", clause.one.removeprefix("whose "), clause.object, clause.open)


def for_which(claim: str) -> Clause:
    if claim.startswith("its "):
        return Clause("whose", "whose", "its", claim[4:], True)
    if claim.startswith("it has "):
        return verb_clause("have", claim[7:], True)
    return invariable("for which", claim, True)


def _said(clause: Clause, closed: bool) -> str:
    return replace(clause, one=clause.said).text(False, closed).lstrip()


def _about(subject: str, said: str) -> str:
    """A sentence that begins with "it" or "its", with a name in its place."""
    word, _, rest = said.partition(" ")
    if subject == "it":
        return said
    return {"it": f"{subject} {rest}", "its": f"{subject}'s {rest}"}.get(word, f"for {subject}, {said}")
