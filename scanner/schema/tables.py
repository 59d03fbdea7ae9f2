"""Where classes and properties are found in a knowledge base whose facts are tables."""

from msgspec import Struct


class TableClass(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str


class TableProperty(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str
