"""The model folder.

    manifest.json     the format version, the parser, and the size and checksum of each file
    model-1a2b3c4d/   the parser's files, and kb/

A folder that has files cannot be replaced in one step, so a new model is written beside the old one,
and replacing the manifest makes it the current one.
"""

import os
import re
import secrets
import shutil
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from scanner.errors import ModelError
from scanner.files import write_atomically
from scanner.kb.knowledge_base import KnowledgeBase

FORMAT = 1
MANIFEST = "manifest.json"
_CONTENTS = re.compile("model-[0-9a-f]{8}")
_LARGEST_CHECKED = 1 << 24
"""Larger files are mapped and not read, so only their size is checked."""


class _Version(Struct):
    scanner_format: int


class Manifest(_Version):
    parser: str
    contents: str
    files: dict[str, tuple[int, int | None]]
    training: dict[str, Any] = {}
    """How the model was made, for the record."""


def prepare(folder: Path) -> None:
    """Make sure that a model can be written here without harm to anything else."""
    try:
        if (folder / MANIFEST).exists() and b"scanner_format" not in (
            content := (folder / MANIFEST).read_bytes()
        ):
            is_ours = not content and any(_CONTENTS.fullmatch(path.name) for path in folder.iterdir())
            if not is_ours:
                raise ModelError(
                    f"{folder} has a {MANIFEST} that is not a Scanner model's: choose another folder"
                )
        folder.mkdir(parents=True, exist_ok=True)
        (folder / ".lock").touch()
    except OSError as problem:
        raise ModelError(f"cannot write a model to {folder}: {problem.strerror}") from None


def write(
    folder: Path, parser: str, files: Mapping[str, bytes], kb: KnowledgeBase | None, training: dict[str, Any]
) -> None:
    from filelock import FileLock

    prepare(folder)
    with FileLock(folder / ".lock"):
        contents = folder / f"model-{secrets.token_hex(4)}"
        try:
            contents.mkdir()
            if kb is not None:
                (contents / "kb").mkdir()
                kb.save(contents / "kb")
            for name, content in files.items():
                (contents / name).write_bytes(content)
            paths = sorted(path for path in contents.rglob("*") if path.is_file())
            for path in paths:
                with path.open("rb+") as file:
                    os.fsync(file.fileno())
            prints = {path.relative_to(contents).as_posix(): _fingerprint(path) for path in paths}
            manifest = Manifest(FORMAT, parser, contents.name, prints, training)
            write_atomically(folder / MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))
        except OSError as problem:
            shutil.rmtree(contents, ignore_errors=True)
            raise ModelError(f"cannot write a model to {folder}: {problem.strerror or problem}") from None
        for stale in folder.iterdir():
            if _CONTENTS.fullmatch(stale.name) and stale != contents:
                shutil.rmtree(stale, ignore_errors=True)


def read(folder: Path) -> tuple[Manifest, dict[str, bytes], KnowledgeBase | None]:
    """The manifest, the parser's files and the KB, if it has one."""
    manifest = read_manifest(folder)
    contents = folder / manifest.contents
    try:
        for name, expected in manifest.files.items():
            if (found := _fingerprint(contents / name)) != expected:
                fault = "truncated" if found[0] < expected[0] else "damaged"
                raise ModelError(f"the model in {folder} is {fault} ({name}): copy or train it again")
        files = {name: (contents / name).read_bytes() for name in manifest.files if "/" not in name}
        has_kb = any(name.startswith("kb/") for name in manifest.files)
        return manifest, files, KnowledgeBase.load(contents / "kb") if has_kb else None
    except FileNotFoundError as problem:
        if read_manifest(folder).contents != manifest.contents:
            return read(folder)  # Another process has just replaced the model.
        raise ModelError(f"the model in {folder} is incomplete: {problem.filename} is missing") from None
    except (OSError, ValueError, EOFError, msgspec.DecodeError) as problem:
        raise ModelError(f"the model in {folder} is damaged or unreadable: {problem}") from None


def read_manifest(folder: Path) -> Manifest:
    try:
        content = (folder / MANIFEST).read_bytes()
        version = msgspec.json.decode(content, type=_Version).scanner_format
        if version > FORMAT:
            raise ModelError(f"the model in {folder} has the newer format version {version}: upgrade Scanner")
        manifest = msgspec.json.decode(content, type=Manifest)
    except (FileNotFoundError, NotADirectoryError):
        raise ModelError(f"{folder} is not a model folder: it has no {MANIFEST}") from None
    except msgspec.DecodeError as problem:
        raise ModelError(f"{folder / MANIFEST} is truncated or damaged: {problem}") from None
    outside = any(Path(name).is_absolute() or ".." in Path(name).parts for name in manifest.files)
    if outside or not _CONTENTS.fullmatch(manifest.contents):
        raise ModelError(f"{folder / MANIFEST} is damaged: it names files outside the model")
    return manifest


def _fingerprint(path: Path) -> tuple[int, int | None]:
    size = path.stat().st_size
    return size, zlib.crc32(path.read_bytes()) if size <= _LARGEST_CHECKED else None
