"""The leaves of a form as actions, in each notation. All three notations share FunQL's node."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

from scanner.funql.reader import parse
from scanner.funql.tree import Call, Form, Literal
from scanner.notations import NOTATIONS
from scanner.transition.sequences.system import CONSTANT, Action, Setting
from scanner.transition.symbols import is_general, name_of

OPEN, LEAF = "open", "leaf"
CLOSE = Action("close")

_parsed = lru_cache(maxsize=1 << 12)(parse)


class Trees:
    def __init__(self, setting: Setting) -> None:
        self._notation, self._language = setting.notation, setting.language

    def leaf_action(self, form: Form) -> Action | None:
        """The action that adds a leaf; None if the form is no leaf."""
        if self._language is not None:
            if not self._language.is_leaf(form):
                return None
            name = name_of(form, self._language)
            return (
                Action(LEAF, name[0])
                if is_general(name, self._language)
                else Action(CONSTANT, name[0], str(form))
            )
        if isinstance(form, Literal) or form.args:
            return None
        kind = NOTATIONS[self._notation].constant_type(form)
        return Action(CONSTANT, kind, form.name) if kind else Action(LEAF, form.name)

    def leaf(self, action: Action) -> Form:
        """The inverse of `leaf_action`."""
        if action.kind != CONSTANT:
            return Call(action.name)
        return Call(action.constant) if self._language is None else _parsed(action.constant)


class TreeWriter:
    """What the baselines share. They know nothing of a schema, so they keep no files."""

    def __init__(self, setting: Setting) -> None:
        self.trees = Trees(setting)

    def parts(self, action: Action) -> list[str]:
        return [action.kind, f"{action.kind} {action.name}"]

    def files(self) -> Mapping[str, bytes]:
        return {}
