"""`scanner inspect`."""

from scanner.cli.console import KBOption, open_kb_option, show


def inspect(kb: KBOption = None) -> None:
    """Show the classes and properties of a knowledge base."""
    for name in open_kb_option(kb).language.names():
        show(name)
