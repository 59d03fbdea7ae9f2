"""Finds taught phrases in a question, however they are inflected."""

from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct

from scanner.grounding.utterance import Utterance, Word
from scanner.parsers.taught.meanings import Meaning, Name, Restriction, Wording
from scanner.text.english import plural, root
from scanner.text.tokens import Token, tokenize

_IDLE = frozenset(["a", "an", "the", "any", "some", "us", "me", "no"])
"""They may come and go inside a phrase: "owes money", "owe us any money". "No" denies it."""
_MAX_IDLE = 2


class Use(Struct, frozen=True):
    """A taught word where it stands in a question."""

    start: int
    end: int
    meaning: Meaning
    inflected: bool
    denied: bool = False


class Phrases:
    def __init__(self, own: Collection[str]) -> None:
        """`own` are words that mean something already, and so are no inflection of a taught one."""
        self._own = own
        self._meanings: dict[tuple[str, ...], dict[str, Meaning]] = {}
        """By roots, and then by spelling: "bill" and "billing" may be two lessons."""
        self._longest: dict[str, int] = {}
        self._roots: set[str] = set()

    def add(self, key: str, meaning: Meaning, derived: bool = False) -> None:
        """A phrase that is only `derived` from a lesson does not replace one that was taught."""
        words = key.split()
        roots = _roots(words)
        spellings = self._meanings.setdefault(roots, {})
        spellings[key] = spellings.get(key, meaning) if derived else meaning
        self._longest[roots[0]] = max(self._longest.get(roots[0], 0), len(words) + _MAX_IDLE)
        self._roots.update(roots)

    def knows(self, word: str) -> bool:
        return root(word) in self._roots

    def uses(self, utterance: Utterance) -> list[Use]:
        """The longest phrase wins, from left to right; a longer name that holds it wins over that."""
        tokens = tokenize(utterance.question) if self._meanings and utterance.words else []
        uses: list[Use] = []
        for at, token in enumerate(tokens):
            if (longest := self._longest.get(root(token.text))) and not (uses and token.start < uses[-1].end):
                found = self._opening(tokens[at : at + longest], utterance.words)
                use = next((u for u in found if not any(_crosses(w, u) for w in utterance.words)), None)
                if use and not (at and _is_another_sense(tokens[at - 1].text, use, utterance)):
                    uses.append(use)
        return uses

    def _opening(self, tokens: Sequence[Token], linked: Sequence[Word]) -> Iterator[Use]:
        """The phrases that these tokens open with, longest first."""
        for length in range(len(tokens), 0, -1):
            words = [token.text for token in tokens[:length]]
            spellings, typed = self._meanings.get(_roots(words), {}), " ".join(words)
            start, end = tokens[0].start, tokens[length - 1].end
            if typed in spellings:
                yield Use(start, end, spellings[typed], inflected=False)
            elif typed not in self._own and not any(w.referents and w.start == start for w in linked):
                for spelling, meaning in reversed(spellings.items()):
                    denied = words.count("no") != spelling.split().count("no")
                    # "Billed" has nothing to do with Bill, nor "works in Rome" with the working ones.
                    is_fixed = isinstance(meaning, Name) or (length == 1 and not isinstance(meaning, Wording))
                    if is_fixed and typed != plural(spelling) != plural(typed):
                        continue
                    if not denied or isinstance(meaning, Restriction):
                        yield Use(start, end, meaning, True, denied)


def _roots(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(root(w) for at, w in enumerate(words) if at in (0, len(words) - 1) or w not in _IDLE)


def _is_another_sense(before: str, use: Use, utterance: Utterance) -> bool:
    """ "How big" asks for a size, whichever things count as big, and "who leads" is not about the leads."""
    is_verb = before == "who" and use.inflected and utterance.question[use.start : use.end].isalpha()
    return isinstance(use.meaning, Restriction) and (before == "how" or is_verb)


def _crosses(word: Word, use: Use) -> bool:
    return word.start < use.end and use.start < word.end and (word.start < use.start or use.end < word.end)
