"""`[slots]`: the semi-Markov CRF."""

from typing import Annotated

from msgspec import Meta

from scanner.config.base import Amount, Count, File, Section, Share, Size

NO_ENCODER = "none"
"""As the encoder's name, it leaves the feature-based CRF alone."""


class SlotsConfig(Section, frozen=True):
    rules: File = ""
    """The rules from slots to conditions, if they are not in rules.toml beside the knowledge base."""
    margin: Amount = 2.5
    """In training, each right segment must win by this much (softmax-margin)."""
    min_count: Size = 2
    """A feature of several words needs to be seen this often."""
    feature_size: Size = 24
    """The rank of the feature-based CRF's weights."""
    feature_dropout: Share = 0.5
    feature_epochs: Count = 0
    """0 chooses them by the number of examples. The network's epochs and rate are in [training]."""
    feature_learning_rate: Annotated[float, Meta(gt=0, le=1)] = 0.005
    networks: Annotated[int, Meta(ge=0, le=20)] = 2
    """How many bi-LSTMs are pooled with the feature-based CRF, in equal shares."""
    encoder_share: Share = 0.55
    """The share of one more, which reads the pretrained encoder, if there is one."""
    temperature: Annotated[float, Meta(ge=0.1, le=10)] = 1.75
    """Divides the scores, which training leaves too confident. It changes no ranking."""
    word_size: Size = 96
    hidden_size: Size = 96
    """Of the bi-LSTM, in each direction."""
    segment_size: Size = 32
    dropout: Share = 0.4
    """Before and after the bi-LSTM."""
    word_dropout: Share = 0.05
    """How often the network sees nothing of a word."""
    affix_dropout: Share = 0.15
    """How often it misses one of a word's features."""
