"""The actions of one open-domain question: the general symbols, its mentions, and the relations in reach.

Types say little where nearly everything is of one class, so the facts decide as well: a relation may
stand only over a mention or relation that leads to something which has it.
"""

from __future__ import annotations

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from scanner.grounding.reach import Paths
from scanner.grounding.utterance import Utterance
from scanner.transition.tree_system import ANSWER, State, TreeSystem


class Scope:
    def __init__(self, system: TreeSystem, utterance: Utterance, paths: Paths) -> None:
        numbers, shared = system.numbers, system.shared
        referents = [referent for word in utterance.words for referent in word.referents]
        steps = sorted({step for steps in paths.onward.values() for step in steps if (step, 1) in numbers})
        self.actions = [
            *range(shared),
            *(numbers[referent.symbol, 0] for referent in referents),
            *(numbers[step, 1] for step in steps),
        ]
        """The symbol of each action."""
        self.first_relation = shared + len(referents)
        places = {step: place for place, step in enumerate(steps, start=self.first_relation)}
        joining = numbers.get(("intersection", 2))
        several = sum(bool(word.referents) for word in utterance.words) > 1
        general = [number for number in range(1, shared) if number != joining or several]

        self._under: dict[int, list[int]] = defaultdict(
            lambda: [joining] if joining is not None and several else []
        )
        slots = [(referent.form, slot) for slot, referent in enumerate(referents, start=shared)]
        for source, action in (*slots, *places.items()):
            for step in paths.onward.get(source, ()):
                if step in places:
                    self._under[numbers[step, 1]].append(action)
        ends = [*general, *(place for step, place in places.items() if step in paths.ends)]
        self._under[ANSWER] = ends
        self._under_general = [*ends, *range(shared, self.first_relation)]
        if joining is not None:
            self._under[joining] = [joining, *places.values()]

    def legal(self, state: State, size: int = 0) -> NDArray[np.float32]:
        """For each action, 1 if it may come next. The result is padded to `size`."""
        legal = np.zeros(max(size, len(self.actions)), np.float32)
        fitting, actions = state.legal, self.actions
        under = self._under.get(state.parent, self._under_general)
        legal[[action for action in under if fitting[actions[action]]]] = 1
        return legal
