"""Guesses the foreign keys that nobody declared.

Values alone prove little: every small count is among the identifiers 1 to 400. So a link needs its
values to be found in the target, and a reason why that is no accident: the column's name, values too
particular to match by chance, or a link back that returns to the same row.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import log10

import numpy as np

from scanner.kb.tabular import keys, vocabulary
from scanner.kb.tabular.draft import Draft
from scanner.kb.tabular.fields import Field
from scanner.kb.tabular.vocabulary import AGENTS, ANCESTORS, ROLES, STAFF
from scanner.schema.naming import singular
from scanner.schema.tables import Link

_PROBES = 16


def guess_links(drafts: Mapping[str, Draft]) -> None:
    """Add to the links of each table that does not state its own."""
    targets = [(d, f) for d in drafts.values() for f in d.fields.values() if _may_be_target(d, f)]
    open_drafts = [draft for draft in drafts.values() if draft.stated.links is None]
    columns = [(d, f) for d in open_drafts for f in d.fields.values() if f.is_text or f.whole]
    candidates = _overlapping([field for _, field in columns], [field for _, field in targets])
    for judge in (_by_name, _by_values):
        for (draft, field), numbers in zip(columns, candidates, strict=True):
            scored = [
                (score, (theirs.name,) == target.key, -target.size, -number)
                for number in (() if field.name in draft.linked else numbers)
                for target, theirs in [targets[number]]
                if theirs is not field and not draft.is_sibling(target)
                if (score := judge(draft, field, target, theirs))
                if not _is_copy(draft, field, target, theirs)
            ]
            if scored:
                target, theirs = targets[-max(scored)[-1]]
                draft.links.append(Link((field.name,), target.name, (theirs.name,)))
    for draft in open_drafts:
        draft.links.sort(key=lambda link: list(draft.fields).index(link.columns[0]))


def _overlapping(fields: Sequence[Field], targets: Sequence[Field]) -> list[set[int]]:
    """For each field, the positions of the targets that have any of a few of its values."""
    probes = [field.sample[:: len(field.sample) // _PROBES + 1] for field in fields]
    wanted, holders = set[str]().union(*probes), defaultdict(set)
    for number, target in enumerate(targets):
        for key in target.distinct & wanted:
            holders[key].add(number)
    return [set[int]().union(*(holders[key] for key in keys)) for keys in probes]


def _may_be_target(draft: Draft, field: Field) -> bool:
    is_key = (field.name,) == draft.key
    if vocabulary.is_code(field.words) and not is_key:
        return False
    identifies = is_key or field.is_text or keys.owns(draft, field) or vocabulary.is_key(field.words)
    return identifies and (field.is_text or field.whole) and field.unique


def _is_copy(draft: Draft, field: Field, target: Draft, theirs: Field) -> bool:
    """Whether a column only repeats something of a linked row, as `customer_name` beside `customer_id`."""
    return field.is_text and any(link.to == target.name and link.on != (theirs.name,) for link in draft.links)


def _share(field: Field, theirs: Field) -> float:
    """The share of a column's values that the other has, judged by an even sample."""
    return len(theirs.distinct.intersection(field.sample)) / max(1, len(field.sample))


def _is_own(draft: Draft, field: Field) -> bool:
    return field.name in draft.label or ((field.name,) == draft.key and keys.owns(draft, field))


def _by_name(draft: Draft, field: Field, target: Draft, theirs: Field) -> float:
    """`country_code`, `home_team`, `dept_no`; or the very name of the target's key."""
    words, stem = field.words, vocabulary.stem_of(field.words)
    is_key, their_key = vocabulary.is_key(words), (theirs.name,) == target.key
    named = vocabulary.names_things(stem, target.things)
    if not (named or words == theirs.words):
        return 0
    if theirs.name in target.linked or (named <= 2 and _is_own(draft, field) and field.unique):
        return 0
    if target is draft:
        named = 0 if keys.owns(draft, field) else named if is_key else 0
    elif keys.owns(draft, field) and field.unique and keys.owns(target, theirs) and target.size < draft.size:
        return 0
    if stem and words == theirs.words and (their_key or keys.owns(target, theirs)):
        named = max(named, 3 if keys.owns(target, theirs) else 0 if field.unique else 2)
    if field.whole and not is_key:
        plural = singular(words[-1]) != words[-1]
        named = 0 if plural or vocabulary.is_count(words) or named < 2 else named
    if (
        not named
        or vocabulary.is_count(words)
        or not (their_key or field.is_text or keys.owns(target, theirs))
    ):
        return 0
    share = _share(field, theirs)
    return named + 2 * share if share >= (0.5 if named > 1 and (is_key or field.is_text) else 0.9) else 0


def _by_values(draft: Draft, field: Field, target: Draft, theirs: Field) -> float:
    if field.is_text != theirs.is_text or _is_own(draft, field) or theirs.name in target.linked:
        return 0
    if field.is_text:
        return _by_text(draft, field, target, theirs)
    if (theirs.name,) != target.key or vocabulary.is_count(field.words):
        return 0
    score = 5 if _returns(draft, field, target, theirs) else _by_role(draft, field, target)
    if not score and target is not draft and _is_improbable(field, theirs):
        score = 2
    return score if score and _share(field, theirs) >= 0.98 else 0


def _by_role(draft: Draft, field: Field, target: Draft) -> float:
    """`parent_id`, `created_by`, or `home` beside `away`."""
    stem = vocabulary.stem_of(field.words)
    role = {stem[-1], stem[0] if stem[0] == "reports" else ""} if stem else set()
    coverage = len(field.distinct) / target.size
    if role & ANCESTORS and target is draft:
        return 4 if _is_people(draft) or not role & AGENTS or "parent" in role else 1
    if role & AGENTS and _is_people(target):
        return 2 + bool(STAFF & set(target.things)) + coverage / 2
    if stem and ROLES.issuperset(stem) and target is not draft and coverage >= 0.3:
        return coverage * (sum(not ROLES.isdisjoint(other.words) for other in draft.fields.values()) > 1)
    return 0


def _by_text(draft: Draft, field: Field, target: Draft, theirs: Field) -> float:
    identifies = (theirs.name,) in (target.key, target.label) or keys.owns(target, theirs)
    if field.unique and ((target is draft and field.count == draft.size) or not identifies):
        return 0
    if (field.name,) == draft.key and (target.size <= draft.size or not draft.links):
        return 0  # Two lists of the same things are joined as one-to-one tables, if at all.
    if not (identifies or vocabulary.is_key(theirs.words)) or (share := _share(field, theirs)) < 0.9:
        return 0
    letters = sum(len(key) for key in field.keys[:20] if key)
    return share + identifies if letters >= 6 and (len(field.distinct) > 1 or identifies) else 0


def _is_people(draft: Draft) -> bool:
    return len(draft.label) == 2 or bool((STAFF | AGENTS) & set(draft.things))


def _returns(draft: Draft, field: Field, target: Draft, theirs: Field) -> bool:
    """Whether the rows that a column leads to link back: the capital of a country lies in it."""
    backs = [link for link in target.links if link.to == draft.name and target is not draft]
    if not backs or len(field.distinct) < 3:
        return False
    rows, partners = draft.partners(Link((field.name,), target.name, (theirs.name,)), target)
    for back in backs:
        home = np.full(target.size, -1)
        starts, ends = target.partners(back, draft)
        home[starts] = ends
        if len(rows) and (home[partners] == rows).mean() >= 0.9:
            return True
    return False


def _is_improbable(field: Field, theirs: Field) -> bool:
    """Whether the target's identifiers are so scattered, or so far from 1, that no count would hit them."""
    if theirs.counts_from_one:
        return False
    is_key = vocabulary.is_key(field.words)
    low, high = np.nanmin(field.values), np.nanmax(field.values)
    density = ((theirs.values >= low) & (theirs.values <= high)).sum() / (high - low + 1)
    rounded = (field.values[~np.isnan(field.values)] % 5 == 0).all()
    scattered = density > 0 and len(field.distinct) * log10(density) < -6 and (is_key or not rounded)
    return bool(scattered or (is_key and np.nanmin(theirs.values) > 100))


def twins(drafts: Sequence[Draft]) -> Iterator[tuple[Draft, Link]]:
    """Tables named for the same things, with the same keys: `cars` and `car_data`. Each with its link."""
    keyed = [draft for draft in drafts if len(draft.key) == 1 and draft.size]
    keyed.sort(key=lambda draft: (-draft.size, not keys.guess_label(draft), len(draft.things)))
    fields = [draft.fields[draft.key[0]] for draft in keyed]
    for number, (draft, numbers) in enumerate(zip(keyed, _overlapping(fields, fields), strict=True)):
        if draft.stated.links is None and draft.key[0] not in draft.linked:
            homes = (keyed[earlier] for earlier in sorted(numbers) if earlier < number)
            if home := next((home for home in homes if _is_twin(draft, home)), None):
                yield draft, Link(draft.key, home.name, home.key)


def _is_twin(draft: Draft, home: Draft) -> bool:
    ours, theirs = draft.fields[draft.key[0]], home.fields[home.key[0]]
    alike = bool(home.things) and home.things == draft.things[: len(home.things)]
    same = ours.words == theirs.words or (ours.is_text and theirs.is_text)
    if draft.is_sibling(home) or not (alike or (same and (ours.is_text or not keys.owns(draft, ours)))):
        return False
    if theirs.name in home.linked or not ours.distinct <= theirs.distinct:
        return False
    if home.things == draft.things:
        return draft.fields.keys() != home.fields.keys()
    if ours.is_text or vocabulary.stem_of(ours.words):
        return same and len(ours.distinct) > 2
    return alike and ours.distinct == theirs.distinct and not keys.named_label(draft)
