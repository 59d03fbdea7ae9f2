"""Seq2Act as the attention decoder sees it: one action system, with a notation's converter and schema."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from scanner.funql.tree import Form
from scanner.graphs.mrp import to_mrp
from scanner.notations.ontology import Ontology
from scanner.text.english import stem, words_of
from scanner.transition.seq2act.actions import ADDED, END, RETURN, Draft, actions_of, graph_of
from scanner.transition.seq2act.converters.converter import Converter
from scanner.transition.seq2act.converters.funql import FunQLConverter
from scanner.transition.seq2act.converters.lambda_calculus import LambdaConverter
from scanner.transition.seq2act.converters.lambda_dcs import DCSConverter
from scanner.transition.seq2act.funql_types import FunQLTypes, tree_system_of
from scanner.transition.seq2act.graph import EDGE, ENTITY, NONE, OPERATION, TYPE, Graph, GraphError
from scanner.transition.seq2act.mrp import shared_graph
from scanner.transition.seq2act.selection import Selection, Sorts, widened
from scanner.transition.seq2act.structure import is_well_formed
from scanner.transition.sequences.system import LABEL_WORD, NO_PARENT, Action, Setting
from scanner.transition.sequences.trees import Trees

ONTOLOGY_FILE = "ontology.json"
_CONVERTERS = {"lambda": LambdaConverter, "dcs": DCSConverter}


class State(Struct, frozen=True, gc=False):
    structure: Converter | None
    """What C1 asks, if it is on."""
    types: FunQLTypes | Sorts | None
    """What C2 knows so far, if it is on."""
    draft: Draft | None = Draft()
    """None once an action has had no meaning, which only C1 prevents."""
    added: tuple[int, ...] = ()
    """For each element, the position of the action that added it."""
    steps: int = 0
    finished: bool = False
    parent: int = NO_PARENT

    def after(self, action: Action) -> State | None:
        before, types, added = self.draft, self.types, self.added
        draft = before and before.after(action)
        if before is None or draft is None:
            return None if self.structure else State(None, None, None, finished=action.kind == RETURN)
        if self.structure and not is_well_formed(before, action, draft, self.structure):
            return None
        if action.kind in ADDED:
            added = (*added, self.steps)
            types = types and types.after(draft.elements)
        elif action.kind in (END, RETURN):
            types = types and types.closed()
        if self.types and not types:
            return None
        owner = len(added) - 1 if draft.pending else max(draft.scope, draft.focus)
        parent = NO_PARENT if owner == NONE else added[owner]
        return State(self.structure, types, draft, added, self.steps + 1, action.kind == RETURN, parent)


class Seq2Act:
    def __init__(self, setting: Setting) -> None:
        self._config, self._language = setting.config.seq2act, setting.language
        self._converter: Converter
        if setting.language is not None:
            self._converter = FunQLConverter(Trees(setting), setting.language)
            self._tree_system, self._ontology = tree_system_of(setting.language), Ontology()
            return
        self._converter = _CONVERTERS[setting.notation](Trees(setting))
        if ONTOLOGY_FILE in setting.files:
            self._ontology = msgspec.json.decode(setting.files[ONTOLOGY_FILE], type=Ontology)
        else:
            graphs = filter(None, map(self._graph, dict.fromkeys(setting.forms)))
            self._ontology = widened(setting.ontology, graphs, self._converter)
        self._selection = Selection(self._ontology, self._converter)

    def oracle(self, form: Form) -> Sequence[Action] | None:
        graph = self._graph(form)
        return actions_of(graph) if graph else None

    def start(self) -> State:
        types: FunQLTypes | Sorts | None = None
        if self._config.semantics:
            funql = self._language is not None
            types = (
                FunQLTypes(self._tree_system, self._tree_system.start()) if funql else Sorts(self._selection)
            )
        return State(self._converter if self._config.structure else None, types)

    def build(self, actions: Sequence[Action]) -> Form | None:
        """A form counts only if its own actions are these, so no part of a graph is ever dropped."""
        graph = graph_of(actions)
        try:
            form = self._converter.to_form(graph) if graph else None
        except GraphError:
            return None
        return form if form is not None and self.oracle(form) == list(actions) else None

    def graph(self, form: Form) -> dict[str, Any] | None:
        """A form's semantic graph, as MRP."""
        graph = self._graph(form)
        return to_mrp(shared_graph(graph, self._converter)) if graph else None

    def parts(self, action: Action) -> list[str]:
        """The structure part, the semantic part, the two together, and the stems of the label's words."""
        kind, name = ADDED.get(action.kind, action.kind), action.name
        structure = [action.kind]
        if kind == EDGE:
            name, backward = self._converter.relation(name)
            structure.append(f"{action.kind} {'backward' if backward else 'forward'}")
        whole = " ".join(filter(None, action))
        label = self._label(action.constant or name) if kind in (ENTITY, TYPE, EDGE, OPERATION) else ""
        words = (LABEL_WORD + stem(word) for word in label.split())
        return list(dict.fromkeys([*structure, *([f"name:{name}"] if name else []), whole, *words]))

    def files(self) -> Mapping[str, bytes]:
        return {} if self._language else {ONTOLOGY_FILE: msgspec.json.encode(self._ontology)}

    def _graph(self, form: Form) -> Graph | None:
        try:
            return self._converter.to_graph(form)
        except GraphError:
            return None

    def _label(self, name: str) -> str:
        if self._language is None:
            return self._ontology.labels.get(name, "")
        schema = self._language.schema
        entry = schema.definitions.get(name) or schema.classes.get(name) or schema.properties.get(name)
        return " ".join([words_of(name), *entry.words]).lower() if entry else ""
