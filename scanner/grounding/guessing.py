"""Tells names from ordinary words, and finds the names that unknown words are a misspelling or a part of."""

from collections.abc import Callable, Collection, Sequence

from msgspec.structs import replace

from scanner.grounding.names import Names
from scanner.grounding.utterance import Word
from scanner.text.english import MONTHS, stem
from scanner.text.tokens import Token
from scanner.text.wording import FUNCTION_WORDS, TITLES

_LONGEST_GUESS = 4
_LONGEST_PLURAL = 7
"""A longer word is seldom a letter from a name by chance."""
_BEFORE_PLURALS = frozenset("have has with without many most fewest no any".split())
_BEFORE_TIMES = frozenset("in on during since before after until till between last next this".split())
_GERMAN = frozenset("der die das den dem wie ist sind welche welcher welches welchen".split())
"""Beside these words, "an" is a preposition and no article."""


def with_guesses(
    question: str, words: list[Word], names: Names, knows: Callable[[str], bool], reserved: Collection[str]
) -> list[Word]:
    """A word is unknown unless the parser `knows` it, or its stem is `reserved`."""
    at = 0
    while at < len(words):
        text = words[at].text
        known = text in FUNCTION_WORDS or words[at].referents or knows(text) or text in TITLES
        if not (known or stem(text) in reserved) and (guess := _guess(question, words, at, names)):
            at, end, keys = guess
            referents = names.referents(*keys)
            words[at:end] = [Word(keys[0], words[at].start, words[end - 1].end, referents, guessed=True)]
        at += 1
    return words


def _guess(question: str, words: list[Word], at: int, names: Names) -> tuple[int, int, Sequence[str]] | None:
    """The longest span around an unknown word that is nearly a name, and the keys that it is near."""
    capitalised = is_capitalised(question, words, at) or (at > 0 and words[at - 1].text in TITLES)
    if (not capitalised and is_common_noun(words, at)) or _is_time_or_code(words, at):
        return None
    for length in range(min(_LONGEST_GUESS, len(words)), 0, -1):
        for start in range(max(0, at - length + 1), min(at, len(words) - length) + 1):
            span = words[start : start + length]
            if span[0].text in FUNCTION_WORDS or span[-1].text in FUNCTION_WORDS:
                continue
            if any(map(str.isdigit, key := key_of(span))):
                continue  # Another digit makes another name, not a typo.
            if capitalised or length > 1:
                keys = names.containing(key) or names.misspelled(key)
            else:
                keys = _of_plain_word(key, words[at - 1].text if at else "", names)
            if keys:
                return start, start + length, keys
    return None


def _of_plain_word(word: str, before: str, names: Names) -> Sequence[str]:
    """With no capital it may well be a noun: "parks" is not Paris, though "athnes" is Athens."""
    is_plural = word.endswith("s") and len(word) <= _LONGEST_PLURAL
    if len(keys := names.containing(word)) == 1 and not (is_plural and before in _BEFORE_PLURALS):
        return keys
    keys = names.misspelled(word)
    if is_plural:
        return [key for key in keys if key[-1] == "s" and (len(key) != len(word) or set(key) == set(word))]
    return [key for key in keys if key != f"{word}s" or len(word) > _LONGEST_PLURAL]


def _is_time_or_code(words: Sequence[Word], at: int) -> bool:
    """The "May" of "in May" and the "M" of "M12" are no part of any name."""
    before, after = words[max(at - 1, 0)], words[min(at + 1, len(words) - 1)]
    is_numbered = after.text[0].isdigit()
    if words[at].text in MONTHS and (is_numbered or before.text in _BEFORE_TIMES or before.text.isdigit()):
        return True
    return is_numbered and after.start == words[at].end


def key_of(tokens: Sequence[Token | Word]) -> str:
    return " ".join([token.text for token in tokens])


def is_capitalised(question: str, tokens: Sequence[Token | Word], at: int) -> bool:
    """Whether a capital letter marks this word as a name: it does not at the start, or in Title Case."""
    if at == 0 or not question[tokens[at].start].isupper():
        return False
    return any(question[token.start].islower() for token in tokens)


def is_common_noun(tokens: Sequence[Token | Word], at: int) -> bool:
    """Whether the word is a whole noun phrase after "a" or "no", as names are not."""
    ends_phrase = at + 1 == len(tokens) or tokens[at + 1].text in FUNCTION_WORDS
    if not (at > 0 and tokens[at - 1].text in ("a", "an", "no", "any") and ends_phrase):
        return False
    return tokens[at - 1].text != "an" or _GERMAN.isdisjoint(token.text for token in tokens)


def with_titles(words: list[Word]) -> list[Word]:
    """A title becomes part of the name after it."""
    kept: list[Word] = []
    for word in words:
        if word.referents and kept and kept[-1].text in TITLES:
            word = replace(word, start=kept.pop().start)
        kept.append(word)
    return kept
