"""C1, the structure constraints: the graph is connected, has no loops, and operations have operands."""

from scanner.transition.seq2act.actions import END, FOCUS, Draft
from scanner.transition.seq2act.converters.converter import Converter
from scanner.transition.seq2act.graph import ARGUMENT, CONDITIONS, NONE, OPERATION, Element, is_target
from scanner.transition.sequences.system import Action

_ONE = range(1, 2)


def is_well_formed(before: Draft, action: Action, after: Draft, converter: Converter) -> bool:
    """Whether an action that has a meaning also keeps the graph on its way to being a form."""
    elements, scope = after.elements, before.scope
    if action.kind == FOCUS:
        return after.focus != before.focus
    arity = _ONE if scope == NONE else converter.arity(elements[scope].label)
    if action.kind == END:
        joined = not converter.is_condition(elements, scope) or _reaches_out(elements, scope)
        return joined and len(elements) > scope + 1 and _operands(elements, scope, converter) in arity
    if len(elements) == len(before.elements) or elements[-1].kind in CONDITIONS:
        return True
    if before.pending:
        return elements[-1].kind != ARGUMENT or elements[-1].node != elements[-2].node
    return _operands(elements, scope, converter) < arity.stop


def _operands(elements: tuple[Element, ...], scope: int, converter: Converter) -> int:
    return sum(
        element.scope == scope
        and element.kind not in CONDITIONS
        and not is_target(elements, place)
        and not converter.is_condition(elements, place)
        for place, element in enumerate(elements)
    )


def _reaches_out(elements: tuple[Element, ...], operation: int) -> bool:
    """Whether something in an operation is about a variable from outside it."""
    inner = elements[operation + 1 :]
    return any(element.kind != OPERATION and NONE < element.node < operation for element in inner)
