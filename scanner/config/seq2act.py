"""`[seq2act]`: the constraints. They act only in the search, so one network runs with or without them."""

from scanner.config.base import Section


class Seq2ActConfig(Section, frozen=True):
    structure: bool = True
    """C1: allow only actions that keep the graph connected and give each operation its operands."""
    semantics: bool = True
    """C2: allow only types, edges and entities that fit the schema."""
