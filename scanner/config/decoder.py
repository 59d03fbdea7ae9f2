"""`[decoder]`: the attention decoder of Seq2Act, Seq2Seq, Seq2Tree and Coarse2Fine."""

from scanner.config.base import Amount, Section, Share, Size


class DecoderConfig(Section, frozen=True):
    word_size: Size = 64
    buffer_size: Size = 64
    """Of each direction of the bi-LSTM that reads the question."""
    action_size: Size = 48
    state_size: Size = 96
    """Of the LSTM that writes the actions."""
    dropout: Share = 0.25
    word_dropout: Share = 0.03
    """The share of words that training hides. Unless it is 0, rare words are hidden more often."""
    smoothing: Share = 0.02
    """Label smoothing."""
    calling: Amount = 0.5
    """The weight of a second loss: the words must predict which actions the form has."""
    mention_bonus: Amount = 0.0
    """Added to a lambda or lambda-DCS form's log-probability for each word of the mentions that it uses."""
    generate_mentioned: bool = False
    """In lambda and lambda-DCS forms, a constant may come from the vocabulary even where it is mentioned."""
    all_domains: bool = False
    """On Overnight, one network learns all eight domains. It parses in the one that `--data` names."""
