"""Which of the words that training never met can be read all the same: slips, and words that state no
condition. Any other may be a condition that the domain lacks, so its question is refused.

The lists are general English, and model-written.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise

from scanner.grounding.utterance import Utterance
from scanner.text.english import root
from scanner.text.tokens import tokenize

Neighbours = Mapping[str, Sequence[str]]
"""For each word of training, those that came next."""

_EDGE = ""
"""What stands before the first word and after the last."""
_MIN_SLIP, _MIN_WRONG_LETTER, _MIN_TWO_EDITS = 4, 7, 9
"""Lengths of a word. The shorter it is, the likelier that it is another real word: "cars", not "cats"."""
_PLAINER = {
    **{f"{verb}nt": f"{verb} not" for verb in "is are was were do does did has have had".split()},
    "cannot": "can not",
    **dict.fromkeys(["exclusively", "solely"], "only"),
    **dict.fromkeys(["equivalent", "identical"], "equal"),
}
_FILLERS = frozenset(
    """
    anyone anybody anything everyone everybody everything someone somebody something whatever whichever
    whoever else such certain particular specific exact she he him us
    but while whether if so then either too well among amongst throughout upon regarding concerning
    must should might able hi hello hey oh ok okay thanks thank
    locate identify indicate specify describe inform prefer wish choose
    already ever just really simply exactly precisely specifically respectively typically usually
    generally normally preferably ideally hopefully possibly perhaps maybe
    """.split()
)
_LIGHT_VERBS = frozenset(
    map(
        root,
        """
        do go come fall hold belong appear occur happen associate relate involve consist comprise incorporate
        represent provide produce receive obtain acquire use label range
        """.split(),
    )
)
"""They state no condition if they only join two phrases: "fall on monday", but not "in the fall"."""
_BEFORE_NOUNS = frozenset("a an the this next last no any some with without has have of for in on".split())
_AFTER_VERBS = frozenset("a an the all any me in on at to of for by with from as between".split())


def neighbours_in(utterances: Iterable[Utterance]) -> dict[str, list[str]]:
    following: dict[str, set[str]] = {}
    for utterance in utterances:
        for word, after in pairwise([_EDGE, *(token.text for token in tokenize(utterance.question)), _EDGE]):
            following.setdefault(word, set()).add(after)
    return {word: sorted(after) for word, after in following.items()}


def respelled(text: str, unknown: Collection[str], neighbours: Neighbours) -> str:
    """The text with known words, where there are any, for the `unknown` ones that it has."""
    tokens = tokenize(text)
    words = [_EDGE, *(token.text for token in tokens), _EDGE]
    for at, (word, start, end) in reversed(list(enumerate(tokens))):
        is_new = text[start:end] in unknown and word.isalpha()
        if is_new and (meant := _meant(words[at], word, words[at + 2], neighbours)):
            text = text[:start] + meant + text[end:]
    return text


def conditions_among(unknown: Collection[str], utterance: Utterance) -> list[str]:
    """The new words that may state a condition, as typed."""
    words, found = utterance.words, []
    for before, word, after in zip([None, *words], words, [*words[1:], None], strict=False):
        is_noun = before is None or before.text in _BEFORE_NOUNS
        joins = not is_noun and after is not None and (after.referents or after.text in _AFTER_VERBS)
        is_idle = word.text in _FILLERS or (joins and root(word.text) in _LIGHT_VERBS)
        if utterance.typed(word) in unknown and not is_idle:
            found.append(utterance.typed(word))
    return found


def _meant(before: str, word: str, after: str, neighbours: Neighbours) -> str | None:
    if word in _PLAINER:
        return _PLAINER[word] if _PLAINER[word].split()[-1] in neighbours else None
    if len(word) < _MIN_SLIP or word in _FILLERS or root(word) in _LIGHT_VERBS:
        return None
    for halves in ((word[:at], word[at:]) for at in range(1, len(word))):
        if all(second in neighbours.get(first, ()) for first, second in pairwise([before, *halves, after])):
            return " ".join(halves)
    return _nearest(before, word, after, neighbours)


def _nearest(before: str, word: str, after: str, neighbours: Neighbours) -> str | None:
    """A word that is spelled nearly so, and that training had beside the same words."""
    from rapidfuzz.distance import OSA

    most, fits = 1 + (len(word) >= _MIN_TWO_EDITS), []
    for other, following in neighbours.items():
        if (edits := OSA.distance(word, other, score_cutoff=most)) > most:
            continue
        is_swap, starts_alike = sorted(word) == sorted(other), other[0] == word[0]
        is_long = len(word) >= _MIN_WRONG_LETTER
        is_slip = is_swap or (starts_alike and (is_long or len(word) != len(other)))
        is_clear = starts_alike and edits == 1 and (is_swap or is_long)
        sides = (other in neighbours.get(before, ())) + (after in following)
        if is_slip and sides >= (1 if is_clear else 2):
            fits.append((edits, -sides, other))
    return min(fits)[2] if fits else None
