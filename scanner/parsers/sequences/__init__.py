"""Parsers on the attention decoder: Seq2Act, Seq2Seq, Seq2Tree and Coarse2Fine."""
