"""Sentences with slots: BIO columns, JSON Lines with spans, MIT Restaurant and SNIPS."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from scanner.data import registry
from scanner.data.columns import Row, read_columns
from scanner.data.examples import Examples
from scanner.data.queries import label_key, spellings
from scanner.data.rows import read_rows
from scanner.errors import DataError
from scanner.files import read_lines
from scanner.slots.spans import MAX_WORDS, OTHER, TAG, Span, Tagged, spans_of
from scanner.slots.words import cut

_TEXTS = ("text", "question")
_WORDS = ("tokens", "words")
_TAGS = ("tags", "ner_tags", "labels")
_SPANS = ("spans", "entities", "slots", "segments", "label", "labels")
_LABELS = ("label", "entity", "type", "slot", "types")


class Corpus(NamedTuple):
    """`dev` is empty if the data set has no such part of its own."""

    train: list[Tagged]
    dev: list[Tagged]
    test: list[Tagged]


def read_corpus(spec: str) -> Corpus:
    name, split = registry.name_and_split(spec)
    if name == "mit-restaurant":
        folder = registry.folder_of(name)
        return Corpus(read_tagged(folder / "train.bio"), [], read_tagged(folder / "test.bio"))
    if name == "snips":
        return Corpus(
            *(read_tagged(registry.folder_of(name) / split / p) for p in ("train", "valid", "test"))
        )
    raise DataError(f"{name} has no slots to learn: choose mit-restaurant or snips")


def sentences_of(examples: Examples) -> list[Tagged]:
    """From a file, or from mappings that are as the lines of a JSON Lines file."""
    if isinstance(examples, str | os.PathLike):
        return read_tagged(Path(examples))
    sentences = [tagged_of(row, f"example {number}") for number, row in enumerate(examples, start=1)]
    if not sentences:
        raise DataError("there are no examples")
    return _spelled_alike(sentences)


def read_tagged(path: Path) -> list[Tagged]:
    """A file of BIO columns or of JSON Lines, or a folder with `seq.in` and `seq.out`."""
    if path.is_dir():
        sentences = list(_parallel(path))
    else:
        lines = list(read_lines(path, DataError))
        if re.match(r'\s*(\[\s*)?\{\s*"', "".join(lines[:100])):
            sentences = [tagged_of(row, f"{path}, line {line}") for line, row in read_rows(path, ())]
        else:
            sentences = [_from_rows(rows, path) for rows in read_columns(lines, path)]
    if not sentences:
        raise DataError(f"{path} has no examples")
    return _spelled_alike(sentences)


def _parallel(folder: Path) -> Iterator[Tagged]:
    files = (read_lines(folder / name, DataError) for name in ("seq.in", "seq.out"))
    for number, (words, tags) in enumerate(zip_longest(*files, fillvalue=""), start=1):
        if words.strip() or tags.strip():
            yield _from_tags(words.split(), tags.split(), f"{folder / 'seq.out'}, line {number}")


def _from_rows(rows: Sequence[Row], path: Path) -> Tagged:
    return _from_tags([row.word for row in rows], [row.tag for row in rows], f"{path}, line {rows[0].line}")


def _spelled_alike(sentences: Sequence[Tagged]) -> list[Tagged]:
    """Labels that differ only in case, accents or a final stop become the commonest of them."""
    names = spellings(span.label for sentence in sentences for span in sentence.spans)
    return [
        Tagged(words, tuple(Span(a, b, names[label_key(label)]) for a, b, label in spans), text)
        for words, spans, text in sentences
    ]


def _from_tags(words: Sequence[Any], tags: Sequence[Any], origin: str) -> Tagged:
    if len(words) != len(tags):
        raise DataError(f"{origin}: there are {len(words)} words but {len(tags)} tags")
    for tag in tags:
        if not (isinstance(tag, str) and TAG.fullmatch(tag)):
            raise DataError(f"{origin}: {tag!r} is not a tag such as O, B-City or I-City")
    return _checked(Tagged(tuple(words), spans_of(tags)), origin)


def tagged_of(row: Mapping[str, Any], origin: str) -> Tagged:
    """`tokens` with `tags`; or `spans`, which count the characters of `text`, or else the `tokens`."""
    fields = {str(name).strip().lower(): value for name, value in row.items()}
    text = _field(fields, _TEXTS, str)
    words, tags, spans = (_field(fields, names, list | tuple) for names in (_WORDS, _TAGS, _SPANS))
    if words and tags and not isinstance(tags[0], list | tuple | Mapping):
        return _from_tags(words, tags, origin)
    if spans is None or not (text or words):
        raise DataError(f'{origin}: an example needs "text" and "spans", or "tokens" and "tags"')
    slots = sorted({_span(entry, text or words, origin) for entry in spans})
    for left, right in pairwise(slots):
        if right.start < left.end:
            raise DataError(f"{origin}: the spans of {left.label} and {right.label} overlap")
    return _checked(_cut_at(text, slots, origin) if text else Tagged(tuple(words), tuple(slots)), origin)


def _field(fields: Mapping[str, Any], names: Sequence[str], kind: Any) -> Any:
    return next((fields[name] for name in names if isinstance(fields.get(name), kind)), None)


def _span(entry: Any, within: Sequence[str], origin: str) -> Span:
    quoted = None
    if isinstance(entry, Mapping):
        quoted = entry.get("text")
        entry = [entry.get("start"), entry.get("end"), _field(entry, _LABELS, str | list)]
    match entry:
        case [int(start), int(end), str(label) | [str(label)]] if label.strip():
            if not 0 <= start < end <= len(within):
                raise DataError(f"{origin}: the span from {start} to {end} is empty or outside the sentence")
            if isinstance(within, str) and quoted not in (None, within[start:end]):
                raise DataError(f"{origin}: from {start} to {end} is {within[start:end]!r}, not {quoted!r}")
            return Span(start, end, label.strip())
    raise DataError(f'{origin}: a span needs whole numbers "start" and "end", and a "label"')


def _cut_at(text: str, slots: Sequence[Span], origin: str) -> Tagged:
    """From characters to words. A span may not cut through letters, as wrongly counted offsets do."""
    extents = cut(text)
    _check_length(len(extents), origin)
    for start, end, label in slots:
        for edge in (start, end):
            if inside := next((extent for extent in extents if extent[0] < edge < extent[1]), None):
                if text[edge - 1 : edge + 1].isalpha():
                    raise DataError(
                        f"{origin}: the span of {label}, {text[start:end]!r}, cuts through a word:"
                        " count characters from 0, and end after the last one"
                    )
                extents = sorted({*extents, (inside[0], edge), (edge, inside[1])} - {inside})
    spans = []
    for start, end, label in slots:
        covered = [number for number, extent in enumerate(extents) if start <= extent[0] < end]
        if not covered:
            raise DataError(f"{origin}: the span from {start} to {end} has no words")
        spans.append(Span(covered[0], covered[-1] + 1, label))
    return Tagged(tuple(text[start:end] for start, end in extents), tuple(spans), text)


def _checked(sentence: Tagged, origin: str) -> Tagged:
    if not sentence.words or not all(isinstance(word, str) and word.strip() for word in sentence.words):
        raise DataError(f"{origin}: there are no words, or one of them is empty or not text")
    _check_length(len(sentence.words), origin)
    return sentence._replace(spans=tuple(span for span in sentence.spans if span.label != OTHER))


def _check_length(words: int, origin: str) -> None:
    if words > MAX_WORDS:
        raise DataError(
            f"{origin}: this sentence has {words} words, and the limit is {MAX_WORDS};"
            " in a file of columns, a blank line ends a sentence"
        )
