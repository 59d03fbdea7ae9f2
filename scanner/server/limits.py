"""What a request may ask for. docs/serving.md lists the same."""

from scanner.errors import ScannerError

SECONDS = 10.0
"""The default time limit of a question or a query."""
BULK = 6
"""A batch, an evaluation or a download has this many times as long."""
REVIEW_SECONDS, BUILD_SECONDS = 300.0, 3600.0

MAX_BODY = 8 << 20
MAX_BATCH = 1_000
MAX_TEXT = 100_000
MAX_SHOWN_ROWS = 500
"""The workbench and the MCP tool show this many rows, and say how many there are."""

MAX_UPLOAD = 256 << 20
MAX_BUILD_BYTES = 1 << 30
"""All the files of a build, once unpacked."""
MAX_BUILD_FILES = 1_000
MAX_BUILDS = 8

MAX_WORKERS = 8
MAX_WAITING = 1_024


class Refusal(ScannerError):
    """A request that is not served, with its HTTP status."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status
