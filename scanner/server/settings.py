"""What is served, where, and to whom."""

import ipaddress
import re
from dataclasses import dataclass, field
from functools import lru_cache

from scanner.errors import ScannerError
from scanner.server.limits import SECONDS
from scanner.server.pool import Pool


@dataclass(frozen=True)
class Settings:
    models: list[str] = field(default_factory=list)
    kb: list[str] = field(default_factory=list)
    host: str = "127.0.0.1"
    token: str | None = field(default=None, repr=False)
    workers: int = 2
    seconds: float = SECONDS
    read_only: bool = False

    def __post_init__(self) -> None:
        if self.token is None and not is_loopback(self.host):
            raise ScannerError(
                f"others could reach {self.host or 'this address'}, so it needs a token: set SCANNER_TOKEN"
            )
        if self.token is not None and not re.fullmatch(r"[\w.~+/=-]{16,}", self.token, re.ASCII):
            raise ScannerError("SCANNER_TOKEN must be at least 16 of the letters, the digits and -._~+/=")
        if not 0 < self.seconds <= 86_400:
            raise ScannerError("the time limit must be above 0 and at most 86,400 seconds")

    def pool(self) -> Pool:
        return Pool({"models": self.models, "kb": self.kb}, self.workers, self.seconds)


@lru_cache(maxsize=64)
def is_loopback(host: str) -> bool:
    """By its spelling alone: whoever owns a name decides what it resolves to."""
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
