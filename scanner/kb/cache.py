"""Keeps opened knowledge bases on disk, so that opening one again only maps its arrays.

An entry is named by a digest of everything that it was made from: the sources, the domain file and
Scanner's own code. So a stale entry is never found, and needs no invalidating.
"""

import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from scanner.files import cache_folder
from scanner.kb.knowledge_base import KnowledgeBase

MAX_ENTRIES = 32
MAX_BYTES = 4 << 30
"""Past either limit the least recently used entries go. The newest always stays."""
SMALL_BYTES = 32 << 20
"""A file up to this size is known by its content; a larger one by its inode, size and times."""

_SETTLED_SECONDS = 2
"""File times are coarse, so a file that changed this recently could change again unnoticed."""
_ABANDONED_SECONDS = 24 * 3600
_SEAL = "seal"


def cached(inputs: Sequence[Path], settings: object, build: Callable[[], KnowledgeBase]) -> KnowledgeBase:
    """What `build` makes of the files `inputs` under `settings`. An unusable cache is passed by."""
    started = time.time()
    try:
        entry = _private_folder() / _name(inputs, settings, started)
    except OSError:
        return build()
    try:
        if (entry / _SEAL).read_text() == _seal(entry):
            with suppress(OSError):
                os.utime(entry)
            return KnowledgeBase.load(entry)
    except (OSError, ValueError, msgspec.DecodeError):
        pass
    shutil.rmtree(entry, ignore_errors=True)
    kb = build()
    with suppress(OSError):
        if _name(inputs, settings, started) == entry.name:
            _write(kb, entry)
            _evict(entry)
    return kb


def _private_folder() -> Path:
    folder = cache_folder() / "kbs"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    status = folder.stat()
    if hasattr(os, "getuid") and status.st_uid != os.getuid():
        raise PermissionError(f"{folder} is somebody else's")
    if status.st_mode & 0o077:
        folder.chmod(0o700)
    return folder


def _name(inputs: Sequence[Path], settings: object, now: float) -> str:
    """Which files these are, then which version of them."""
    if not all(path.is_file() for path in inputs):
        raise OSError("a pipe can be read only once")
    paths = [path.resolve() for path in inputs]
    # SQLite keeps its latest changes in a file beside the database.
    logs = [log for path in paths if (log := path.with_name(f"{path.name}-wal")).exists()]
    package = Path(__file__).parents[1]
    code = [file for part in ("kb", "schema", "funql", "text") for file in (package / part).rglob("*.py")]
    version = [
        *[_stamp(path.stat()) for path in sorted([*code, package / "files.py"])],
        *[_signature(path, now, SMALL_BYTES) for path in [*paths, *logs]],
        msgspec.json.encode(settings),
    ]
    return f"{_digest([*inputs, *paths])[:16]}-{_digest(version)}"


def _signature(path: Path, now: float, small: int) -> object:
    status = path.stat()
    if status.st_size > small and now - max(status.st_mtime, status.st_ctime) > _SETTLED_SECONDS:
        return _stamp(status)
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _digest(parts: Iterable[object]) -> str:
    return hashlib.sha256(repr(list(parts)).encode()).hexdigest()[:32]


def _seal(entry: Path) -> str:
    """An entry has many files, and reading them all would undo the gain of mapping them."""
    files = sorted(path for path in entry.iterdir() if path.name != _SEAL)
    return _digest((path.name, _signature(path, float("inf"), SMALL_BYTES // 16)) for path in files)


def _write(kb: KnowledgeBase, entry: Path) -> None:
    """The entry appears whole or not at all. If another process was first, its entry stays."""
    draft = Path(tempfile.mkdtemp(prefix=".", dir=entry.parent))
    try:
        kb.save(draft)
        for path in draft.iterdir():
            with path.open("rb+") as file:
                os.fsync(file.fileno())
        (draft / _SEAL).write_text(_seal(draft))
        draft.rename(entry)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _evict(newest: Path) -> None:
    """Older versions of the same sources go at once."""
    sources = newest.name.partition("-")[0]
    count, size = 1, _size(newest)
    for entry in sorted(newest.parent.iterdir(), key=lambda entry: -entry.stat().st_mtime):
        if entry.name.startswith("."):
            unwanted = time.time() - entry.stat().st_mtime > _ABANDONED_SECONDS
        elif entry.name.startswith(sources):
            unwanted = entry != newest
        else:
            count, size = count + 1, size + _size(entry)
            unwanted = count > MAX_ENTRIES or size > MAX_BYTES
        if unwanted:
            shutil.rmtree(entry, ignore_errors=True)


def _size(entry: Path) -> int:
    return sum(path.stat().st_size for path in entry.glob("*"))
