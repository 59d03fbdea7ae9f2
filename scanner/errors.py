"""The one family of errors that Scanner raises for bad input. Each message is one line."""


class ScannerError(Exception):
    """Something that the user can put right."""


class FunQLError(ScannerError):
    """A form that cannot be read, or that means nothing on this knowledge base."""


class FunQLSyntaxError(FunQLError):
    """Text that is not FunQL. `position` counts characters from 0; `line` and `column` from 1."""

    def __init__(self, problem: str, text: str, position: int) -> None:
        self.position = position
        self.line = text.count("\n", 0, position) + 1
        self.column = position - text.rfind("\n", 0, position)
        where = f"line {self.line}, column {self.column}" if "\n" in text else f"column {self.column}"
        super().__init__(f"{problem} at {where}")


class KBError(ScannerError):
    """A knowledge base or domain file that cannot be used."""


class ModelError(ScannerError):
    """A model folder that cannot be read or written."""


class DataError(ScannerError):
    """Examples, a data set or a config file that cannot be used."""


class LimitError(ScannerError):
    """Input past a stated limit."""
