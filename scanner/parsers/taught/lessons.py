"""Lessons, and the plain files that hold them.

    taught-words.jsonl        {"word": "tome", "means": "book"}
    taught-questions.jsonl    {"question": "...", "funql": "..."}, which is also an examples file

The files are the user's. They are changed under a lock and replaced whole, and a line that a change
does not concern stays as it was written.
"""

import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from scanner.errors import DataError
from scanner.files import read_lines, write_atomically
from scanner.text.numbers import CURRENCY_SIGNS
from scanner.text.tokens import name_key

LOCK_SECONDS = 60
FIELDS = {"word": "means", "question": "funql"}
"""For each kind of lesson, the field that says what its text means."""


def text_key(text: str) -> str:
    """What all spellings of a word or question share. The marks that change a number stay."""
    return name_key(re.sub(r"(?<=\d)\+", " or more ", re.sub(rf"(?<!\S)-[{CURRENCY_SIGNS}]", "-", text)))


class Lesson(Struct, frozen=True):
    kind: str
    """ "word" or "question"."""
    text: str
    meaning: str
    copied: bool = False
    """Whether training put it in a model folder, and so may replace it."""
    origin: str = ""
    on: date | None = None
    """The day that it was taught, if its dates are counted from today: "last month"."""
    said: str = ""
    """With `on`, the description that a word's form was made from."""

    @property
    def key(self) -> tuple[str, str]:
        """A later lesson replaces an earlier one that has the same key."""
        return self.kind, text_key(self.text)

    def to_dict(self) -> dict[str, str]:
        fields = {self.kind: self.text, FIELDS[self.kind]: self.meaning, "said": self.said, "on": self.on}
        return {name: str(value) for name, value in fields.items() if value}


class Place(Struct, frozen=True):
    """A pair of lesson files. Their names start with `prefix` where several KBs share a folder."""

    folder: Path
    prefix: str = ""

    def file(self, kind: str) -> Path:
        return self.folder / f"{self.prefix}taught-{kind}s.jsonl"

    def read(self) -> list[Lesson]:
        return [lesson for kind in FIELDS for _, lesson in self._lines(kind) if lesson]

    def change(self, remove: Callable[[Lesson], bool], add: Sequence[Lesson] = ()) -> list[Lesson]:
        """Remove some lessons, add those of `add` whose keys are then free, and give the ones removed."""
        from filelock import FileLock, Timeout

        if not add and not any(map(remove, self.read())):
            return []
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / ".taught.lock", timeout=LOCK_SECONDS):
                return [lesson for kind in FIELDS for lesson in self._rewrite(kind, remove, add)]
        except Timeout:
            raise DataError(f"another process has held the lessons in {self.folder} for too long") from None
        except OSError as problem:
            raise DataError(
                f"cannot keep lessons in {self.folder} ({problem.strerror}): "
                "set SCANNER_LESSONS to a folder that you can write to"
            ) from None

    def _rewrite(self, kind: str, remove: Callable[[Lesson], bool], add: Sequence[Lesson]) -> list[Lesson]:
        lines = list(self._lines(kind))
        removed = [lesson for _, lesson in lines if lesson and remove(lesson)]
        kept = [(line, lesson) for line, lesson in lines if not (lesson and remove(lesson))]
        taken = {lesson.key for _, lesson in kept if lesson}
        added = [
            json.dumps(lesson.to_dict() | ({"copied": True} if lesson.copied else {}), ensure_ascii=False)
            for lesson in add
            if lesson.kind == kind and lesson.key not in taken
        ]
        if removed or added:
            path = self.file(kind).resolve()
            text = "".join(f"{line}\n" for line in [*(line for line, _ in kept), *added])
            write_atomically(path, text.encode(errors="backslashreplace"))
        return removed

    def _lines(self, kind: str) -> Iterator[tuple[str, Lesson | None]]:
        path = self.file(kind)
        for number, line in enumerate(read_lines(path, DataError) if path.exists() else (), start=1):
            yield line.rstrip("\n"), _lesson(kind, line, f"{path}, line {number}") if line.strip() else None


def _lesson(kind: str, line: str, origin: str) -> Lesson:
    try:
        row = {name.strip().lower(): value for name, value in json.loads(line).items()}
        text, meaning = row[kind].strip(), row[FIELDS[kind]].strip()
        on, said = date.fromisoformat(row["on"]) if "on" in row else None, row.get("said", "").strip()
    except (ValueError, TypeError, RecursionError, AttributeError, KeyError):
        text = meaning = ""
    if not (text and meaning):
        raise DataError(f'{origin}: expected {{"{kind}": "...", "{FIELDS[kind]}": "..."}} on one line')
    return Lesson(kind, text, meaning, row.get("copied") is True, origin, on, said)


class Lessons:
    """The lessons of several places. Where they disagree the last place holds, and new ones go there."""

    def __init__(self, places: Sequence[Place] = ()) -> None:
        self.places = tuple(dict.fromkeys(places))
        self._files = [str(place.file(kind)) for place in self.places for kind in FIELDS]

    def version(self) -> tuple[tuple[int, ...], ...]:
        """Changes with the files and with the day, and is empty if there are none. It takes microseconds."""
        found = []
        for file in self._files:
            try:
                status = os.stat(file)
            except (FileNotFoundError, NotADirectoryError):
                continue
            found.append((status.st_ino, status.st_mtime_ns, status.st_size, date.today().toordinal()))
        return tuple(found)

    def read(self) -> list[Lesson]:
        """The lessons that hold, oldest first."""
        latest: dict[tuple[str, str], Lesson] = {}
        for lesson in (lesson for place in self.places for lesson in place.read()):
            latest.pop(lesson.key, None)
            latest[lesson.key] = lesson
        return list(latest.values())

    def add(self, lesson: Lesson) -> Path:
        """Keep a lesson, and say in which file."""
        if not self.places:
            raise DataError(
                "this knowledge base has no files to keep lessons beside: load it with lessons=DIR"
            )
        self.places[-1].change(lambda old: old.key == lesson.key, [lesson])
        return self.places[-1].file(lesson.kind)

    def forget(self, text: str) -> list[Lesson]:
        key = text_key(text)
        return [lesson for place in self.places for lesson in place.change(lambda old: old.key[1] == key)]

    def copy_to(self, folder: Path) -> None:
        """Let a model folder carry these lessons. What was taught to that folder itself stays."""
        target = Place(folder.resolve())
        if self.places and self.places != (target,):
            own = [lesson for place in self.places if place != target for lesson in place.read()]
            copies = {lesson.key: replace(lesson, copied=True) for lesson in own}
            target.change(lambda old: old.copied, list(copies.values()))
