"""The data sets that Scanner knows by name: where their files are, and how to fetch them."""

import hashlib
import os
from functools import cache
from pathlib import Path

from msgspec import Struct

from scanner.errors import DataError
from scanner.files import cache_folder, read_toml, write_atomically

HERE = Path(__file__).parent
LISTINGS = HERE / "registry"
"""A file for each data set. It pins each download to a commit and a checksum."""
TIMEOUT_SECONDS = 60


class Download(Struct, frozen=True):
    file: str
    url: str
    sha256: str
    bytes: int


class Listing(Struct, frozen=True):
    about: str
    credit: str
    splits: tuple[str, ...]
    """The first is the usual one."""
    files: tuple[Download, ...]


@cache
def listings() -> dict[str, Listing]:
    return {path.stem: read_toml(path, Listing, DataError) for path in sorted(LISTINGS.glob("*.toml"))}


def listing(name: str) -> Listing:
    known = listings()
    if name not in known:
        raise DataError(f"unknown data set {name!r}: choose from {', '.join(known)}")
    return known[name]


def name_and_split(spec: str) -> tuple[str, str]:
    """The parts of `NAME[:SPLIT]`."""
    name, _, split = spec.partition(":")
    splits = listing(name).splits
    if split and split not in splits:
        raise DataError(f"{name} has no split {split!r}: choose from {', '.join(splits)}")
    return name, split or splits[0]


def find(name: str) -> Path | None:
    """The folder of a data set: in $SCANNER_DATA if it is there, else in the cache."""
    shared = os.environ.get("SCANNER_DATA")
    if shared and (Path(shared) / name).is_dir():
        return Path(shared) / name
    cached = cache_folder() / "data" / name
    return cached if all((cached / download.file).is_file() for download in listing(name).files) else None


def folder_of(name: str) -> Path:
    folder = find(name)
    if folder is None:
        raise DataError(f"{name} is not here: run `scanner data fetch {name}`, or set SCANNER_DATA")
    return folder


def fetch(name: str) -> Path:
    """Download what the cache lacks of a data set. A file is kept only if its checksum is right."""
    import urllib.request
    from http.client import HTTPException

    folder = cache_folder() / "data" / name
    for download in listing(name).files:
        path = folder / download.file
        if path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == download.sha256:
            continue
        try:
            with urllib.request.urlopen(download.url, timeout=TIMEOUT_SECONDS) as response:
                content = response.read(download.bytes + 1)
        except (OSError, HTTPException) as problem:
            raise DataError(f"cannot fetch {download.url}: {problem}") from None
        if hashlib.sha256(content).hexdigest() != download.sha256:
            raise DataError(f"{download.url} does not have the expected checksum")
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
    return folder
