"""`[graph]`: the graph parser."""

import re
from typing import Annotated, Literal

from msgspec import Meta

from scanner.config.base import Section, Share, Size

Layers = Annotated[int, Meta(ge=1, le=24)]


class GraphConfig(Section, frozen=True):
    layout: Literal["auto", "flat", "nested"] = "auto"
    """With "flat", nodes are generated in the order of the text, and biaffine attention finds all edges.
    With "nested", a spanning tree is generated from the top down, and it finds only reentrant edges.
    With "auto", it is nested if the leaves have anchors and the nodes above them do not."""
    anchors: bool = True
    """Learn the anchors that the examples have. Without any, nodes are aligned to words by their labels."""
    ignored_properties: tuple[str, ...] = ()
    """Properties of nodes that are not to be learned."""
    word_pattern: str = ""
    """A regular expression for a word, in place of the usual one. Any other character is a word alone."""
    min_association: Annotated[float, Meta(gt=0, le=1)] = 0.2
    """A label that is like no word is aligned to a word with which it correlates more than this."""
    word_pairs: bool = False
    """Give each word a vector for itself and the next together. It helps where a word is one character."""
    size: Size = 192
    """The width of the decoder and of the biaffine attention: an even multiple of `heads`."""
    layers: Layers = 1
    """Of the Transformer decoder."""
    heads: Size = 4
    lstm_size: Size = 128
    """For each direction of the BiLSTM over the words."""
    lstm_layers: Layers = 2
    dropout: Share = 0.2
    word_dropout: Share = 0.15
    """How often a word's own vector, or that of its shape or ending, is hidden in training."""

    def __post_init__(self) -> None:
        if self.size % self.heads or self.size % 2:
            raise ValueError("size must be even, and a multiple of heads")
        try:
            re.compile(self.word_pattern)
        except re.error as problem:
            raise ValueError(f"word_pattern is no regular expression: {problem}") from None
