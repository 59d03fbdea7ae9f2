"""The optional dependencies."""

from importlib.util import find_spec

from scanner.errors import ScannerError


def require(extra: str, *modules: str) -> None:
    """Give the install command if one of an extra's modules is missing."""
    if not all(map(find_spec, modules)):
        raise ScannerError(f"this needs the extra {extra}: in Scanner's folder, run pip install '.[{extra}]'")
