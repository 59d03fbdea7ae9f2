"""`[graph]`: the graph parser."""

from scanner.config.base import Section


class GraphConfig(Section, frozen=True):
    pass
