"""Where lessons are kept: beside a knowledge base, in a model folder, or in the user's data folder."""

import os
import re
import zlib
from pathlib import Path

import platformdirs

from scanner.parsers.taught.lessons import Place


def beside(folder: Path, prefix: str = "") -> list[Place]:
    """In `folder`; and then, if $SCANNER_LESSONS is set, in a folder under that, which takes new lessons."""
    place = Place(folder.resolve(), prefix)
    return [place, *(named(str(place.folder / prefix)) if os.environ.get("SCANNER_LESSONS") else ())]


def named(name: str) -> list[Place]:
    """For what has no folder of the user's own: the bundled knowledge base, a data set or an endpoint."""
    root = os.environ.get("SCANNER_LESSONS") or Path(platformdirs.user_data_dir("scanner")) / "lessons"
    if not re.fullmatch(r"[\w-]+", name):
        last = re.sub(r"\W+", "-", name.partition("?")[0].rstrip("/.").rpartition("/")[2].rpartition("@")[2])
        name = f"{last[-40:]}-{zlib.crc32(os.fsencode(name)):08x}"
    return [Place(Path(root).resolve() / name)]
