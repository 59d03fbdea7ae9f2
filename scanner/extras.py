"""Parts that are imported only when they are used."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from scanner.errors import ScannerError


def require(extra: str, *modules: str) -> None:
    """Give the install command if one of an extra's modules is missing."""
    if not all(map(find_spec, modules)):
        raise ScannerError(f"this needs the extra {extra}: in Scanner's folder, run pip install '.[{extra}]'")


def named(reference: str) -> Any:
    """What "module:name" refers to."""
    module, _, name = reference.partition(":")
    return getattr(import_module(module), name)
