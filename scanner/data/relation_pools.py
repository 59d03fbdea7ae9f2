"""Reads WebQSP relation detection as questions about a knowledge base.

Each pool of candidate paths becomes a topic that has just those paths, and each path ends in an entity
that is named for it. So the answer to a question is the path that the parser chose, and Hits@1 is the
task's accuracy. The knowledge base does not tell a gold path from the others.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from scanner.data.examples import Example, Parts
from scanner.data.freebase import damage_named
from scanner.errors import DataError
from scanner.files import read_lines
from scanner.grounding.ranked_linker import EntityLink
from scanner.kb.backend import LocalBackend
from scanner.kb.builder import UNCLASSIFIED, Builder
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.schema.schema import Class

_PARTS = ("train", "test")

Pool = tuple[str, ...]


def read_split(folder: Path, split: str) -> Parts:
    train, test = (
        [_example(*row, f"{part}, line {line}") for line, row in enumerate(_rows(folder, part), start=1)]
        for part in _PARTS
    )
    return Parts(train, test, [])


def pools_kb(folder: Path) -> KnowledgeBase:
    builder = Builder()
    builder.classes |= {UNCLASSIFIED: Class(), "compound": Class(parents=(UNCLASSIFIED,), mediator=True)}

    def node(name: str, kind: str = UNCLASSIFIED) -> int:
        if (entity := builder.known(name)) is None:
            entity = builder.entity(name)
            for member_of in {kind, UNCLASSIFIED}:
                builder.member(member_of, entity)
        return entity

    def join(subject: int, relation: str, target: int) -> None:
        builder.fact(relation.replace(".", "_"), subject, "entity", target)

    for pool in dict.fromkeys(pool for part in _PARTS for _, _, pool in _rows(folder, part)):
        topic, compounds = node(_topic(pool)), defaultdict(list)
        for path in pool:
            first, through, _ = path.partition("..")
            if through:
                compounds[first].append(path)
            else:
                join(topic, path, node(path))
        for first, paths in compounds.items():
            compound = node(f"_:{' '.join(paths)}", "compound")
            join(topic, first, compound)
            for path in paths:
                join(compound, path.partition("..")[2], node(path))
    schema, store = builder.build(builder.schema())
    return KnowledgeBase(schema, LocalBackend(schema, store))


def _rows(folder: Path, part: str) -> Iterator[tuple[str, list[str], Pool]]:
    """Each question, its gold paths, and all its paths in alphabetical order."""
    paths = dict(enumerate(map(str.strip, read_lines(folder / "relations.txt", DataError)), start=1))
    with damage_named(folder):
        for line in read_lines(folder / f"WebQSP.RE.{part}.with_boundary.withpool.dlnlp.txt", DataError):
            *numbers, question = line.split("\t")
            gold, others = ([paths[int(n)] for n in column.split()] for column in numbers)
            yield question, gold, tuple(sorted({*gold, *others}))


def _topic(pool: Pool) -> str:
    return f"topic {zlib.crc32(' '.join(pool).encode())}"


def _example(marked: str, gold: list[str], pool: Pool, origin: str) -> Example:
    before, _, after = marked.strip().removeprefix("$ARG1 ").removesuffix(" $ARG2").partition("<e>")
    topic = _topic(pool)
    before += " " * (not before.endswith(" ") and bool(before))
    link = EntityLink(len(before), len(before) + len(topic), topic)
    return Example(before + topic + after, None, gold, origin, (link,))
