"""`[encoder]`: what reads the words."""

from typing import Annotated

from msgspec import Meta

from scanner.config.base import Section, Share

BILSTM = "bilstm"
Layers = Annotated[int, Meta(ge=0, le=100)]


class EncoderConfig(Section, frozen=True):
    name: str = BILSTM
    """A pretrained encoder's name on the Hugging Face hub, or its folder; "bilstm" for none."""
    layers: Layers = 0
    """Keep only this many of its layers, from the bottom. 0 keeps all."""
    tuned_layers: Layers = 2
    """How many of the top layers learn. What the others give is computed once for each text."""
    learning_rate: Annotated[float, Meta(gt=0, le=1)] = 0.0002
    """For those layers."""
    dropout: Share = 0.1
    """On what the frozen layers give."""
    quantise: bool = True
    """Answer with 8-bit weights: a quarter of the size, and faster."""

    @property
    def pretrained(self) -> bool:
        return self.name != BILSTM
