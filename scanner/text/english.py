"""The little English morphology that readings, synthesis and word matching need."""

import re
from functools import lru_cache

_MONTHS = "january february march april may june july august september october november december".split()
MONTHS = {name: n for n, month in enumerate(_MONTHS, 1) for name in (month, month[:3])} | {"sept": 9}
_IRREGULAR_PLURALS = {"person": "people", "child": "children", "man": "men", "woman": "women"}
_IRREGULAR_VERBS = {"are": "is", "have": "has", "were": "was", "do": "does"}
_FORMS = """
    be am is are was were been being; have has had having; do does did done doing; go goes went gone going
    bring brought; build built; buy bought; catch caught; choose chose chosen; come came; die dying
    draw drew drawn; drive drove driven; eat ate eaten; fall fell fallen; fly flew flown; get got gotten
    give gave given; grow grew grown; hold held; keep kept; know knew known; lead led; lend lent; lie lying
    lose lost; make made; meet met; pay paid; run ran; say said; see saw seen; sell sold; send sent
    sing sang sung; sit sat; speak spoke spoken; spend spent; stand stood; take took taken; teach taught
    tell told; win won; write wrote written; half halves; knife knives; shelf shelves; wife wives; foot feet
"""
_BASES = {form: group.split()[0] for group in re.split("[;\n]", _FORMS) for form in group.split()[1:]}
_BASES |= {many: one for one, many in _IRREGULAR_PLURALS.items()}
_CAMEL_CASE = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def words_of(identifier: str) -> str:
    """The words in an identifier: "hasACValue" and "has_ac_value" are "has ac value"."""
    return " ".join(re.split(r"[\W_]+", _CAMEL_CASE.sub(" ", identifier))).strip().lower()


def _with_s(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if re.search("(s|x|z|ch|sh|go)$", word) else "s")


def plural(noun: str) -> str:
    """The plural of a noun phrase: "head of state" gives "heads of state"."""
    head, of, rest = noun.partition(" of ")
    *before, last = head.split(" ")
    if not (re.search("[^siu]s$", last) or last in _IRREGULAR_PLURALS.values()):
        last = _IRREGULAR_PLURALS.get(last) or _with_s(last)
    return " ".join([*before, last]) + of + rest


def third_person(verb: str) -> str:
    """A verb phrase for a singular subject: "run through" gives "runs through"."""
    first, space, rest = verb.partition(" ")
    return (_IRREGULAR_VERBS.get(first) or (first if first.endswith("ed") else _with_s(first))) + space + rest


def _with_suffix(word: str, suffix: str) -> str:
    if re.search("[^aeiou]y$", word) and suffix != "ing":
        return word[:-1] + "i" + suffix
    if word.endswith("ie") and suffix == "ing":
        return word[:-2] + "ying"
    if re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]", word):
        return word + word[-1] + suffix
    return word.removesuffix("e") + suffix


def participle(verb: str) -> str:
    """A verb phrase as it follows a noun: "run through" gives "running through", "are in" gives "in"."""
    first, space, rest = verb.partition(" ")
    if first in ("are", "were"):
        return rest
    return verb if first.endswith("ed") else _with_suffix(first, "ing") + space + rest


def _graded(adjective: str, suffix: str, adverb: str) -> str:
    syllables = len(re.findall("[aeiouy]+", adjective.removesuffix("e")))
    short = syllables == 1 or (syllables == 2 and adjective.endswith("y"))
    return _with_suffix(adjective, suffix) if short and " " not in adjective else f"{adverb} {adjective}"


def comparative(adjective: str) -> str:
    return _graded(adjective, "er", "more")


def superlative(adjective: str) -> str:
    return _graded(adjective, "est", "most")


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """What the inflections of a word share. Degree stays: "larger" and "largest" mean different things."""
    if re.fullmatch("(not|min)(e[sd]?|ing)", word):
        return word[:3] + "e"  # Without its "e", it would be an operator.
    if len(word) > 3:
        word = re.sub("ie[sd]$", "y", word)
        word = re.sub("(?<=[^siu])s$|(?<=...)(?:ing|ed)$", "", word)
        word = re.sub(r"(?<=..)(?:e|(?<=([^aeiouls]))\1)$", "", word)
    return word.replace("our", "or") if len(word) > 5 else word


@lru_cache(maxsize=1 << 16)
def root(word: str) -> str:
    """Like `stem`, also for irregular and short words. Trained models have stems, so those cannot change."""
    if re.fullmatch("[aeiou][^aeiou](es|ed|ing)|.[iu]e[sd]|.ees", word):
        return word[:2] + "e"
    return stem(_BASES.get(word, word))
