"""Queries to train a router on when nobody has labelled any: made from each model's knowledge base."""

import random
from collections.abc import Mapping

from scanner.data.queries import NONE, Query
from scanner.errors import DataError
from scanner.funql.tree import ALL, call
from scanner.parsers.model import Model
from scanner.search.signals import schema_phrases
from scanner.text.chinese import FUNCTION_CHARACTERS
from scanner.text.tokens import name_key
from scanner.text.wording import FUNCTION_WORDS, OPERATOR_WORDS
from scanner.training.synthesis.questions import synthesise

PER_MODEL = 400
_COMMON = FUNCTION_WORDS | OPERATOR_WORDS
_FILLERS = sorted(FUNCTION_WORDS), sorted(FUNCTION_CHARACTERS)


def made_up(models: Mapping[str, Model], seed: int) -> list[Query]:
    """Each model's queries; and for no domain, the same with nonsense in place of what is particular to it.

    So the frame of a question ("what is the largest ...") counts for no domain, and its content decides.
    """
    rng, queries = random.Random(seed), []
    for name, model in models.items():
        for text in [*_questions(model, seed), *_keywords(model, rng)]:
            kept = [
                word if word in _COMMON or word in FUNCTION_CHARACTERS else _nonsense(rng)
                for word in name_key(text).split()
            ]
            queries += [Query(text, name), Query(" ".join(kept), NONE)]
    return queries


def _questions(model: Model, seed: int) -> list[str]:
    try:
        return (
            [e.question for e in synthesise(model.kb, PER_MODEL, seed)] if model.kb.schema.properties else []
        )
    except DataError:
        return []


def _keywords(model: Model, rng: random.Random) -> list[str]:
    """A name or a word of the schema among words of no account, as people type into a search box."""
    kb = model.kb
    pools = [list(schema_phrases(kb.schema))] if kb.schema.properties else []
    for name, entry in kb.schema.classes.items():
        if not (entry.nameless or entry.mediator) and (labels := kb.query(call(name, ALL)).answer):
            pools.append(rng.sample(labels, min(len(labels), PER_MODEL)))
    texts = []
    for _ in range(PER_MODEL if pools else 0):
        term = rng.choice(rng.choice(pools))
        words = [
            term,
            *rng.choices(_FILLERS[not term.isascii()], k=rng.randrange(5)),
            *[_nonsense(rng)] * rng.randrange(2),
        ]
        texts.append(" ".join(rng.sample(words, len(words))))
    return texts


def _nonsense(rng: random.Random) -> str:
    return "".join(rng.choices("bcdfghjkqvwxz", k=4))
