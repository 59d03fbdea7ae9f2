"""`[network]`: the network of the two-stage parser."""

from scanner.config.base import Amount, File, Section, Share, Size


class NetworkConfig(Section, frozen=True):
    word_size: Size = 64
    """With GloVe vectors it is their size."""
    buffer_size: Size = 64
    """Each direction of the bi-LSTM."""
    stack_size: Size = 96
    symbol_size: Size = 64
    dropout: Share = 0.25
    word_dropout: Share = 0.05
    smoothing: Share = 0.02
    """Keeps some probability on every legal action, so that the beam has alternatives."""
    lexical_weight: Amount = 0.5
    """How far a chosen word must account for its symbol out of context."""
    parsimony: Amount = 0.0
    """Among the forms that account for every word, what each node costs, in log-probability."""
    glove: File = ""
    """A GloVe text file to start the word vectors from, relative to this file."""
