"""How a corpus labels each word and phrase, as evidence for or against a segmentation."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct

from scanner.slots.spans import OTHER, Span, Tagged, with_other
from scanner.text.tokens import fold

_LONGEST = 6


class Usage(Struct, frozen=True):
    words: dict[str, dict[str, int]] = {}
    """How often each word has each label."""
    phrases: dict[str, dict[str, int]] = {}
    """The same for the phrases that are ever a slot. `OTHER` counts the times that one is not."""

    @classmethod
    def of(cls, sentences: Sequence[Tagged]) -> Usage:
        words, phrases = defaultdict[str, Counter[str]](Counter), defaultdict[str, Counter[str]](Counter)
        for typed, spans, _ in sentences:
            plain, labels = [fold(word) for word in typed], {span[:2]: span.label for span in spans}
            for start, end, label in with_other(spans, len(plain)):
                for word in plain[start:end]:
                    words[word][label] += 1
            for start in range(len(plain)):
                for end in range(start + 1, min(start + _LONGEST, len(plain)) + 1):
                    phrases[" ".join(plain[start:end])][labels.get((start, end), OTHER)] += 1
        return cls(dict(words), {phrase: seen for phrase, seen in phrases.items() if set(seen) != {OTHER}})

    def evidence(self, plain: Sequence[str], segments: Sequence[Span]) -> dict[str, float]:
        """The labels' likelihood word by word; and the slots, by how often and how surely they were seen."""
        found = defaultdict[str, float](float)
        for start, end, label in segments:
            for seen in (self.words.get(word, {}) for word in plain[start:end]):
                found["words"] += math.log((seen.get(label, 0) + 0.1) / (sum(seen.values()) + 1)) / 2
            if label != OTHER:
                seen = self.phrases.get(" ".join(plain[start:end]), {})
                times = sum(seen.values())
                quarters = round(4 * seen.get(label, 0) / (times + 0.01))
                found[f"slot seen {min(times.bit_length(), 3)}, {quarters}/4"] += 1
        return found
