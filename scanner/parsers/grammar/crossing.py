"""What the words between two phrases say about the whole question."""

from __future__ import annotations

from msgspec.structs import replace

from scanner.parsers.grammar.anchors import FINITE, RELATIVE
from scanner.parsers.grammar.phrases import CONTRASTS, SIGNS, Category, Gap, Phrase
from scanner.parsers.grammar.roles import is_requested
from scanner.parsers.grammar.state import State
from scanner.parsers.grammar.weights import Features, Weights

_LASTING = frozenset(
    "top,bottom,top by,bottom by,sorted,ascending,descending,sum,avg,both,who,amount,named,everything".split(
        ","
    )
) | {"versus", *CONTRASTS}
"""The cues that hold for the rest of the question."""


def across(state: State, gap: Gap, phrase: Phrase | None, weights: Weights) -> State | None:
    """The state after a gap that leads to `phrase`, or to the end; None if the gap cannot stand there."""
    limits = [limit for limit in (state.limit, gap.limit, phrase.limit if phrase else 0) if limit]
    is_open = phrase is None and gap.cues & {"not", "nor", "or", "order", "measure"}
    if len(limits) > 1 or is_open or not gap.cues.isdisjoint(SIGNS):
        return None
    cues, features = _lasting(state, gap, phrase), gap.features
    if not gap.cues.isdisjoint(("verb", "wh")):
        features += _lost_words(state, gap, phrase)
    if "descending" in gap.cues:
        state = replace(state, descending=(*state.descending, _key_meant(state, gap, phrase)))
    if phrase and state.nodes and "predicated" not in cues and _starts_part(state, gap, phrase):
        state = replace(state, subject=(len(state.nodes), len(state.marks)))
        cues |= {"predicated"} if RELATIVE.isdisjoint(gap.cues) and "with" not in features else set()
    return replace(
        state,
        cues=cues,
        limit=sum(limits),
        score=state.score + weights.score(features),
        features=state.features + features,
        used=state.used + tuple((part, None) for part in gap.parts if part.features),
    )


def _lasting(state: State, gap: Gap, phrase: Phrase | None) -> frozenset[str]:
    cues = state.cues | gap.cues & _LASTING
    if is_requested(state, gap.cues) or (not state.nodes and gap.cues & {"wh", "who"}):
        cues |= {"request", "restart"} if "request" in cues and "ask" in gap.cues else {"request"}
    if "listing" in gap.features:
        cues |= {"listing"}
    if "every" in cues and not gap.cues.isdisjoint(("and", "or", "not")) and "predicated" not in cues:
        cues |= {"unsplit"}  # It is unclear where the subject of "are all ..." ends.
    if not state.nodes and "who" in gap.cues:
        cues |= {"person"}
    is_counted = phrase is not None and phrase.senses[0].aggregates
    if "only" in gap.cues and state.nodes and gap.cues.isdisjoint(("ask", "stop")) and not is_counted:
        cues |= {"only"}
    if gap.cues & {"verb", "begin"}:
        return cues - {"subject"}
    opens_clause = state.nodes and (gap.cues.isdisjoint(("of", "in", "by", "and", "or")) or "wh" in gap.cues)
    if phrase and not state.nodes and {"wh", "be"} <= gap.cues and phrase.category is Category.CONDITION:
        return cues | {"subject"}  # "What is Ada working on".
    return cues | {"subject"} if phrase and (state.yes_no or "do" in gap.cues or opens_clause) else cues


def _lost_words(state: State, gap: Gap, phrase: Phrase | None) -> Features:
    """A verb with no subject and no object is a condition ("that were delayed"), and a "who" must be told."""
    is_parallel = bool(gap.parts) and gap.parts[0].operator in ("and", "or")
    has_subject = "they" in gap.cues or ("subject" in state.cues and not is_parallel)
    asks_again = (
        "person" in state.cues and {"wh", "and"} <= gap.cues and all(m.role != "ask" for m in state.marks)
    )
    return ("unasked",) * asks_again + ("skip_last_verb",) * (_dangles(gap, phrase) and not has_subject)


def _starts_part(state: State, gap: Gap, phrase: Phrase) -> bool:
    """Whether this is the verb of "what share of them are open" or "do all of them have one"."""
    is_verb = phrase.category is Category.VERB or not FINITE.isdisjoint(gap.cues)
    is_own = is_verb and gap.cues.isdisjoint(("and", "or", "nor", "stop"))
    return is_own and ("every" in state.cues or any(mark.outer == "share" for mark in state.marks))


def _key_meant(state: State, gap: Gap, phrase: Phrase | None) -> int:
    """ "Descending" is said of the key before it, unless there is none, or it follows an "and"."""
    keys = sum(mark.role == "order" for mark in state.marks)
    cues = [part.operator for part in gap.parts if part.operator in ("and", "descending")]
    return keys if not keys or (phrase and cues[-2:] == ["and", "descending"]) else keys - 1


def _dangles(gap: Gap, phrase: Phrase | None) -> bool:
    """Whether a verb has no object after it."""
    cues = [part.operator for part in gap.parts]
    if "verb" not in cues:
        return False
    at = cues.index("verb")
    return phrase is None or "stop" in gap.cues or (at > 0 and not {"and", "or"}.isdisjoint(cues[at + 1 :]))
