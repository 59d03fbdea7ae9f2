"""Scanner: ask a knowledge base questions in plain language."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from scanner.errors import ScannerError

if TYPE_CHECKING:
    from scanner.api import evaluate, load, train
    from scanner.config import Config
    from scanner.data.places import open_kb
    from scanner.kb.knowledge_base import KnowledgeBase
    from scanner.parsers.answer import Answer
    from scanner.parsers.model import Model
    from scanner.search.api import from_word_lists, load_search, train_search
    from scanner.search.pipeline import Search
    from scanner.teaching import Teacher
    from scanner.tuning import tune

# Unless this is set before it is imported, ONNX Runtime reports its use to its makers over the network.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# Imported when first used, so that `import scanner` is instant.
_HOMES = {
    "Answer": "scanner.parsers.answer",
    "Config": "scanner.config",
    "KnowledgeBase": "scanner.kb.knowledge_base",
    "Model": "scanner.parsers.model",
    "Search": "scanner.search.pipeline",
    "Teacher": "scanner.teaching",
    "evaluate": "scanner.api",
    "from_word_lists": "scanner.search.api",
    "load": "scanner.api",
    "load_search": "scanner.search.api",
    "open_kb": "scanner.data.places",
    "train": "scanner.api",
    "train_search": "scanner.search.api",
    "tune": "scanner.tuning",
}
__all__ = [
    "Answer",
    "Config",
    "KnowledgeBase",
    "Model",
    "ScannerError",
    "Search",
    "Teacher",
    "evaluate",
    "from_word_lists",
    "load",
    "load_search",
    "open_kb",
    "train",
    "train_search",
    "tune",
]


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("scanner-semparse")
    if name not in _HOMES:
        raise AttributeError(f"module 'scanner' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]
