"""Reading users' files and writing our own."""

import gzip
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from io import TextIOWrapper
from pathlib import Path
from typing import IO, TypeVar, cast

import msgspec
import platformdirs

from scanner.errors import ScannerError

T = TypeVar("T")


def cache_folder() -> Path:
    """Where Scanner keeps what it can make again."""
    return Path(os.environ.get("SCANNER_CACHE") or platformdirs.user_cache_dir("scanner"))


@contextmanager
def opened(path: Path, error: type[ScannerError]) -> Iterator[IO[bytes]]:
    """The bytes of a file, which may be gzipped. Any failure to read it is raised as `error`."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            yield cast(IO[bytes], file)
    except UnicodeDecodeError:
        raise error(f"{path} is not UTF-8 text: save it as UTF-8") from None
    except (OSError, EOFError, zlib.error) as problem:
        raise error(f"cannot read {path}: {getattr(problem, 'strerror', None) or problem}") from None


def read_text(path: Path, error: type[ScannerError], most: int = -1) -> str:
    """A UTF-8 file, or its first characters."""
    with opened(path, error) as file, TextIOWrapper(file, encoding="utf-8-sig") as text:
        return text.read(most)


def read_lines(path: Path, error: type[ScannerError]) -> Iterator[str]:
    with opened(path, error) as file, TextIOWrapper(file, encoding="utf-8-sig") as text:
        yield from text


def read_toml(path: Path, shape: type[T], error: type[ScannerError]) -> T:
    """A TOML file, checked against `shape`."""
    try:
        return msgspec.toml.decode(read_text(path, error), type=shape)
    except msgspec.DecodeError as problem:
        raise error(f"{path}: {problem}") from None
    except RecursionError:
        raise error(f"{path} is nested too deeply") from None


def write_atomically(path: Path, content: bytes | Iterable[bytes]) -> None:
    """Replace `path` so that a reader, or a crash, finds the old content or the new. Its mode stays."""
    path = path.resolve()
    temporary = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        with temporary.open("wb") as file:
            with suppress(OSError):
                temporary.chmod(path.stat().st_mode)
            file.writelines([content] if isinstance(content, bytes) else content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
