"""Looks at a user's data, and says which parser and settings suit it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from scanner.config.encoder import BILSTM
from scanner.config.parsers import FORM_PARSERS
from scanner.errors import DataError, ScannerError
from scanner.files import read_text

if TYPE_CHECKING:
    from scanner.kb.knowledge_base import KnowledgeBase

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_OF_FORMS = tuple(FORM_PARSERS)
_FEW = 20
_MARKS = {
    "questions": r"(?i)\b(question|funql)\b",
    "graphs": r'::snt|"nodes"|# text',
    "slots": r'"spans"|\bB-',
}
_ENGLISH = frozenset("the a an of in is are what which how who to with and for me that i".split())


class Findings(NamedTuple):
    notes: list[str]
    parsers: Sequence[str]
    """Those that can learn from it; the first suits it best."""
    texts: Sequence[str] = ()

    @property
    def encoder(self) -> str:
        """The pretrained encoder for its language."""
        english = sum(not _ENGLISH.isdisjoint(text.lower().split()) for text in self.texts)
        return ENGLISH_ENCODER if english >= 0.3 * len(self.texts) else MULTILINGUAL_ENCODER

    @property
    def encoders(self) -> dict[str, str]:
        return {BILSTM: "no download, and the fastest", self.encoder: "knows words that the examples lack"}


def survey(kb: KnowledgeBase | None, examples: Path | None, parser: str | None = None) -> Findings:
    found = _examples(examples, kb, parser) if examples else Findings([], _OF_FORMS)
    notes = list(found.notes)
    if kb is not None:
        notes.append(
            f"The KB has {len(kb.schema.classes)} classes and {len(kb.schema.properties)} properties."
        )
    elif found.parsers == _OF_FORMS:
        notes.append("No KB was given, so it is the bundled one about the world.")
    if not examples:
        notes.append("With no examples, training makes up questions from the schema.")
    elif len(found.texts) < _FEW:
        notes.append("So few examples teach little, and leave too few to hold out.")
    return found._replace(notes=notes)


def _examples(path: Path, kb: KnowledgeBase | None, parser: str | None) -> Findings:
    """Each reader is tried. If none takes the file, the error is that of the kind that it looks like."""
    text = "" if path.is_dir() else read_text(path, DataError)
    readers: dict[str, Callable[[], Findings]] = {
        "questions": lambda: _questions(path, kb),
        "graphs": lambda: _graphs(path),
        "slots": lambda: _slots(path),
    }
    if parser:
        return readers[{"slots": "slots", "graph": "graphs"}.get(parser, "questions")]()
    reasons = {}
    for kind, reader in readers.items():
        try:
            return reader()
        except ScannerError as problem:
            reasons[kind] = problem
    kinds = [kind for kind, mark in _MARKS.items() if re.search(mark, text[:2000])] or list(reasons)
    raise DataError("the examples cannot be read: " + "; ".join(f"as {k}, {reasons[k]}" for k in kinds))


def _questions(path: Path, kb: KnowledgeBase | None) -> Findings:
    from scanner.data.examples import read_examples

    examples = read_examples(path)
    forms = [example for example in examples if example.form is not None]
    notes = [f"There are {len(examples):,} questions: {len(forms):,} with a form, the rest with an answer."]
    try:
        for example in forms:
            if kb is not None:
                example.answer_on(kb)
    except DataError as problem:
        notes.append(f"Training will stop at a form that does not fit the KB: {problem}")
    return Findings(notes, _OF_FORMS, [example.question for example in examples])


def _slots(path: Path) -> Findings:
    from scanner.data.slots import read_tagged

    sentences = read_tagged(path)
    labels = sorted({span.label for sentence in sentences for span in sentence.spans})
    notes = [f"There are {len(sentences):,} sentences, with {len(labels)} slots: {', '.join(labels[:12])}."]
    return Findings(notes, ["slots"], [" ".join(sentence.words) for sentence in sentences])


def _graphs(path: Path) -> Findings:
    from scanner.data.graphs import read_graph_examples

    graphs = read_graph_examples(path)
    nodes = [node for graph in graphs for node in graph.nodes]
    anchored = sum(bool(node.anchors) for node in nodes) / max(len(nodes), 1)
    trees = sum(len({edge.target for edge in graph.edges}) == len(graph.edges) for graph in graphs)
    notes = [
        f"There are {len(graphs):,} graphs of about {len(nodes) / len(graphs):.0f} nodes.",
        f"{trees:,} of them are trees, and {anchored:.0%} of the nodes are anchored in the text.",
    ]
    return Findings(notes, ["graph"], [graph.input for graph in graphs])
