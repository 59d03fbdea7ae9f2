"""What `train` was asked for, as each parser's trainer gets it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from scanner.config import Config, Progress
from scanner.data.datasets import read_data_set
from scanner.data.examples import Example, Examples, examples_of
from scanner.data.knowledge_bases import KBSource, open_kb
from scanner.data.places import kb_places, lexicon_files
from scanner.errors import DataError
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.taught.lessons import Lessons
from scanner.parsers.taught.places import beside
from scanner.training.named_values import with_named_values


class Job(NamedTuple):
    """A request for a parser of FunQL, with its files read."""

    kb: KnowledgeBase
    lexicons: Mapping[str, bytes]
    examples: Sequence[Example]
    lessons: Lessons
    own_kb: bool
    """Whether it is the user's KB and not a data set's, so that questions are synthesised."""
    config: Config
    seed: int
    progress: Progress


class Request(NamedTuple):
    config: Config
    """It names the parser and the encoder."""
    data: str | None = None
    """A data set, as `NAME[:SPLIT]`."""
    kb: KBSource = None
    examples: Examples | None = None
    supervision: str = "forms"
    seed: int = 0
    progress: Progress = False
    out: Path | None = None
    taught: bool = True

    @property
    def parser(self) -> str:
        return self.config.parser

    def lessons(self) -> Lessons:
        """What was taught to the KB and to the model that this one replaces."""
        if self.data or not self.taught:
            return Lessons()
        return Lessons([*(beside(self.out) if self.out else ()), *kb_places(self.kb)])

    def job(self) -> Job:
        data_set = read_data_set(self.data) if self.data else None
        given = [
            *(data_set.train if data_set else ()),
            *(examples_of(self.examples) if self.examples is not None else ()),
        ]
        if data_set and not given:
            raise DataError(f"{data_set.name} has no training part")
        kb = data_set.kb() if data_set and self.kb is None else open_kb(self.kb)
        if self.supervision == "answers":
            given = [replace(example, form=None, answer=example.answer_on(kb)) for example in given]
        kb = kb if data_set else with_named_values(kb, given)
        lexicons = lexicon_files(self.kb)
        return Job(kb, lexicons, given, self.lessons(), not data_set, self.config, self.seed, self.progress)
