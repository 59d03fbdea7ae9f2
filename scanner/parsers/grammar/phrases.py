"""What words and runs of words may mean."""

from __future__ import annotations

from enum import Enum, auto

from msgspec import Struct

from scanner.funql.tree import Form
from scanner.parsers.grammar.joins import Step
from scanner.parsers.grammar.weights import GUESSES, Features
from scanner.parsers.grammar.wording import Unit

QUESTION_WORDS = ("where", "when", "how")
"""The operators of nouns that can only be asked for."""
SIGNS = ("add", "subtract", "multiply", "divide")
"""The cues that stand only between two attributes. They are named after their operators."""
CONTRASTS = {"difference": "subtract", "shortfall": "subtract", "ratio": "divide"}
"""The cues that ask for one figure made of two, and how it is made."""
PERIODS = {
    "year": "year",
    "quarter": "quarter_of",
    "month": "month_of",
    "day": "day_of",
    "weekday": "weekday_of",
}
"""The parts of a date, with their operators."""


class Category(Enum):
    """EUSP's entry types, some of them divided further, and what the rules make of them."""

    NOUN = auto()
    """EntityClass or Attribute, perhaps with an aggregate and modifiers."""
    VERB = auto()
    """A relation, from its subject to its object."""
    CONDITION = auto()
    """AttributeValue, or anything else that picks some things: a comparison, a superlative."""
    NUMBER = auto()
    DATE = auto()
    TEXT = auto()
    UNIT = auto()
    COMPARATOR = auto()
    BOUND = auto()
    """A comparator with its value: "over 30"."""
    AGGREGATOR = auto()
    ADJECTIVE = auto()
    COMPARATIVE = auto()
    SUPERLATIVE = auto()
    WORD = auto()
    """Another word of the grammar, such as "than"; `operator` says which."""
    CUE = auto()
    """Combination or NULLQuery."""

    __hash__ = object.__hash__


class Test(Struct, frozen=True, cache_hash=True):
    """A FunQL comparison, "is" a constant, "among" a set, "missing", "in month", or a definition."""

    operator: str
    operands: tuple[Form, ...] = ()
    rival: str | None = None
    """If the operand is the same measure of other things: the aggregate of it, or "" for all of them."""
    denied: bool = False
    """As the second of "Peru but not Chile" is."""
    peers: Step | None = None
    """What the rivals share with the thing tested: the department of "above their department's average"."""


class Rank(Struct, frozen=True):
    descending: bool
    place: int = 0
    """The 3 of "the third largest"."""
    is_choice: bool = False
    """As in "which is larger, Spain or France"."""


class Sense(Struct, frozen=True, eq=False):
    """Things of some `sorts`, or what a `step` leads to from them; and what is said about those."""

    sorts: int
    step: Step | None = None
    features: Features = ()
    name: str = ""
    """The class, if one is named."""
    aggregates: tuple[str, ...] = ()
    outer: str = ""
    """The "average" of "average number of", or the "share" of "what percentage of"."""
    tests: tuple[Test, ...] = ()
    every: bool = False
    """Whether each test must be met, by different rows ("both"), and not just one of them."""
    rank: Rank | None = None
    high: bool = True
    """For an adjective: whether more of it is more of this measure."""

    @property
    def kind(self) -> str:
        return "number" if self.aggregates == ("count",) else self.step.kind if self.step else "entity"

    @property
    def is_measure(self) -> bool:
        return self.kind in ("number", "date")

    @property
    def is_guess(self) -> bool:
        return not GUESSES.isdisjoint(self.features)


class Phrase(Struct, frozen=True, eq=False):
    """Tokens `start` to `end`, read one way."""

    start: int
    end: int
    category: Category
    senses: tuple[Sense, ...] = ()
    features: Features = ()
    operator: str = ""
    high: bool = True
    tests: tuple[Test, ...] = ()
    every: bool = False
    number: float = 0.0
    unit: Unit | None = None
    owner: Phrase | None = None
    """What the phrase belongs to: the first word of "Peru's capital" or "maker name"."""
    modifiers: tuple[Phrase, ...] = ()
    negated: bool = False
    plural: bool = False
    literal_only: bool = False
    """Whether a comparator takes only a value after it, as "within" does, and no other things."""
    limit: int = 0
    """The 3 of "the largest 3 countries"."""
    verb: str = ""
    """The lemma of a verb that is passed over."""
    parts: tuple[Phrase, ...] = ()
    """The phrases that a rule made it of. A lexicon entry has none."""

    @property
    def is_possessed(self) -> bool:
        """Whether its owner is joined to it by a word, as in "each employee's age"."""
        return self.owner is not None and self.owner.start == self.start and len(self.parts) > 2


class Gap(Struct, frozen=True):
    """Tokens between two phrases, read as cues. The punctuation among them is a cue too."""

    start: int
    end: int
    cues: frozenset[str]
    features: Features = ()
    limit: int = 0
    parts: tuple[Phrase, ...] = ()
