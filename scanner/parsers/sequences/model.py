"""Opens a saved Seq2Act, Seq2Seq, Seq2Tree or Coarse2Fine."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from scanner.config import Config
from scanner.errors import ModelError
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.model import Model
from scanner.parsers.sequences.decoder import FILE, Trained, answering_sections
from scanner.parsers.sequences.forms import PHRASEBOOK_FILE, FormModel
from scanner.parsers.sequences.parser import SequenceParser


def load(name: str, kb: KnowledgeBase | None, files: Mapping[str, bytes], training: dict[str, Any]) -> Model:
    if PHRASEBOOK_FILE in files:
        if kb is not None:
            raise ModelError(f"this {name} model writes forms that no knowledge base runs: leave out --kb")
        return FormModel(name, files, training)
    if kb is None:
        raise ModelError(f"this {name} model needs its knowledge base")
    return Model(SequenceParser(name, files, kb.language), kb, training)


def reconfigured(model: Model, config: Config) -> Model:
    """The same weights, with this config's `[search]`, `[seq2act]` and `mention_bonus`."""
    files = dict(model.parser.files())
    files[FILE] = msgspec.json.encode(replace(Trained.of(files), config=answering_sections(config)))
    return load(model.parser.name, model.kb if model.kb.schema.classes else None, files, model.training)
