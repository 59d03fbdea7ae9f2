"""Typed word lists: a text file for each type, with a term on each line.

Whatever follows a tab, such as a frequency, is not read.
"""

from collections.abc import Sequence
from pathlib import Path

from scanner.errors import DataError
from scanner.files import read_lines
from scanner.kb.backend import LocalBackend
from scanner.kb.builder import Builder
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.kb.locations import plain_name
from scanner.schema.schema import Class
from scanner.text.chinese import FUNCTION_CHARACTERS
from scanner.text.tokens import name_key
from scanner.text.wording import FUNCTION_WORDS

_SUFFIXES = (".txt", ".tsv")
_ORDINARY = FUNCTION_WORDS | FUNCTION_CHARACTERS


def read_word_lists(paths: Sequence[Path]) -> KnowledgeBase:
    """A knowledge base with a class for each list and no facts. A list's type is its class's noun."""
    lists: dict[str, dict[str, str]] = {}
    skipped = 0
    for file in (file for path in paths for file in _files(path)):
        terms = lists.setdefault(plain_name(file).stem, {})
        for line in read_lines(file, DataError):
            term = line.strip().partition("\t")[0].strip()
            key = name_key(term)
            if len(key) > 1 and not _ORDINARY.issuperset(key.split()):
                terms.setdefault(key, term)
            else:
                skipped += bool(term)
    if not any(lists.values()):
        raise DataError("found no terms: a word list is a .txt file with a term on each line")
    builder = Builder()
    for number, (kind, terms) in enumerate(lists.items()):
        name = f"list{number}"
        entities = builder.entities(f"{name}/{term}" for term in terms.values())
        builder.classes[name] = Class(words=(kind,))
        builder.members(name, entities)
        builder.labels(entities, list(terms.values()))
    schema, store = builder.build(builder.schema())
    notes = [f"left out {skipped:,} terms that are one character or only function words"] if skipped else []
    return KnowledgeBase(schema, LocalBackend(schema, store), notes)


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.glob("[!.]*") if plain_name(file).suffix.lower() in _SUFFIXES)
