"""Writes the sets of a query tree in FunQL."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial, reduce

from scanner.funql.tree import ALL, IT, Call, Form, Literal, call, subforms
from scanner.parsers.grammar.joins import Graph, Step
from scanner.parsers.grammar.phrases import Test
from scanner.parsers.grammar.query import Mark, Nodes, holder, is_single, neighbours, rival_measure, route

Narrowing = Callable[[Form | None], Form]
"""A condition, as a function from a set to those in it that meet the condition. None is the whole class."""


_AGGREGATES = ("count", "sum", "avg", "min", "max")
_ZERO = (Literal(0.0),)


class Unwritable(Exception):
    """The tree has no meaning, as when an "or" has nothing before it."""


class Writer:
    """The tree has no direction: a node's set is written from its branches, whichever way they lie."""

    def __init__(self, graph: Graph, nodes: Nodes, marks: Iterable[Mark], limit: int = 0) -> None:
        self.graph, self.nodes, self.marks, self.limit = graph, nodes, tuple(marks), limit
        self.links = [list(neighbours(nodes, at)) for at in range(len(nodes))]
        self.held: set[Mark] = set()
        """Marks that are left out for now, because they are being written or apply elsewhere."""
        self._chosen: dict[Mark, Test] = {}
        self._through: set[int] = set()
        self.written: set[Mark] = set()
        """The conditions that some form has taken in."""

    def members(self, at: int, *closed: int) -> Form:
        """The things that meet the conditions on a node and on its branches, but for the `closed` ones."""
        return self.narrowed(None, at, closed) or self.everything(at)

    def everything(self, at: int) -> Form:
        node = self.nodes[at]
        if node.attribute:
            return self.graph.follow(node.attribute, self.graph.everything(node.attribute.source))
        return (
            call(node.name, ALL)
            if node.name and node.said != "" and not self._is_narrower(at)
            else self.graph.everything(node.sorts)
        )

    def _is_narrower(self, at: int) -> bool:
        return self.graph.sorts[self.nodes[at].name] != self.nodes[at].sorts

    def measure(self, start: int, mark: Mark, form: Form = IT) -> Form:
        """What a mark is about, for `form` standing at the node `start`."""
        steps = route(self.nodes, start, mark.node)
        if steps is None or any(self.nodes[at].joint == "not" for _, at in steps):
            raise Unwritable
        if any(self.nodes[at].attribute for _, at in steps[:-1]):
            raise Unwritable  # Nobody asks for a column of all the other things that have the same value.
        before, single = start, True
        for number, (step, at) in enumerate(steps):
            single = single and is_single(self.graph, [(step, at)])
            closed = (before, *(later for _, later in steps[number + 1 : number + 2]))
            if step and self.nodes[at].attribute:
                form = self.graph.follow(step, form if single else self._tested(form, at) or form)
                form = form if single else self.narrowed(form, at, closed, own=False) or form
            elif step:
                form = self._of_class(self.graph.follow(step, form), step, at)
                form = form if single else self.narrowed(form, at, closed) or form
            before = at
        return call(mark.aggregate, form) if mark.aggregate else form

    def keyed(self, form: Form, at: int, mark: Mark) -> Form:
        """The measure of a mark for each of `form`."""
        measure = self.measure(at, mark)
        return form if measure == IT else keyed_by(form, measure)

    def narrowed(self, form: Form | None, at: int, closed: Iterable[int], own: bool = True) -> Form | None:
        closed = set(closed)
        node = self.nodes[at]
        owned = [m for m in self.marks if m.owner == at and m.role in ("test", "rank") and m not in self.held]
        conditions: list[tuple[int, bool, Narrowing]] = []
        if node.attribute and own and form is None:
            holders = next(
                (
                    other
                    for step, other in self.links[at]
                    if step and other not in closed and other == node.parent
                ),
                None,
            )
            if holders is not None and self._splitter(at, holders) is None:
                closed.add(holders)
                form = self.graph.follow(node.attribute, self._holders(holders, at))
            elif (tested := self._tested(None, at)) is not None:
                form = self.graph.follow(node.attribute, tested)
        elif not node.attribute:
            conditions += [(self._age(m), False, partial(self._own_test, at, m)) for m in self._tests(at)]
        # The conditions on the way to a measure are written inside it, so that a count may be zero.
        firsts = ((route(self.nodes, at, mark.node) or [])[:1] for mark in owned)
        measured = {first[0][1] for first in firsts if not is_single(self.graph, first)}
        for step, other in self.links[at]:
            if other not in closed and other not in measured and (age := self._latest(other, at)) is not None:
                is_or = self.nodes[other].joint == "or" and self.nodes[other].parent == at
                conditions.append((age, is_or, partial(self._branch, at, step, other)))
        conditions += [
            (self.marks.index(m), False, partial(self._measured_test, at, m)) for m in owned if m.tests
        ]
        for group in _alternatives(conditions):
            form = (
                group[0](form)
                if len(group) == 1
                else _both(form, reduce(_either, (each(None) for each in group)))
            )
        for mark in owned:
            if mark.rank:
                form = self._holding(mark, partial(self._ranked, form or self.everything(at), at, mark))
        return form

    def _holders(self, holders: int, at: int) -> Form:
        """Those whose attribute passes its tests. A choice, "A or B", is made among the ones that do."""
        if any(mark.rank and mark.rank.is_choice for mark in self.marks):
            return self.narrowed(self._tested(None, at, holders), holders, [at]) or self.everything(holders)
        members = self.members(holders, at)
        return self._tested(members, at) or members

    def _age(self, mark: Mark) -> int:
        """A definition may be a superlative, so it is applied after the other conditions."""
        is_defined = not mark.tests[0].operands and mark.tests[0].rival is None
        return self.marks.index(mark) + 2 * len(self.marks) * is_defined

    def _holding(self, mark: Mark, write: Callable[[], Form]) -> Form:
        self.held.add(mark)
        try:
            return write()
        finally:
            self.held.discard(mark)

    def _ranked(self, form: Form, at: int, mark: Mark) -> Form:
        assert mark.rank is not None
        if mark.rank.is_choice and not any(
            at in (m.node, holder(self.nodes, m.node)) and len(m.tests) > 1 for m in self.marks
        ):
            raise Unwritable
        self.written.add(mark)
        keyed, high = self.keyed(form, at, mark), mark.rank.descending
        first = partial(call, "top" if high else "bottom", keyed)
        if mark.rank.place:
            return call(
                "exclude", first(Literal(float(mark.rank.place))), first(Literal(mark.rank.place - 1.0))
            )
        if self.limit > 1 and mark is next(m for m in self.marks if m.role == "rank"):
            return first(Literal(float(self.limit)))
        if keyed == form:
            return call("max" if high else "min", form)
        return call("largest_one" if high else "smallest_one", keyed)

    def _towards(self, start: int, end: int) -> int:
        steps = route(self.nodes, start, end)
        return steps[0][1] if steps else -1

    def _beyond(self, at: int, before: int) -> list[int]:
        found = [at]
        for here in found:
            found += [other for _, other in self.links[here] if other != before and other not in found]
        return found

    def _latest(self, at: int, before: int) -> int | None:
        """When the last condition on a branch was stated; None if the branch has none, and is only shown."""
        branch = self._beyond(at, before)
        ages = [
            n
            for n, m in enumerate(self.marks)
            if m.node in branch and m.role in ("test", "rank") and (m.owner < 0 or m.owner in branch)
        ]
        if ages:
            return max(ages)
        shown = {
            mark.node
            for mark in self.marks
            if mark.role in ("ask", "order", "rank", "rival") or mark.aggregate
        }
        nodes = [self.nodes[number] for number in branch if number not in shown]
        if any(node.joint for node in nodes) or (
            self.nodes[at].attribute is None
            and any(node.said and not node.attribute for node in nodes)
            and shown.isdisjoint(branch)
        ):
            return len(self.marks) if self.nodes[at].joint == "or" else -1
        return (
            -1
            if any(node.said == "having" for node in nodes) or any(n in self._through for n in branch)
            else None
        )

    def require(self, at: int) -> None:
        """Makes it a condition that a node has something, though it is only shown."""
        self._through.add(at)

    def _tests(self, at: int) -> list[Mark]:
        return [
            m for m in self.marks if m.node == at and m.role == "test" and m.owner < 0 and m not in self.held
        ]

    def _splitter(self, at: int, other: int) -> Mark | None:
        """The "both" in a branch whose parts must be met by different rows below this node."""
        if (step := self.nodes[at].attribute) and (
            step.entry.role != "value"
            or any(m.node == at and m.aggregate not in ("", "count") for m in self.marks)
        ):
            return None
        for mark in self.marks:
            if mark.every and mark not in self._chosen and self._towards(at, mark.node) == other:
                steps = route(self.nodes, at, mark.node) or []
                nearer = (n for n, (_, node) in enumerate(steps[:-1], start=1) if self.nodes[node].said)
                if not is_single(self.graph, steps) and all(is_single(self.graph, steps[n:]) for n in nearer):
                    return mark
        return None

    def _branch(self, at: int, step: Step | None, other: int, form: Form | None) -> Form:
        if mark := self._splitter(at, other):
            for test in mark.tests:
                self._chosen[mark] = test
                kept = self._branch(at, step, other, None if test.denied else form)
                form = call("exclude", form or self.everything(at), kept) if test.denied else kept
            del self._chosen[mark]
            return form or ALL
        there = self.nodes[other]
        if step is None:
            if there.parent != at:
                raise Unwritable
            inner = self.members(other, at)
            return (
                call("exclude", form or self.everything(at), inner)
                if there.joint == "not"
                else _both(form, inner)
            )
        is_leaf = len(self.links[other]) == 1 and not any(m.owner == other for m in self.marks)
        if there.attribute and is_leaf and (tested := self._tested(form, other, at)) is not None:
            return tested
        return _both(
            form, self._of_class(self.graph.follow(step.back, self.members(other, at)), step.back, at)
        )

    def _of_class(self, form: Form, step: Step, at: int) -> Form:
        node = self.nodes[at]
        if node.attribute or not step.target & ~node.sorts:
            return form
        return self.graph.within(node.sorts, form)

    def _tested(self, form: Form | None, at: int, owner: int | None = None) -> Form | None:
        """Those of `form` whose attribute, the node `at`, passes its tests."""
        step = self.nodes[at].attribute
        assert step is not None
        for mark in self._tests(at):
            tests = self._tests_of(mark)
            if all(test.operator == "is" for test in tests):
                found = self.graph.follow(step.back, reduce(_either, (test.operands[0] for test in tests)))
                form = _both(form, found if owner is None else self._of_class(found, step.back, owner))
            else:
                things = form or (
                    self.graph.everything(step.source) if owner is None else self.everything(owner)
                )
                form = reduce(_either, (self._passing(things, step, test, mark) for test in tests))
        return form

    def _passing(self, things: Form, step: Step, test: Test, mark: Mark) -> Form:
        follow = self.graph.follow
        if test.operator == "missing":
            return call("exclude", things, call("having", things, follow(step, IT)))
        if test.operator == "in month":
            *_, day = subforms(test.operands[0])
            month = Literal(str(day).strip("'")[4:7])
            return call("ends_with", call("month_of", follow(step, things)), month)
        if test.peers and test.rival:
            values = follow(step, follow(test.peers.back, IT))
            beyond = call(test.operator, values, call(test.rival, values))
            return _both(things, call("per", follow(test.peers, things), beyond))
        if step.operator == "subtract" and test.operands == _ZERO:
            return call(test.operator, *(follow(operand, things) for operand in step.operands))
        return self._compared(follow(step, things), test, mark)

    def _tests_of(self, mark: Mark) -> tuple[Test, ...]:
        if mark.every and mark not in self._chosen:
            raise Unwritable
        self.written.add(mark)
        return (self._chosen[mark],) if mark.every else mark.tests

    def _own_test(self, at: int, mark: Mark, form: Form | None) -> Form:
        tests = self._tests_of(mark)
        if tests[0].operator in ("is", "among"):
            return _both(form, reduce(_either, (test.operands[0] for test in tests)))
        things = form or self.everything(at)
        if tests[0].operator == "unequal" and tests[0].denied:
            return call("exclude", things, tests[0].operands[0])
        if tests[0].rival is not None:
            return _both(form, self._operand(tests[0], mark))
        if not tests[0].operands:
            return call(tests[0].operator, things)
        return reduce(_either, (self._compared(call("label", things), test, mark) for test in tests))

    def _measured_test(self, at: int, mark: Mark, form: Form | None) -> Form:
        keyed = self._holding(mark, partial(self.keyed, form or self.everything(at), at, mark))
        return reduce(_either, (self._compared(keyed, test, mark) for test in self._tests_of(mark)))

    def _compared(self, keyed: Form, test: Test, mark: Mark) -> Form:
        operands = test.operands if test.rival is None else (self._operand(test, mark),)
        return call(test.operator, keyed, *operands)

    def _operand(self, test: Test, mark: Mark) -> Form:
        """ "Older than the singers from France" means older than all of them."""
        if mark in self.held:
            raise Unwritable
        values = self._holding(mark, partial(self._rival_values, test, mark))
        if test.operator == "equal":
            return values
        return call(test.rival or ("max" if test.operator in ("greater", "at_least") else "min"), values)

    def _rival_values(self, test: Test, mark: Mark) -> Form:
        rivals, root, step = (
            self.narrowed(None, mark.rival, ()),
            self.nodes[mark.rival],
            self.nodes[mark.node].step,
        )
        is_other = root.said and not root.sorts & self.nodes[holder(self.nodes, mark.node)].sorts
        if rivals is None and not test.rival and not (is_other or (root.said and mark.aggregate)):
            raise Unwritable
        if mark.aggregate and mark.outer != "pooled":
            return self.keyed(rivals or self.everything(mark.rival), mark.owner, mark)
        if (other := rival_measure(self.nodes, self.marks, mark)) is not None:
            return self.members(other)
        if step is None:
            raise Unwritable
        return self.graph.follow(
            step, rivals or self.graph.everything(root.sorts & step.source or root.sorts)
        )


def keyed_by(form: Form, measure: Form) -> Form:
    """The values of a measure of `it`, for each of `form`."""
    if isinstance(measure, Call) and measure.args == (IT,) and measure.name not in _AGGREGATES:
        return call(measure.name, form)
    return call("per", form, measure)


def _alternatives(conditions: list[tuple[int, bool, Narrowing]]) -> list[list[Narrowing]]:
    """The conditions in the order of the question, each "or" together with the one before it."""
    groups: list[list[Narrowing]] = []
    for _, is_or, condition in sorted(conditions, key=lambda item: item[0]):
        if is_or and not groups:
            raise Unwritable
        if is_or:
            groups[-1].append(condition)
        else:
            groups.append([condition])
    return groups


def _both(first: Form | None, second: Form) -> Form:
    return second if first is None or first == second else call("intersection", first, second)


def _either(first: Form, second: Form) -> Form:
    return call("union", first, second)
