"""What the sections of a config are made of."""

from collections.abc import Callable
from typing import Annotated

from msgspec import Meta, Struct

Progress = bool | Callable[[int, int], None]
"""Whether to show a progress bar, or a function to call with the steps done and their total."""

Size = Annotated[int, Meta(ge=1, le=4096)]
Count = Annotated[int, Meta(ge=0, le=10_000_000)]
Share = Annotated[float, Meta(ge=0, lt=1)]
Amount = Annotated[float, Meta(ge=0, le=1000)]
File = Annotated[str, Meta(extra={"file": True})]
"""A path, which a config file gives relative to itself."""


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    """The docstring under each field is what `scanner init` shows for it."""
