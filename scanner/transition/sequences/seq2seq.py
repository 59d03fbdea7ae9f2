"""Seq2Seq writes a form from left to right, as its text is written.

count(state(all))      open count   open state   leaf all   close   close
"""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct

from scanner.funql.tree import Call, Form
from scanner.transition.sequences.system import NO_PARENT, Action
from scanner.transition.sequences.trees import CLOSE, OPEN, TreeWriter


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
        return [
            Action(OPEN, form.name),
            *(action for child in form.args for action in self.oracle(child)),
            CLOSE,
        ]

    def build(self, actions: Sequence[Action]) -> Form:
        stack: list[tuple[str, list[Form]]] = [("", [])]
        for action in actions:
            if action.kind == OPEN:
                stack.append((action.name, []))
            elif action == CLOSE:
                label, children = stack.pop()
                stack[-1][1].append(Call(label, tuple(children)))
            else:
                stack[-1][1].append(self.trees.leaf(action))
        return stack[0][1][0]
