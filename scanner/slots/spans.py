"""Labelled spans of words, and the BIO tags that spell them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

OTHER = "O"
"""The label, and the tag, of words that fill no slot."""
TAG = re.compile(r"O|[BIESLU]-\S.*")
"""BIO, and its dialects BIOES and BILOU."""
MAX_WORDS = 500


class Span(NamedTuple):
    """The words from `start` up to, and not including, `end`."""

    start: int
    end: int
    label: str


Spans = tuple[Span, ...]
"""The slots of a sentence, from left to right. They do not overlap, and none is labelled `OTHER`."""


class Tagged(NamedTuple):
    """A sentence and its slots."""

    words: tuple[str, ...]
    spans: Spans
    text: str = ""
    """The sentence as it was typed, if it did not come cut into words."""

    @property
    def question(self) -> str:
        return self.text or " ".join(self.words)


class Hypothesis(NamedTuple):
    """One way to segment a sentence."""

    spans: Spans
    log_probability: float


def spans_of(tags: Iterable[str]) -> Spans:
    """As in CoNLL's scorer, an I- tag that continues nothing opens a span."""
    spans: list[Span] = []
    is_open = False
    for position, tag in enumerate(tags):
        role, label = tag[0], tag[2:]
        if role in "IEL" and is_open and spans[-1].label.lower() == label.lower():
            spans[-1] = spans[-1]._replace(end=position + 1)
        elif tag != OTHER:
            spans.append(Span(position, position + 1, label))
        is_open = role in "BI"
    return tuple(spans)


def tags_of(spans: Iterable[Span], length: int) -> list[str]:
    tags = [OTHER] * length
    for start, end, label in spans:
        tags[start:end] = [f"B-{label}", *[f"I-{label}"] * (end - start - 1)]
    return tags


def with_other(spans: Sequence[Span], length: int) -> Iterator[Span]:
    """All the segments of a sentence: each run of words between slots is one, labelled `OTHER`."""
    position = 0
    for span in spans:
        if span.start > position:
            yield Span(position, span.start, OTHER)
        yield span
        position = span.end
    if length > position:
        yield Span(position, length, OTHER)
