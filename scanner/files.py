"""Reading users' files and writing our own."""

import gzip
import os
import secrets
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec
import platformdirs

from scanner.errors import ScannerError

T = TypeVar("T")


def cache_folder() -> Path:
    """Where Scanner keeps what it can make again."""
    return Path(os.environ.get("SCANNER_CACHE") or platformdirs.user_cache_dir("scanner"))


def read_text(path: Path, error: type[ScannerError]) -> str:
    return "".join(read_lines(path, error))


def read_lines(path: Path, error: type[ScannerError]) -> Iterator[str]:
    """The lines of a UTF-8 file, which may be gzipped. Any failure is raised as `error`."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            yield from file
    except UnicodeDecodeError:
        raise error(f"{path} is not UTF-8 text: save it as UTF-8") from None
    except (OSError, EOFError, zlib.error) as problem:
        raise error(f"cannot read {path}: {getattr(problem, 'strerror', None) or problem}") from None


def read_toml(path: Path, shape: type[T], error: type[ScannerError]) -> T:
    """A TOML file, checked against `shape`."""
    try:
        return msgspec.toml.decode(read_text(path, error), type=shape)
    except msgspec.DecodeError as problem:
        raise error(f"{path}: {problem}") from None


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` so that a reader, or a crash, finds either the old content or the new."""
    temporary = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with temporary.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
