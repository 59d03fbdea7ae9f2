"""Seq2Tree (Dong and Lapata 2016) writes a tree level by level.

    exclude(state(all), major(all))      open exclude   |   open state   open major   close   |
                                         leaf all   close   |   leaf all   close

`open` is a placeholder for a subtree, whose children are written later, from the state that chose it.
The paper's placeholders are blank. Ours carry the subtree's label, which saves a step for each.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

from msgspec import Struct

from scanner.funql.tree import Call, Form
from scanner.transition.sequences.system import NO_PARENT, Action
from scanner.transition.sequences.trees import CLOSE, OPEN, TreeWriter


class Queue(Struct, frozen=True, gc=False):
    waiting: tuple[int, ...] = ()
    """The positions of the placeholders that are not yet filled. The first is being filled."""
    length: int = 0
    finished: bool = False
    parent: int = NO_PARENT

    def after(self, action: Action) -> Queue | None:
        waiting = self.waiting
        if action == CLOSE:
            if not waiting:
                return None
            waiting = waiting[1:]
        elif action.kind == OPEN:
            waiting = (*waiting, self.length)
        return Queue(waiting, self.length + 1, not waiting, waiting[0] if waiting else NO_PARENT)


class Seq2Tree(TreeWriter):
    def start(self) -> Queue:
        return Queue()

    def oracle(self, form: Form) -> list[Action]:
        waiting: deque[Sequence[Form]] = deque()

        def action_of(node: Form) -> Action:
            if leaf := self.trees.leaf_action(node):
                return leaf
            assert isinstance(node, Call)
            waiting.append(node.args)
            return Action(OPEN, node.name)

        actions = [action_of(form)]
        while waiting:
            actions += [*map(action_of, waiting.popleft()), CLOSE]
        return actions

    def build(self, actions: Sequence[Action]) -> Form:
        children: dict[int, list[int]] = {}
        state: Queue | None = self.start()
        for position, action in enumerate(actions):
            assert state is not None
            if action != CLOSE:
                children.setdefault(state.parent, []).append(position)
            state = state.after(action)

        def subtree(position: int) -> Form:
            action = actions[position]
            if action.kind != OPEN:
                return self.trees.leaf(action)
            return Call(action.name, tuple(map(subtree, children.get(position, ()))))

        return subtree(0)
