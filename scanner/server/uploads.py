"""Files that arrive from a browser."""

import gzip
import tempfile
import zlib
from pathlib import Path

from scanner.archives import unpack
from scanner.errors import DataError, LimitError
from scanner.server.limits import MAX_BUILD_BYTES, MAX_BUILD_FILES

_CHUNK = 1 << 20


def store(upload: Path, files: Path) -> None:
    """Move an upload among a build's files. What is packed is unpacked now, while its size can be limited."""
    room = MAX_BUILD_BYTES - sum(file.stat().st_size for file in files.iterdir())
    with tempfile.TemporaryDirectory(dir=upload.parent) as scratch:
        found = unpack(upload, Path(scratch), room) if upload.suffix.lower() == ".zip" else [upload]
        plain = []
        for file in found:
            plain.append(_gunzipped(file, room) if file.suffix.lower() == ".gz" else file)
            room -= plain[-1].stat().st_size
            if room < 0:
                raise LimitError(f"a build's files may have {MAX_BUILD_BYTES >> 20:,} MB in all, unpacked")
            if plain[-1].suffix.lower() in (".gz", ".zip"):
                raise DataError(f"{plain[-1].name} is an archive within an archive: unpack it first")
        names = {file.name for file in plain}
        if len(names) < len(plain):
            raise DataError(f"{upload.name} has files of the same name in different folders: rename them")
        if len(names | {file.name for file in files.iterdir()}) > MAX_BUILD_FILES:
            raise LimitError(f"a build may have at most {MAX_BUILD_FILES:,} files")
        for file in plain:
            file.replace(files / file.name)


def _gunzipped(file: Path, room: int) -> Path:
    """It stops once it has written more than `room`."""
    target = file.with_suffix("")
    try:
        with gzip.open(file) as content, target.open("xb") as out:
            while out.tell() <= room and (chunk := content.read(_CHUNK)):
                out.write(chunk)
    except (OSError, EOFError, zlib.error) as problem:
        raise DataError(
            f"cannot unpack {file.name}: {getattr(problem, 'strerror', None) or problem}"
        ) from None
    return target
