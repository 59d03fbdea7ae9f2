"""What a server and its workers send each other: a kind, a length, and that many bytes of JSON."""

import json
import struct
from typing import Any

import msgspec

HEADER = struct.Struct("!cQ")
JOB, RESULT, PROGRESS, ERROR = b"J", b"R", b"P", b"E"


def frame(kind: bytes, value: Any) -> bytes:
    """Bytes go as they are."""
    content = value if isinstance(value, bytes) else encode(value)
    return HEADER.pack(kind, len(content)) + content


def encode(value: Any) -> bytes:
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:  # Half of a surrogate pair, which JSON can only escape.
        return json.dumps(msgspec.to_builtins(value)).encode()
