"""The check for a dropped condition (`grounding/coverage.py`), for lambda and lambda-DCS forms.

These questions are loose speech and paraphrase, in which a rare word seems to call for whatever stood
beside it. So only the words whose symbols training nearly never lacked are held to them.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from scanner.grounding.coverage import Usage, content_words
from scanner.grounding.lexicon import Bag
from scanner.grounding.utterance import NUMBER, Referent, Utterance, Word
from scanner.notations import Notation, Tree, nodes
from scanner.notations.lambda_calculus import is_variable
from scanner.notations.lambda_dcs import ALL
from scanner.parsers.sequences.new_words import neighbours_in
from scanner.text.english import stem
from scanner.text.numbers import UNITS
from scanner.text.phrasebook import Phrasebook
from scanner.text.wording import FUNCTION_WORDS

USAGE_FILE = "usage.json"
"""The `FormUsage` of each domain. A model without it is not checked."""

_MAX_DROPPED = 0.02
"""The share of a word's uses that may lack its symbols, with one added so that a rare word fails."""
_GENERAL = 3
"""A word of this many domains is known in all. One of fewer may name what another domain lacks."""
_NEGATIONS = tuple(map(stem, ["not", "except", "excluding", "besides"]))
"""However rare, these are held to their symbols: without them, a form says the opposite."""


class FormUsage(Usage, frozen=True):
    neighbours: dict[str, list[str]] = {}
    """The `Neighbours` by which a slip is mended."""


def utterance_of(text: str, phrasebook: Phrasebook) -> Utterance:
    """Mentions that overlap are one word, which is used if any of them is."""
    tokens, mentions = phrasebook.mentions(text)
    words, first, waiting = [], 0, mentions[::-1]
    while first < len(tokens):
        end, referents = first + 1, []
        is_number = tokens[first].text.isdecimal() or tokens[first].text in UNITS
        while waiting and waiting[-1].start < end:
            mention = waiting.pop()
            end = max(end, mention.end)
            referents.append(Referent(NUMBER if is_number else mention.type, Tree(mention.constant)))
        spelled = " ".join(token.text for token in tokens[first:end])
        meant = () if spelled in FUNCTION_WORDS else tuple(referents)  # As in "the cheapest one".
        words.append(Word(spelled, tokens[first].start, tokens[end - 1].end, meant))
        first = end
    return Utterance(text, tuple(words))


def symbols_of(form: Tree, utterance: Utterance) -> tuple[Bag, set[Tree]]:
    """The form's symbols, with its type for a constant that is mentioned; and those constants."""
    types = {referent.form: referent.symbol for word in utterance.words for referent in word.referents}
    parts = [node for node in nodes(form) if not is_variable(node)]
    # Speakers repeat themselves, so a symbol answers for any number of words.
    symbols = dict.fromkeys((types.get(node, node.name) for node in parts), len(utterance.words))
    return symbols, {node for node in parts if node in types}


def usages_of(
    domains: Mapping[str, Sequence[tuple[Utterance, Tree]]], notation: Notation
) -> dict[str, FormUsage]:
    """From the training examples of each domain."""
    usages = {name: _usage(examples, notation) for name, examples in domains.items()}
    spread = Counter(key for usage in usages.values() for key in usage.spellings)
    general = {k: word for u in usages.values() for k, word in u.spellings.items() if spread[k] >= _GENERAL}
    return {name: replace(usage, spellings=general | usage.spellings) for name, usage in usages.items()}


def _usage(pairs: Sequence[tuple[Utterance, Tree]], notation: Notation) -> FormUsage:
    examples = [(utterance, *symbols_of(form, utterance)) for utterance, form in pairs]
    types = {referent.symbol for u, _ in pairs for word in u.words for referent in word.referents}
    usage = Usage.learn(examples, {}, types)
    uses: Counter[str] = Counter()
    dropped: Counter[str] = Counter()
    for utterance, symbols, _ in examples:
        words = content_words(utterance)
        uses.update(words.keys())
        dropped.update(usage.lexicon.dropped(words, symbols))
    called = usage.lexicon.symbols
    firm = {word: called[word] for word in called if dropped[word] + 1 <= _MAX_DROPPED * uses[word]}
    for symbols_called in firm.values():  # A member answers for its class: "the unit at 5 High Street".
        symbols_called += [kind for kind in sorted(types) if ALL + kind in symbols_called]
    firm |= {word: [*notation.negating, *firm.get(word, ())] for word in _NEGATIONS}
    lexicon = replace(usage.lexicon, symbols=firm)
    return FormUsage(usage.spellings, lexicon, usage.idle, neighbours_in(u for u, _ in pairs))
