"""Virtuoso as users of a small endpoint have it: what it fails on is evaluated here."""

from experiments.agreement.engines.virtuoso import Virtuoso


class SmallVirtuoso(Virtuoso):
    small = True
