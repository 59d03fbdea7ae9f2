"""Parsers as users hold them: a question in, an answer out."""
