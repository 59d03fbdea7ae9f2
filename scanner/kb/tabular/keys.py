"""Guesses which columns identify a row, and which name it."""

from scanner.kb.tabular import vocabulary
from scanner.kb.tabular.draft import Draft
from scanner.kb.tabular.fields import Field
from scanner.kb.tabular.vocabulary import (
    ALIASES,
    DESCRIPTIONS,
    FIRST_NAMES,
    LAST_NAMES,
    NAMES,
    NOT_NAMES,
    PARTIES,
)

_LONGEST_NAME = 80


def owns(draft: Draft, field: Field) -> bool:
    """Whether a column is named as its own table's: `id`, `name`, or `dept_no` in `departments`."""
    stem = vocabulary.stem_of(field.words)
    if not stem or vocabulary.names_things(stem, draft.things) == 3:
        return True
    head = draft.things[-1] if draft.things else ""
    initials = "".join(word[0] for word in draft.things)
    return len(stem) == 1 and (stem[0] in (head, initials) or vocabulary.abbreviates(stem[0], head))


def guess_key(draft: Draft) -> tuple[str, ...]:
    """The declared key; else a unique column that is named as one; else a unique first column."""
    declared = draft.sheet.key
    if declared and draft.fields.keys() >= set(declared) and draft.is_key(declared):
        return declared
    fields = [field for field in draft.fields.values() if field.is_text or field.whole]
    named = sorted((f for f in fields if vocabulary.is_key(f.words)), key=lambda f: f.words[-1] != "id")
    first = [f for f in fields[:1] if f.name == next(iter(draft.fields)) and (f.is_text or f in named)]
    own = [f for f in named if owns(draft, f)]
    return next(((f.name,) for f in [*own, *first] if draft.is_key([f.name])), ())


def guess_composite_key(draft: Draft) -> tuple[str, ...]:
    """For a table with no key of its own: its links, with one more column if need be."""
    linked = tuple(name for name in draft.fields if name in draft.linked)
    others = [f.name for f in draft.fields.values() if f.name not in linked and f.is_text and not f.unique]
    candidates = [linked[:2], linked, *((*linked, other) for other in others[:1])] if linked else []
    return next((columns for columns in candidates if len(columns) > 1 and draft.is_key(columns)), ())


def named_label(draft: Draft) -> tuple[str, ...]:
    """The columns whose own names say that they name the row."""
    texts = [f for f in draft.fields.values() if f.is_text and f.count and f.name not in draft.linked]
    own = [f for f in texts if owns(draft, f) and not vocabulary.is_key(f.words)]
    first, last = ([f for f in texts if _is_part(draft, f, words)] for words in (FIRST_NAMES, LAST_NAMES))
    titles = [f for f in texts if f.words[-1] in NAMES and _is_about(draft, f.words[:-1]) and _is_varied(f)]
    choices = [
        [f for f in own if f.words[-1] == "name"][:1],
        first[:1] + last[:1] if first and last else [],
        [f for f in own if _is_varied(f)][:1],
        titles[:1],
        (last + first)[:1],
    ]
    return next((tuple(field.name for field in fields) for fields in choices if fields), ())


def guess_label(draft: Draft, logged: bool = False) -> tuple[str, ...]:
    """Failing a column named as the label, the first short text that is mostly different from row to row.

    With `logged`, that may be a column that recurs in a log.
    """
    if named := named_label(draft):
        return named
    texts = [f for f in draft.fields.values() if f.is_text and f.name not in draft.linked and _is_varied(f)]
    texts = [f for f in texts if f.count >= 0.9 * draft.size and _reads_as_name(f)]
    leading = [name for name in draft.fields if name not in draft.linked][:3]
    named_so = [f for f in texts if f.words[-1] in NAMES and (f.unique or not draft.links)]
    if len(draft.links) > 1 or (draft.links and not draft.key):
        return tuple(field.name for field in named_so[:1])
    others = [f for f in texts if f.name in leading and (logged or not _is_logged(draft, f))]
    return tuple(field.name for field in (named_so + others)[:1])


def _is_logged(draft: Draft, field: Field) -> bool:
    """Whether a column tells of others that recur, as the customers and products of a list of orders do."""
    has_party = any(f.words[-1] in PARTIES and not f.unique for f in draft.fields.values())
    by_date = next(iter(draft.fields.values())).spelling.kind == "date"
    return (has_party or by_date) and not field.unique and field.words[-1] not in DESCRIPTIONS


def guess_aliases(draft: Draft) -> tuple[str, ...]:
    """Other names of a row: its full or local name, its abbreviation, or a key that is not a number."""
    return tuple(
        field.name
        for field in draft.fields.values()
        if field.is_text and draft.label and field.name not in (*draft.label, *draft.linked)
        if (field.name,) == draft.key or _is_other_name(draft, field)
    )


def _is_other_name(draft: Draft, field: Field) -> bool:
    about_row = field.words[-1] in ALIASES and _is_about(draft, field.words[:-1])
    return about_row and len(field.distinct) >= 0.9 * field.count > 0


def _is_about(draft: Draft, words: tuple[str, ...]) -> bool:
    """Whether these words, before "name", leave it the name of the row and not of something else."""
    kinds = {"full", "short", "long", "display", "official", "local", "common", "native", "original", "nick"}
    return (kinds | {"english", "primary", "alternate", "alt", *draft.things}).issuperset(words)


def _is_part(draft: Draft, field: Field, spellings: frozenset[str]) -> bool:
    words = field.words
    prefixed = len(words) > 1 and (
        words[0] in draft.things or vocabulary.names_things(words[:1], draft.things)
    )
    return "".join(words[1:] if prefixed else words) in spellings


def _is_varied(field: Field) -> bool:
    return len(field.distinct) > 0.6 * field.count


def _reads_as_name(field: Field) -> bool:
    if vocabulary.is_key(field.words) or vocabulary.is_code(field.words) or NOT_NAMES & set(field.words):
        return False
    sample = [text for text in field.keys[:200] if text]
    wordy = sum(any(map(str.isalpha, text)) and "@" not in text and "://" not in text for text in sample)
    return wordy >= 0.8 * len(sample) and sum(map(len, sample)) <= _LONGEST_NAME * len(sample)
