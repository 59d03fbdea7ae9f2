"""The actions that build a semantic graph, and the state that they change.

    add_variable  add_type:state  add_edge:next_to_2  constant:stateid('texas')  return

A type, edge or operation is about the variable in *focus*, which is the newest one until `focus` names
another or an operation ends. So an argument costs an action only where it is not the obvious one. An edge
leads to the node that is added next, or to the earlier variable that `argument` names. Variables are
named A, B, ... in the order in which they were added.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from scanner.transition.seq2act.graph import (
    ARGUMENT,
    CONDITIONS,
    EDGE,
    ENTITY,
    NONE,
    OPERATION,
    TYPE,
    VARIABLE,
    Element,
    Graph,
    is_target,
)
from scanner.transition.sequences.system import CONSTANT, Action

END, FOCUS, RETURN = "end_operation", "focus", "return"
ADDING = {
    VARIABLE: "add_variable",
    ENTITY: "add_entity",
    TYPE: "add_type",
    EDGE: "add_edge",
    OPERATION: "start_operation",
    ARGUMENT: "argument",
}
"""The action that adds each kind of element. An entity with a text is added by the decoder's `CONSTANT`."""
ADDED = {action: kind for kind, action in ADDING.items()} | {CONSTANT: ENTITY}


def variable_name(number: int) -> str:
    return chr(ord("A") + number % 26) + (str(number // 26) if number >= 26 else "")


class Draft(NamedTuple):
    """A graph under construction."""

    elements: tuple[Element, ...] = ()
    variables: tuple[int, ...] = ()
    scope: int = NONE
    focus: int = NONE

    @property
    def pending(self) -> bool:
        """Whether an edge waits for its other end."""
        return is_target(self.elements, len(self.elements))

    def after(self, action: Action) -> Draft | None:
        """None if the action has no meaning here, whichever constraints are on."""
        elements, variables, scope, focus = self
        kind = ADDED.get(action.kind)
        if self.pending and (kind is None or kind in CONDITIONS):
            return None
        if action.kind == RETURN:
            return self if elements and scope == NONE else None
        if action.kind == END:
            if scope == NONE or elements[scope].label != action.name:
                return None
            return Draft(elements, variables, elements[scope].scope, elements[scope].node)
        label, node, place = action.name, focus, len(elements)
        if action.kind == FOCUS or kind == ARGUMENT:
            label, node = "", self._visible(action.name)
        if node == NONE and kind not in (VARIABLE, ENTITY, OPERATION):
            return None
        if kind is None:
            return Draft(elements, variables, scope, node)
        added = (
            *elements,
            Element(kind, label, scope, NONE if kind in (VARIABLE, ENTITY) else node, action.constant),
        )
        if kind == VARIABLE:
            return Draft(added, (*variables, place), scope, place)
        return Draft(added, variables, place if kind == OPERATION else scope, focus)

    def name_of(self, variable: int) -> str:
        return variable_name(self.variables.index(variable))

    def _visible(self, name: str) -> int:
        """The variable of this name, unless its operation has ended."""
        scopes = [self.scope]
        while scopes[-1] != NONE:
            scopes.append(self.elements[scopes[-1]].scope)
        named = (place for number, place in enumerate(self.variables) if variable_name(number) == name)
        return next((place for place in named if self.elements[place].scope in scopes), NONE)


def actions_of(graph: Graph) -> list[Action]:
    """The actions that build a graph."""
    actions: list[Action] = []
    draft = Draft()

    def take(*parts: str) -> None:
        nonlocal draft
        actions.append(Action(*parts))
        after = draft.after(actions[-1])
        assert after is not None, actions
        draft = after

    for element in (*graph.elements, Element(RETURN)):
        while draft.scope != element.scope:
            take(END, graph[draft.scope].label)
        if element.kind == ARGUMENT:
            take(ADDING[ARGUMENT], draft.name_of(element.node))
            continue
        if element.node not in (NONE, draft.focus):
            take(FOCUS, draft.name_of(element.node))
        take(
            CONSTANT if element.constant else ADDING.get(element.kind, RETURN),
            element.label,
            element.constant,
        )
    return actions


def graph_of(actions: Sequence[Action]) -> Graph | None:
    """The graph that these actions build, if they build one."""
    draft: Draft | None = Draft()
    for action in actions:
        draft = draft and draft.after(action)
    return Graph(draft.elements) if draft and draft.elements and actions[-1].kind == RETURN else None
