"""A category that people typed in several ways. As "Rent" and "rent.", its totals would be split in two."""

import re
import unicodedata
from collections.abc import Collection

import numpy as np

from scanner.kb.readers.sheet import TextColumn

_MAX_CATEGORIES = 1000
_WORDS = re.compile(r"[^\W\d_]{3,}(?:[ &'/-]+[^\W\d_]+)*")
"""Case may matter in a code or a symbol, such as "mW" or "aB3x"."""


def spelling_variants(column: TextColumn, absent: Collection[str]) -> dict[str, str]:
    """For a column whose words repeat, the commonest spelling of each text that has a rarer one."""
    if len(column.texts) > min(_MAX_CATEGORIES, len(column.codes) - 1):
        return {}
    usual: dict[str, str] = {}
    variants = {}
    for code in np.argsort(-np.bincount(column.codes), kind="stable").tolist():
        text = column.texts[code]
        plain = " ".join(
            unicodedata.normalize("NFKC", text).lower().replace("’", "'").removesuffix(".").split()
        )
        if text not in absent and _WORDS.fullmatch(plain) and usual.setdefault(plain, text) != text:
            variants[text] = usual[plain]
    return variants
