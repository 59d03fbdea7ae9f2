"""Seq2Seq writes a form from left to right, as its text is written.

count(state(all))      open count   open state   leaf all   close   close
"""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct

from scanner.funql.tree import Call, Form
from scanner.transition.sequences.system import NO_PARENT, Action
from scanner.transition.sequences.trees import CLOSE, OPEN, TreeWriter, joined


class Brackets(Struct, frozen=True, gc=False):
    depth: int = 0
    finished: bool = False
    parent: int = NO_PARENT

    def after(self, action: Action) -> Brackets | None:
        depth = self.depth + (action.kind == OPEN) - (action == CLOSE)
        return Brackets(depth, depth == 0) if depth >= 0 else None


class Seq2Seq(TreeWriter):
    def start(self) -> Brackets:
        return Brackets()

    def oracle(self, form: Form) -> list[Action]:
        if leaf := self.trees.leaf_action(form):
            return [leaf]
        assert isinstance(form, Call)
        label, children = form.name, form.args
        return [Action(OPEN, label), *(action for child in children for action in self.oracle(child)), CLOSE]

    def build(self, actions: Sequence[Action]) -> Form:
        stack: list[tuple[str, list[Form]]] = [("", [])]
        for action in actions:
            if action.kind == OPEN:
                stack.append((action.name, []))
            else:
                form = joined(*stack.pop()) if action == CLOSE else self.trees.leaf(action)
                stack[-1][1].append(form)
        return stack[0][1][0]
