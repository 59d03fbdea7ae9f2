"""A knowledge base's names and values in a sentence, as features for the tagger."""

from collections.abc import Iterator
from functools import lru_cache

from scanner.grounding.names import Names
from scanner.grounding.utterance import TEXT
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.slots.features import Gazetteer, Words
from scanner.slots.spans import Span
from scanner.text.tokens import name_key


def gazetteer_of(kb: KnowledgeBase) -> Gazetteer:
    """It looks names up as it goes, so one that was added after training is found too."""
    names, key_of = Names(kb), lru_cache(maxsize=1 << 16)(name_key)

    def find(words: Words) -> Iterator[Span]:
        keys = [(position, key) for position, word in enumerate(words) if (key := key_of(word))]
        for first, (start, _) in enumerate(keys):
            name = ""
            for position, key in keys[first:]:
                name = f"{name} {key}".lstrip()
                if not names.begins(name):
                    break
                for referent in names.referents(name):
                    kinds = referent.subjects if referent.symbol == TEXT else (referent.symbol,)
                    yield from (Span(start, position + 1, kind) for kind in kinds)

    return find
