"""What a corpus says of its symbols, where it has no knowledge base with a schema."""

from msgspec import Struct


class Ontology(Struct, frozen=True):
    """Types are named as the notation's `constant_type` names them."""

    labels: dict[str, str] = {}
    """The words for a predicate, class or constant."""
    signatures: dict[str, list[tuple[str, ...]]] = {}
    """The types that a predicate's arguments may have. Where none is listed for an arity, any will do."""
