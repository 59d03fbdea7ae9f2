"""Zip files. One from elsewhere cannot write outside its folder, or more than it is allowed."""

import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

from scanner.errors import DataError, LimitError

MAX_MEMBERS = 10_000
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""`zipfile` reads these in bounded pieces, and never past a member's declared size."""
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError)


def pack(folder: Path, archive: Path) -> None:
    """Zip a folder's files, less the hidden ones."""
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as out:
        for path in sorted(folder.rglob("[!.]*")):
            if path.is_file():
                out.write(path, path.relative_to(folder))


def unpack(archive: Path, folder: Path, most_bytes: int) -> list[Path]:
    """Write an archive's files, less the hidden ones, under a new `folder`. Links become plain files."""
    with _opened(archive) as source:
        members = [member for member in source.infolist() if not member.is_dir()]
        if len(members) > MAX_MEMBERS:
            raise LimitError(f"{archive} has more than {MAX_MEMBERS:,} files")
        if sum(member.file_size for member in members) > most_bytes:
            raise LimitError(f"{archive} expands to more than {most_bytes >> 20:,} MB")
        if any(member.compress_type not in _METHODS for member in members):
            raise DataError(f"{archive} uses an unusual compression method: zip it again with Deflate")
        written = []
        for member, parts in [(member, _parts(member.filename, archive)) for member in members]:
            if not any(part.startswith(".") or part == "__MACOSX" for part in parts):
                written.append(target := folder.joinpath(*parts))
                target.parent.mkdir(parents=True, exist_ok=True)
                with source.open(member) as content, target.open("xb") as file:
                    shutil.copyfileobj(content, file)
        return written


@contextmanager
def _opened(archive: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(archive) as source:
            yield source
    except _DAMAGE as problem:
        raise DataError(f"cannot unzip {archive}: {getattr(problem, 'strerror', None) or problem}") from None


def _parts(name: str, archive: Path) -> tuple[str, ...]:
    """Windows has the most ways to leave a folder, so names are read by its rules everywhere."""
    path = PureWindowsPath(name)
    if not path.parts or any(PureWindowsPath(part).anchor or not part.strip(". ") for part in path.parts):
        raise DataError(f"{archive} names a file outside its own folder: {name!r}")
    return path.parts
