"""Scanner: ask a knowledge base questions in plain language."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from scanner.errors import ScannerError

if TYPE_CHECKING:
    from scanner.data.knowledge_bases import open_kb

# Imported when first used, so that `import scanner` is instant and answering never loads PyTorch.
_HOMES = {
    "open_kb": "scanner.data.knowledge_bases",
}
__all__ = ["ScannerError", "open_kb"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'scanner' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
