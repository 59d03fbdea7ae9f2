"""Tables that are parts of one: a sheet for each month, a file for each region."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from scanner.kb.tabular import keys, vocabulary
from scanner.kb.tabular.draft import Draft
from scanner.kb.tabular.vocabulary import Words
from scanner.text.english import words_of


def series(drafts: Iterable[Draft]) -> Iterator[tuple[Words, list[Draft]]]:
    """Each set of such tables, with what its rows are called."""
    alike = defaultdict(list)
    for draft in drafts:
        if (
            draft.role == "class"
            and draft.stated.within is None
            and draft.size
            and draft.topic != draft.words
        ):
            alike[draft.topic, frozenset(field.words for field in draft.fields.values())].append(draft)
    for (topic, columns), group in alike.items():
        if len(group) > 1 and len(columns) > 1 and not (_has_copies(group) or _are_snapshots(group)):
            holder = vocabulary.topic_of(tuple(words_of(group[0].sheet.holder).split()))
            yield vocabulary.things_of(topic) or vocabulary.things_of(holder) or ("record",), group


def _are_snapshots(group: Sequence[Draft]) -> bool:
    """Whether they list the same things again, as the staff of two years are."""
    listed = [d for d in group if (label := keys.named_label(d)) and d.is_key(label)]
    names = [name for draft in listed for name in draft.tuples(keys.named_label(draft))]
    return len(set(names)) < 0.8 * len(names)


def _has_copies(group: Sequence[Draft]) -> bool:
    starts = {
        frozenset(
            (f.words, *(f.column.texts[code] for code in f.column.codes[:3])) for f in d.fields.values()
        )
        for d in group
    }
    return len(starts) < len(group)
