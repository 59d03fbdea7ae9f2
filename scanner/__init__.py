"""Scanner: ask a knowledge base questions in plain language."""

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
    from scanner.teaching import Teacher

# Imported when first used, so that `import scanner` is instant.
_HOMES = {
    "Answer": "scanner.parsers.answer",
    "Config": "scanner.config",
    "KnowledgeBase": "scanner.kb.knowledge_base",
    "Model": "scanner.parsers.model",
    "Teacher": "scanner.teaching",
    "evaluate": "scanner.api",
    "load": "scanner.api",
    "open_kb": "scanner.data.places",
    "train": "scanner.api",
}
__all__ = [
    "Answer",
    "Config",
    "KnowledgeBase",
    "Model",
    "ScannerError",
    "Teacher",
    "evaluate",
    "load",
    "open_kb",
    "train",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'scanner' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
