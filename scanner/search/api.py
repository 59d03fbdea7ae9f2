"""The functions that make and load search pipelines and word-list parsers."""

from __future__ import annotations

import os
import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from scanner.api import Location, load
from scanner.data.queries import NONE, Query, query_of, read_queries, read_query_set, spelled_alike
from scanner.errors import DataError, ModelError
from scanner.parsers import folder
from scanner.parsers.model import Model
from scanner.parsers.word_lists import WordListModel
from scanner.parsers.zipped import folder_of
from scanner.search.classifier import Classifier
from scanner.search.pipeline import MODELS, PARSER, Layout, Search
from scanner.search.signals import Recogniser

Models = Mapping[str, Model | Location] | Sequence[Location]
Labelled = Location | Iterable[Mapping[str, Any]]

_NAME = re.compile(r"\w[\w .-]*")
_FOLDS = 10
_MIN_TO_HOLD_OUT = 300


def from_word_lists(lists: Location | Sequence[Location], out: Location | None = None) -> Model:
    """A parser of the terms in some text files, or folders of them. Each file's name is its terms' type."""
    from scanner.data.word_lists import read_word_lists

    paths = [lists] if isinstance(lists, str | os.PathLike) else lists
    model = WordListModel(read_word_lists([Path(path) for path in paths]))
    if out is not None:
        model.save(out)
    return model


def load_search(*models: Location) -> Search:
    """The pipeline in a folder; or, given other model folders, a router among them, trained in seconds."""
    if len(models) != 1 or folder.read_manifest(path := folder_of(Path(models[0]))).parser != PARSER:
        return train_search(models=models)
    manifest, files, _ = folder.read(path)
    layout = msgspec.json.decode(files["search.json"], type=Layout)
    if not all(map(_NAME.fullmatch, layout.models)):
        raise ModelError(f"the model in {path} is damaged: it names files outside the model")
    members = {name: load(path / MODELS / name) for name in layout.models}
    domains, intents = (Classifier.from_files(files, name) for name in ("domains", "intents"))
    return Search(members, domains, intents, layout.intents, manifest.training)


def train_search(
    out: Location | None = None,
    *,
    models: Models = (),
    examples: Labelled | None = None,
    data: str | None = None,
    vectors: bool = True,
    seed: int = 0,
) -> Search:
    """Train the domain and intent classifiers, and save the pipeline in the folder `out`.

    Each of `models` is a domain, named after its folder, and needs no labelled queries. `examples` have
    `question`, and `domain` or `intent`. With `vectors`, pretrained vectors are tried on labelled queries.
    """
    from scanner.search import svm
    from scanner.search.unlabelled import made_up

    members = _named(models)
    train, dev = spelled_alike(labelled_queries(examples), members) if examples is not None else [], []
    if data:
        parts = read_query_set(data)
        train, dev = [*train, *parts.train], parts.dev
    elif len(train) >= _MIN_TO_HOLD_OUT:
        train, dev = ([query for query in train if _is_held_out(query) == held] for held in (False, True))
    if not (members or train):
        raise DataError("give models to route among, or labelled queries")
    if out is not None:
        folder.prepare(Path(out))
    recogniser, classifiers = Recogniser(members), {}
    record: dict[str, Any] = {"data": data, "seed": seed}
    for field, invented in (("domain", made_up(members, seed)), ("intent", [])):
        given, held, made = (
            [
                svm.Labelled(query.question, recogniser.signals(query.question), getattr(query, field))
                for query in part
                if getattr(query, field)
            ]
            for part in (train, dev, invented)
        )
        if given or made:
            classifiers[field], record[field] = svm.fit_classifier(
                [*given, *made], held, vectors and bool(given)
            )
    intents: dict[str, dict[str, None]] = {}
    for query in (query for query in [*train, *dev] if query.intent):
        intents.setdefault(query.domain or "", {})[query.intent or ""] = None
    possible = {domain: list(found) for domain, found in intents.items()}
    search = Search(members, classifiers.get("domain"), classifiers.get("intent"), possible, record)
    if out is not None:
        search.save(out)
    return search


def labelled_queries(examples: Labelled) -> list[Query]:
    if isinstance(examples, str | os.PathLike):
        return read_queries(Path(examples))
    return [query_of(row, f"example {number}") for number, row in enumerate(examples, start=1)]


def _is_held_out(query: Query) -> bool:
    return zlib.crc32(query.question.encode(errors="replace")) % _FOLDS == 0


def _named(models: Models) -> dict[str, Model]:
    pairs = (
        list(models.items()) if isinstance(models, Mapping) else [(Path(m).resolve().name, m) for m in models]
    )
    names = [name.casefold() for name, _ in pairs]
    for name, _ in pairs:
        if name == NONE or names.count(name.casefold()) > 1 or not _NAME.fullmatch(name):
            raise DataError(f"a domain cannot be called {name!r}: each model needs a plain name of its own")
    return {name: model if isinstance(model, Model) else load(model) for name, model in pairs}
