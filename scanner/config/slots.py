"""`[slots]`: the semi-Markov CRF."""

from scanner.config.base import Section


class SlotsConfig(Section, frozen=True):
    pass
