"""`[decoder]`: the attention decoder of Seq2Act, Seq2Seq, Seq2Tree and Coarse2Fine."""

from scanner.config.base import Section


class DecoderConfig(Section, frozen=True):
    pass
