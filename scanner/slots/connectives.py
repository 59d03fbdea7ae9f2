"""The words between a request's slots, which negate them, join them and compare them.

Each function takes from a gap the words that it has understood, so that what is left can be reported.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from scanner.text.tokens import Token
from scanner.text.wording import EXCEPT, FUNCTION_WORDS

Gap = list[Token]

PREFIXES = ("not", "no", "non")
"""These negate just the next slot. The other negators may be meant for a whole phrase."""
NEGATORS = frozenset(
    [*PREFIXES, *EXCEPT, *"without never neither nor nothing dont doesnt isnt arent avoid exclude".split()]
) | {"anything but", "rather than", "instead of", "outside of", "not want", "not like", "not need"}
DEGREES = frozenset(["very", "really", "too", "so", "that", "quite"])
NEVER_FILLER = NEGATORS | {
    *"or outside away than instead cannot cant wont hate dislike lack lacking unless".split(),
    *"none nobody nowhere far minus skip tired sick bored allergic closed".split(),
    *"over under above below more less least most before after until".split(),
    *"sans pas ou sin ni sem nao senza ohne nicht kein keine oder zonder geen 不 没 无 别 非 除 或".split(),
}
"""They change what a slot asks for, however often the examples leave them outside the slots."""
_BRIDGES = DEGREES | {*"a an any the anything want like need be have has in at on for from with".split()}
"""What may stand between a negator and its slot."""
_LONGEST_PHRASE = 3


class Joint(NamedTuple):
    """How a slot stands to what is before it."""

    label: str
    negator: str
    link: str
    """ "or", "and" or ","; "" if the slots touch, and "other" for any other words."""


def take_last(gap: Gap, phrases: Collection[str], end: int) -> Gap:
    """The longest of `phrases` that ends at the word `end`."""
    for start in range(max(end - _LONGEST_PHRASE, 0), end):
        if said(taken := gap[start:end]) in phrases:
            del gap[start:end]
            return taken
    return []


def take_first(gap: Gap, phrases: Collection[str]) -> Gap:
    """A phrase of two words that opens the gap."""
    return take_last(gap, phrases, 2) if len(gap) > 1 else []


def said(tokens: Sequence[Token]) -> str:
    return " ".join([token.text for token in tokens])


def take_negator(gap: Gap) -> str:
    for end in range(len(gap), 0, -1):
        if negator := take_last(gap, NEGATORS, end):
            return said(negator)
        if gap[end - 1].text not in _BRIDGES:
            break
    return ""


def take_link(gap: Gap, typed: str, same_label: bool) -> str:
    """`typed` is the gap with its punctuation. In "cheap lunch or pizza", "or" does not join the slots."""
    words = [token.text for token in gap]
    if words.count("or") == 1:
        at = words.index("or")
        if FUNCTION_WORDS.issuperset(words[at + 1 :]) and (same_label or not at):
            del gap[at]
            return "or"
    if words:
        return "and" if words == ["and"] else "other"
    return "or" if "/" in typed and same_label else "," if typed.strip() else ""


def scoped(joints: Sequence[Joint]) -> tuple[list[list[tuple[int, bool]]], list[str]]:
    """The groups of alternatives, as slots' numbers and whether each is negated; and the ambiguous words."""
    links = [joint.link for joint in joints]
    for n in range(len(joints) - 2, 0, -1):  # A, B or C
        listed = joints[n - 1].label == joints[n].label == joints[n + 1].label and not joints[n].negator
        if listed and links[n] in ("", ",") and links[n + 1] == "or":
            links[n] = "or"

    groups: list[list[tuple[int, bool]]] = []
    ambiguous, negator = list[str](), ""
    for n, (joint, link) in enumerate(zip(joints, links, strict=True)):
        listed = n > 0 and link in ("and", ",") and joint.label == joints[n - 1].label
        if negator and not joint.negator and (listed or link == "or"):
            # "No A or B" denies both, and so does "without A and B". "No A and B" may or may not.
            ambiguous += [negator] if listed and negator in PREFIXES else []
            link = "and"
        else:
            # "Except cheap Thai places" may deny only the two together.
            ambiguous += (
                [negator] if negator not in ("", *PREFIXES) and not link and not joint.negator else []
            )
            negator = joint.negator
        groups += [] if link == "or" else [[]]
        groups[-1].append((n, bool(negator)))

    for group in groups:  # In "cheap Thai or expensive French", "or" joins more than its neighbours.
        inside = {joints[n].label for n, _ in group}
        if len(inside) > 1 and sum(joint.label in inside for joint in joints) > len(group):
            ambiguous.append("or")
    return groups, ambiguous
