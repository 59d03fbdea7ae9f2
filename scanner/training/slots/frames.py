"""What a slot model keeps for making frames: the rules, and the words that state no condition."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import msgspec

from scanner.data.places import kb_places
from scanner.parsers.slots.answering import FRAMES_FILE, Saved, rules_file
from scanner.slots.rules import Rules, label_key, read_rules
from scanner.slots.spans import OTHER, Tagged, with_other
from scanner.text.tokens import name_key
from scanner.training.request import Request


def rules_of(request: Request) -> Rules:
    """Those that the config names, or beside the KB, or that come with a data set's KB."""
    named = request.config.slots.rules
    path = Path(named) if named else rules_file([] if request.kb is None else kb_places(request.kb), Rules())
    return read_rules(path) if path else Rules()


def saved_of(rules: Rules, sentences: Sequence[Tagged]) -> Saved:
    outside, labels = Counter[str](), set[str]()
    for words, spans, _ in sentences:
        labels.update(span.label for span in spans)
        for start, end, label in with_other(spans, len(words)):
            for word in name_key(" ".join(words[start:end])).split():
                outside[word] += 1 if label == OTHER else -1
    filler = sorted(word for word, lead in outside.items() if lead > 0)
    return Saved(rules, sorted(labels), filler)


def frame_files(request: Request, sentences: Sequence[Tagged]) -> dict[str, bytes]:
    saved = saved_of(rules_of(request), sentences)
    labels = set(map(label_key, saved.labels))
    if idle := [name for name in saved.rules.slots if label_key(name) not in labels]:
        logging.getLogger("scanner").warning(
            f"the rules for {', '.join(idle)} will do nothing: the slots are {', '.join(saved.labels)}"
        )
    return {FRAMES_FILE: msgspec.json.encode(saved)}
