"""From `--model` and `--kb` to named models and, if there are several, their classifier."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from scanner import api
from scanner.errors import DataError
from scanner.kb.locations import DOMAIN_FILE, is_url
from scanner.parsers.folder import read_manifest
from scanner.parsers.loading import MODELS
from scanner.parsers.model import Model
from scanner.parsers.structure import StructureModel

if TYPE_CHECKING:
    from scanner.search.pipeline import Search


def open_models(
    models: Sequence[str], kb: Sequence[str], lessons: str | None
) -> tuple[dict[str, Model], Search | None]:
    is_pipeline = len(models) == 1 and _parser_of(models[0]) == "search"
    if len(models) <= 1 and not is_pipeline:
        facts = kb[0] if len(kb) == 1 else kb or None
        model = api.load(models[0] if models else None, facts, lessons=lessons)
        return {_name([*models, *kb, "world"][0]): model}, None
    if kb:
        raise DataError("--kb goes with one model, not with several")

    from scanner.search.api import load_search, train_search

    if is_pipeline:
        router = load_search(models[0])
    elif len(named := {_name(model): model for model in models}) < len(models):
        raise DataError(
            f"a model is named after its folder, and two share a name: {', '.join(map(_name, models))}"
        )
    elif all(_parser_of(model) not in MODELS or has_kb(api.load(model)) for model in models):
        router = train_search(models=named)
    else:  # A classifier learns from each model's schema, so requests must name their model.
        return {name: api.load(model) for name, model in named.items()}, None
    return router.models, router


def has_kb(model: Model) -> bool:
    return not isinstance(model, StructureModel) or model.has_facts


def _parser_of(model: str) -> str:
    return read_manifest(api.model_folder(Path(model))).parser


def _name(location: str) -> str:
    """A URL may hold a password, so only its host is shown."""
    if is_url(location):
        return urlsplit(location).hostname or "endpoint"
    path = Path(location).resolve()
    name = path.parent.name if path.name == DOMAIN_FILE else path.stem if path.is_file() else path.name
    return re.sub(r"^\W+|[^\w .-]+", "_", name) or "model"
