"""Cells that hold several values, as in "Python;Rust". Left whole, a search for one would miss them."""

from collections import Counter

from scanner.kb.readers.sheet import TextColumn
from scanner.schema.tables import Separator

_SEPARATORS: tuple[Separator, ...] = (";", "|", ",")
_SAMPLE = 2000
_LONGEST_ITEM = 40


def items_of(text: str, separator: str) -> list[str]:
    return [item for part in text.split(separator) if (item := part.strip(" "))]


def guess_separator(column: TextColumn, is_plural: bool) -> Separator | None:
    """The items of lists recur, and in any place. Two parts may be a "James, Henry" or an "Austin, TX"."""
    texts = column.texts[:_SAMPLE]
    for separator in _SEPARATORS:
        cells = [items_of(text, separator) for text in texts if text]
        lists = [items for items in cells if len(items) > 1]
        counts = Counter(item for items in cells for item in items)
        if len(lists) < max(2, len(cells) / 10) or max(map(len, counts)) > _LONGEST_ITEM:
            continue
        first, later = {items[0] for items in lists}, {item for items in lists for item in items[1:]}
        moves = 5 * len(first & later) >= len(first) or (is_plural and len(set(map(len, cells))) > 1)
        recurring = sum(counts[item] > 1 for items in lists for item in items) >= 0.6 * sum(map(len, lists))
        is_worded = all(any(map(str.isalpha, item)) and item.count("(") == item.count(")") for item in counts)
        may_be_names = (
            separator == "," and max(map(len, lists)) == 2 and not (is_plural and len(lists) < len(cells))
        )
        if moves and recurring and not may_be_names and is_worded:
            return separator
    return None
