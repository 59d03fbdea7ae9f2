"""Tables that are parts of one: a sheet for each month, a file for each region."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from scanner.kb.tabular import vocabulary
from scanner.kb.tabular.draft import Draft
from scanner.kb.tabular.vocabulary import Words
from scanner.text.english import words_of


def series(drafts: Iterable[Draft]) -> Iterator[tuple[Words, list[Draft]]]:
    """Each set of such tables, with what its rows are called."""
    alike = defaultdict(list)
    for draft in drafts:
        if draft.role == "class" and draft.stated.within is None and draft.size and len(draft.fields) > 1:
            alike[frozenset(field.words for field in draft.fields.values())].append(draft)
    for group in alike.values():
        if len(group) > 1 and not _has_copies(group) and (things := _whole(group)):
            yield things, group


def _whole(group: Sequence[Draft]) -> Words:
    """Customers and suppliers may have the same columns too, so the names must show that they are parts."""
    names = [draft.topic for draft in group]
    shared = tuple(word for word in names[0] if all(word in name for name in names))
    is_periodic = len(set(names)) == 1
    is_log = len({draft.sheet.holder for draft in group}) == 1 and not any(d.label or d.links for d in group)
    if any(draft.words == shared for draft in group):
        return ()
    if not (is_periodic or (len(group[0].fields) > 2 and (shared or is_log) and not _overlap(group))):
        return ()
    holder = vocabulary.without_periods(tuple(words_of(group[0].sheet.holder).split()))
    return vocabulary.things_of(shared) or vocabulary.things_of(holder) or ("record",)


def _overlap(group: Sequence[Draft]) -> bool:
    """Whether they have keys in common, as two versions of one list do."""
    keys = [key for draft in group if draft.key for key in draft.tuples(draft.key)]
    return len(set(keys)) < len(keys)


def _has_copies(group: Sequence[Draft]) -> bool:
    starts = {
        frozenset(
            (f.words, *(f.column.texts[code] for code in f.column.codes[:3])) for f in d.fields.values()
        )
        for d in group
    }
    return len(starts) < len(group)
