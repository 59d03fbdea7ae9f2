"""`[seq2act]`: Seq2Act's constraints."""

from scanner.config.base import Section


class Seq2ActConfig(Section, frozen=True):
    pass
