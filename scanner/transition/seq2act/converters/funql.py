"""FunQL. A run of classes and the relation under them describe one variable; other operators are operations.

    state(next_to_2(X))     a variable of type `state`, with an edge `next_to_2` to X
    all                     a variable of which nothing is said
    it                      an argument that refers to the first operand of `per`, `having` or `columns`

An operator that takes any number of arguments has their number in its label, as in `columns/3`.
"""

from scanner.funql.language import Language
from scanner.funql.tree import ALL, IT, Call, Form
from scanner.transition.seq2act.converters.converter import Converter
from scanner.transition.seq2act.graph import (
    ARGUMENT,
    EDGE,
    ENTITY,
    IDENTITY,
    NONE,
    OPERATION,
    TYPE,
    VARIABLE,
    Graph,
    GraphError,
)
from scanner.transition.sequences.trees import Trees


def operator_of(label: str, language: Language) -> tuple[str, int]:
    """The name and arity that an operation's label stands for."""
    general, (name, _, arity) = language.general, label.rpartition("/")
    if name in general and arity.isdigit():
        return name, int(arity)
    return label, general[label].arity.start if label in general else 1


class FunQLConverter(Converter):
    def __init__(self, trees: Trees, language: Language) -> None:
        super().__init__(trees)
        self._language = language

    def to_graph(self, form: Form) -> Graph:
        if not isinstance(form, Call) or form.name != "answer" or len(form.args) != 1:
            raise GraphError
        graph = Graph()
        self._add(graph, form.args[0], NONE)
        return graph

    def to_form(self, graph: Graph) -> Form:
        return Call("answer", (self._form(graph, 0),))

    def arity(self, operation: str) -> range:
        _, arity = operator_of(operation, self._language)
        return range(arity, arity + 1)

    def relation(self, edge: str) -> tuple[str, bool]:
        if edge[-2:] in ("_1", "_2") and edge[:-2] in self._language.schema.properties:
            return edge[:-2], edge.endswith("1")
        return edge, edge != IDENTITY

    def _kind(self, form: Form) -> str:
        """What the root of a form is in the graph."""
        language = self._language
        if not isinstance(form, Call) or language.is_leaf(form):
            return VARIABLE if form == ALL else ARGUMENT if form == IT else ENTITY
        if form.name in language.general or form.name in language.definitions or len(form.args) != 1:
            return OPERATION
        return TYPE if form.name in language.schema.classes else EDGE

    def _add(self, graph: Graph, form: Form, item: int) -> None:
        """`item` is the variable that `it` stands for."""
        kind = self._kind(form)
        if kind == ARGUMENT:
            if item == NONE:
                raise GraphError
            graph.add(ARGUMENT, node=item)
        elif kind == ENTITY:
            if not self._add_constant(graph, form):
                graph.add(ENTITY, str(form))
        elif kind == OPERATION:
            assert isinstance(form, Call)
            self._add_operation(graph, form, item)
        else:
            self._add_variable(graph, form, item)

    def _add_operation(self, graph: Graph, form: Call, item: int) -> None:
        operator, operands = self._language.general.get(form.name), form.args
        with graph.operation(
            f"{form.name}/{len(operands)}" if operator and len(operator.arity) > 1 else form.name
        ):
            if operator and operator.binds:
                item, operands = self._add_variable(graph, operands[0], item), operands[1:]
            for operand in operands:
                self._add(graph, operand, item)

    def _add_variable(self, graph: Graph, form: Form, item: int) -> int:
        variable = graph.add(VARIABLE)
        while isinstance(form, Call) and self._kind(form) == TYPE:
            graph.add(TYPE, form.name, variable)
            form = form.args[0]
        if isinstance(form, Call) and self._kind(form) == EDGE:
            graph.add(EDGE, form.name, variable)
            self._add(graph, form.args[0], item)
        elif form != ALL:
            graph.add(EDGE, IDENTITY, variable)
            self._add(graph, form, item)
        return variable

    def _form(self, graph: Graph, place: int) -> Form:
        element = graph[place]
        if element.kind == ARGUMENT:
            return IT
        if element.kind == OPERATION:
            operands = [inner for inner in graph.inside(place) if graph[inner].kind not in (TYPE, EDGE)]
            name, arity = operator_of(element.label, self._language)
            if len(operands) != arity:
                raise GraphError
            return Call(name, tuple(self._form(graph, operand) for operand in operands))
        if element.kind == ENTITY:
            return self._constant(element) if element.constant else Call(element.label)
        form: Form = ALL
        for at in reversed(graph.about(place)):
            if graph[at].kind == EDGE:
                form = self._form(graph, at + 1)
            if graph[at].kind != OPERATION and graph[at].label != IDENTITY:
                form = Call(graph[at].label, (form,))
        return form
