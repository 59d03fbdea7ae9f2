"""The jobs that a worker does with uploaded files: review them, and train on them."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from scanner import api
from scanner.config import changed
from scanner.data.defaults import settings
from scanner.data.knowledge_bases import locate
from scanner.errors import KBError
from scanner.files import read_text
from scanner.kb import overview
from scanner.kb.locations import DOMAIN_FILE, Source
from scanner.kb.sources import read_kb
from scanner.schema.domain import Domain

_BETWEEN_REPORTS = 0.1


class Builder:
    def __init__(self, report: Callable[[dict[str, int]], None]) -> None:
        self._report = report
        self._reported = 0.0

    def review(self, folder: str, kind: str) -> dict[str, Any]:
        """What was found in the files and, for a knowledge base, a domain file with every guess."""
        files = Path(folder)
        if kind == "lists":
            from scanner.data.word_lists import read_word_lists

            return {"schema": overview.overview(read_word_lists([files])), "domain": None}
        sources, domain = _confined(files)
        kb, own = read_kb(sources, domain, strict=False), files / DOMAIN_FILE
        text = read_text(own, KBError) if own.exists() else overview.domain_file(kb, sources, domain, files)
        return {"schema": overview.overview(kb), "domain": text}

    def train(
        self, folder: str, kind: str, out: str, examples: str | None, parser: str, **training: int
    ) -> None:
        if hasattr(os, "nice"):
            os.nice(5)  # Questions come first.
        if kind == "lists":
            from scanner.search.api import from_word_lists

            from_word_lists(folder, out)
            return
        _confined(Path(folder))
        config = changed(settings(parser=parser), [{"training": training}])
        api.train(out, kb=folder, examples=examples, parser=parser, config=config, progress=self._progress)

    def _progress(self, done: int, total: int) -> None:
        if done == total or time.monotonic() - self._reported > _BETWEEN_REPORTS:
            self._reported = time.monotonic()
            self._report({"done": done, "total": total})


def _confined(files: Path) -> tuple[list[Source], Domain]:
    """A domain file may name any file or URL as a source. One that was uploaded may name only uploads."""
    sources, domain = locate(files)
    uploads = {os.path.abspath(path) for path in (files, *files.iterdir())}
    if not all(isinstance(source, Path) and os.path.normpath(source) in uploads for source in sources):
        raise KBError("the `sources` of an uploaded domain file may name only files that were uploaded")
    return sources, domain or Domain()
