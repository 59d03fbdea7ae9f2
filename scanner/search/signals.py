"""What each model recognises in a query. It lets a classifier route names that it never met in training."""

from collections.abc import Iterator, Mapping

from scanner.errors import LimitError
from scanner.grounding.utterance import DATE, NUMBER
from scanner.parsers.model import Model
from scanner.parsers.taught.parser import TaughtParser
from scanner.schema.schema import Schema
from scanner.text.english import comparative, stem, superlative
from scanner.text.tokens import name_key
from scanner.text.wording import FUNCTION_WORDS

_LONGEST_PHRASE = 6


def schema_phrases(schema: Schema) -> Iterator[str]:
    for section in (schema.classes, schema.properties, schema.definitions):
        for name, entry in section.items():
            yield from entry.nouns(name)
    for entry in schema.properties.values():
        yield from (*entry.verbs, *entry.units)
        for adjective in (*entry.high, *entry.low):
            yield from (adjective, comparative(adjective), superlative(adjective))


class Recogniser:
    def __init__(self, models: Mapping[str, Model]) -> None:
        self._models = models
        self._phrases = {
            name: {" ".join(_stems(phrase)) for phrase in schema_phrases(model.kb.schema)}
            for name, model in models.items()
        }

    def signals(self, text: str) -> list[str]:
        """For each model, whether the text names its things, uses its words, and has the most of them."""
        if not self._models:
            return []
        stems = _stems(text)
        spans = {
            " ".join(stems[start:end])
            for start in range(len(stems))
            for end in range(start + 1, min(start + _LONGEST_PHRASE, len(stems)) + 1)
        }
        signals, counts = [], {}
        for name, model in self._models.items():
            try:
                utterance = model.linker.link(text)
            except LimitError:
                continue
            named = [
                word
                for word in utterance.words
                if any(r.symbol not in (NUMBER, DATE) for r in word.referents)
            ]
            parser = model.taught_parser()
            taught = isinstance(parser, TaughtParser) and parser.concerns(utterance)
            phrases = spans & self._phrases[name]
            signals += [f"{name} names"] * bool(named or taught) + [f"{name} words"] * bool(phrases or taught)
            signals += [f"{name} {referent.symbol}" for word in named for referent in word.referents]
            counts[name] = (
                sum(len(found.split()) for found in [*phrases, *(word.text for word in named)]) + taught
            )
        most = max(counts.values(), default=0)
        return [*signals, *(f"{name} most" for name, count in counts.items() if count == most > 0)]


def _stems(text: str) -> list[str]:
    return [stem(word) for word in name_key(text).split() if word not in FUNCTION_WORDS]
