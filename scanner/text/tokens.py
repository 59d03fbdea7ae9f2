"""Questions and names are cut into tokens by one function, so that they match whatever their spelling."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from scanner.errors import LimitError

MAX_CHARACTERS = 2_000
MAX_TOKENS = 100
_CJK = "\u3040-\u30ff\u3400-\u9fff"
_APOSTROPHE = "['’‘`´ʻʼ]"
_PLAIN_WORD = re.compile("[a-z]+")
_PLAIN_TEXT = re.compile(r"[A-Za-z ,?]*\.?")
_ACCENTS = re.compile("[\u0300-\u036f]")
_UNACCENTED = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i", "ħ": "h", "ə": "a"}
    | {"−": "-", "–": "-", "&": "and"}
)
_SIGNS = {"≤": "<=", "≥": ">=", "≠": "!="}


class Token(NamedTuple):
    """A word, number or comparison sign. `text` is folded; `start` and `end` index the original."""

    text: str
    start: int
    end: int


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """A word without its case and accents."""
    if word in _SIGNS:
        return _SIGNS[word]
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", word).casefold()).translate(_UNACCENTED)


@cache
def _pattern(is_ascii: bool) -> re.Pattern[str]:
    """The wide ranges of other scripts take long to compile, so text that has none does without them."""
    letter = rf"(?![ʻʼ])(?-i:[^\W\d_{_CJK}]|[\u0300-\u036f\u0900-\u0dff\u0e31-\u0e4e])"
    letter, character = ("[a-z]", "(?!)") if is_ascii else (letter, f"(?-i:[{_CJK}])")
    return re.compile(
        rf"""(?P<initials>\b(?:[a-z]\.)+[a-z]\b\.?)
          | (?P<negation>n{_APOSTROPHE}t\b)
          | \b\d{{4}}-\d\d-\d\d\b
          | (?:(?<![\w)])[-−–])?(?:\d+(?:[.,]\d+)*|(?<![\w.])\.\d+)(?:e[-+]?\d+\b)?
          | \b[a-z]{{1,3}}(?:\+\+?|\#|-)(?![\w+-])
          | (?:(?!n{_APOSTROPHE}t\b){letter})+
          | {character} | [<>!]= | [<>=≤≥≠&%]""",
        re.VERBOSE | re.IGNORECASE,
    )


def tokenize(text: str) -> list[Token]:
    """The tokens of `text`. Punctuation is dropped, "U.S." is "us", and "don't" is "do", "not".

    A sign that ends a short word stays, since "A+" and "A-", or "C" and "C#", are different things.
    """
    if _PLAIN_TEXT.fullmatch(text):
        return [Token(match[0], *match.span()) for match in _PLAIN_WORD.finditer(text.lower())]
    tokens = []
    for match in _pattern(text.isascii()).finditer(text):
        word = fold(match[0])
        if match.lastgroup == "initials":
            word = word.replace(".", "")
        elif match.lastgroup == "negation":
            word = "not"
        if word:
            tokens.append(Token(word, match.start(), match.end()))
    return tokens


def question_tokens(question: str) -> list[Token]:
    """The tokens of a question, which is refused if it is too long."""
    return within_limit(tokenize(question[: MAX_CHARACTERS + 1]), len(question))


def within_limit(tokens: list[Token], characters: int = 0) -> list[Token]:
    if characters > MAX_CHARACTERS or len(tokens) > MAX_TOKENS:
        raise LimitError(f"a question may have at most {MAX_TOKENS} words and {MAX_CHARACTERS:,} characters")
    return tokens


def name_key(name: str) -> str:
    """What all spellings of a name have in common: its tokens, joined by spaces."""
    if _PLAIN_TEXT.fullmatch(name):
        return " ".join(_PLAIN_WORD.findall(name.lower()))
    return " ".join([token.text for token in tokenize(name)])
