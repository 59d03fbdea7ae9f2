"""Decides what a whole reading asks for: a list, a number, a table, groups, or yes or no."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from scanner.funql.operators import MAX_COLUMNS
from scanner.funql.tree import IT, Form, Literal, call
from scanner.parsers.grammar.asking import is_quantity, misasked
from scanner.parsers.grammar.forms import Unwritable, Writer
from scanner.parsers.grammar.idle import idle, unexplained, unfounded
from scanner.parsers.grammar.lexicon import Lexicon
from scanner.parsers.grammar.phrases import Rank
from scanner.parsers.grammar.query import Mark, ancestry, holder, is_single, neighbours, route
from scanner.parsers.grammar.state import State
from scanner.parsers.grammar.weights import Features


def outputs(lexicon: Lexicon, state: State) -> Iterator[tuple[Form, Features]]:
    """The forms that a complete reading may stand for, with their global features."""
    try:
        marks = _with_ranking(state)
    except Unwritable:
        return
    focused = (
        [(marks, ())]
        if state.yes_no or any(m.role == "ask" for m in marks)
        else _focused(lexicon, state, marks)
    )
    for marks, features in focused:
        try:
            output = _Output(lexicon, state, marks)
            for form, more in output.forms():
                if output.writer.written.issuperset(m for m in marks if m.role in ("test", "rank")):
                    yield (
                        form,
                        (
                            *features,
                            *more,
                            *idle(lexicon.graph, state.nodes, marks),
                            *unexplained(lexicon.graph, state),
                            *unfounded(lexicon, state),
                        ),
                    )
        except Unwritable:
            continue


def _with_ranking(state: State) -> list[Mark]:
    """Joins what was said in pieces: "the top 3 ... by area", "sorted by age ... descending"."""
    marks, cues = list(dict.fromkeys(state.marks)), state.cues
    orders = [mark for mark in marks if mark.role == "order"]
    marks = [mark for mark in marks if mark.role != "order"]
    if function := next((name for name in ("avg", "sum") if name in cues), ""):
        # "The most expensive on average", unless a number is asked for, which then takes the aggregate.
        shows_values = any(
            m.role == "ask" and (step := state.nodes[m.node].attribute) and step.kind == "number"
            for m in marks
        )
        is_plain = (
            m
            for m in marks
            if m.role == "rank" and not m.aggregate and m.owner != holder(state.nodes, m.node)
        )
        ranks = [] if shows_values else list(is_plain)
        marks = [replace(mark, aggregate=function) if mark in ranks else mark for mark in marks]
    has_rank = any(mark.role == "rank" for mark in marks)
    is_top = bool(cues & {"top by", "bottom by"}) or (
        not has_rank and (bool(state.limit) or bool(cues & {"top", "bottom"}))
    )
    if (is_top and not orders) or len({order.node for order in orders}) > 1:
        raise Unwritable  # FunQL sorts by one key.
    if not orders and cues & {"ascending", "descending", "sorted"}:
        asked = [mark for mark in marks if mark.role == "ask"]
        measured = [mark for mark in marks if mark.aggregate or mark.role == "rank"]
        orders = [
            replace(mark, role="order", owner=-1, tests=(), rank=None) for mark in (measured or asked)[:1]
        ]
    if orders:
        order = orders[-1] if orders[-1].rank else orders[0]
        high = "descending" in cues or (is_top and cues.isdisjoint(("ascending", "bottom", "bottom by")))
        owner = order.owner if order.aggregate or order.owner < 0 else holder(state.nodes, order.owner)
        marks.append(
            replace(order, role="rank" if is_top else "order", owner=owner, rank=order.rank or Rank(high))
        )
    return marks


def _focused(lexicon: Lexicon, state: State, marks: list[Mark]) -> Iterator[tuple[list[Mark], Features]]:
    """With no noun to ask for, as in "who directed it", the question is about what it leaves open."""
    nodes = state.nodes
    fixed = {
        mark.node
        for mark in marks
        if (mark.is_name and (len(mark.tests) == 1 or nodes[mark.node].attribute))
        or mark.role == "rival"
        or (mark.aggregate and mark.node != mark.owner)
    }
    fixed = set() if "everything" in state.cues else fixed
    people = (
        {sense.step.target if sense.step else sense.sorts for sense in lexicon.listed("people")}
        if "who" in state.cues
        else set()
    )
    for at, node in enumerate(nodes):
        if at in fixed or ancestry(nodes, at)[-1] or any(nodes[n].joint for n in ancestry(nodes, at)):
            continue
        if node.attribute and (
            not node.said or any(mark.node == at and mark.role != "guess" for mark in marks)
        ):
            continue
        if node.said == "guess" and "vector_far" in state.features:
            continue
        is_open = (
            node.said and len(list(neighbours(nodes, at))) == 1 and all(mark.node != at for mark in marks)
        )
        is_odd = bool(node.sorts) and (
            not node.sorts & ~lexicon.graph.mediators
            or (bool(people) and not is_open and not any(node.sorts & sorts for sorts in people))
        )
        is_odd = is_odd or "unasked" in state.features or ("request" not in state.cues and not node.said)
        features = ("implicit_focus",) * (1 if is_open or node.said else 2) + ("odd_focus",) * is_odd
        yield [*(m for m in marks if m != Mark("guess", at)), Mark("ask", at)], features


class _Output:
    def __init__(self, lexicon: Lexicon, state: State, marks: list[Mark]) -> None:
        self.graph, self.state, self.nodes, self.marks = lexicon.graph, state, state.nodes, marks
        self.lexicon = lexicon
        measures = {mark.node for mark in marks if mark.role == "rank"}  # "Rent per month".
        self.each = next(
            (
                self._entity_of(mark.node)
                for mark in marks
                if mark.role == "each" and mark.node not in measures
            ),
            None,
        )
        self.order = next((mark for mark in marks if mark.role == "order"), None)
        self.asked = self._asked()
        self.writer = Writer(self.graph, self.nodes, dict.fromkeys([*marks, *self.asked]), state.limit)

    def forms(self) -> Iterator[tuple[Form, Features]]:
        if self.state.yes_no:
            yield call("exists", self.writer.members(0)), ()
            return
        if any(ancestry(self.nodes, mark.node)[-1] for mark in self.asked):
            raise Unwritable
        plain = [mark for mark in self.asked if not mark.aggregate]
        if "everything" in self.state.cues and len(self.asked) == len(plain) == 1:
            yield self._described(plain[0].node), ()
            return
        if shares := [mark for mark in self.asked if mark.aggregate == "share"]:
            yield self._share(shares[0]), ()
            return
        features = tuple(misasked(self.graph, self.state, self.marks, self.asked))
        ranks_within = self.each is not None and any(
            m.role == "rank" and m.owner != self.each for m in self.marks
        )
        if len(plain) == len(self.asked) and not ranks_within:
            yield self._listed(), features + ("idle_each",) * (self.each is not None)
        elif plain or self.each is not None or any(mark.outer for mark in self.asked):
            yield from ((form, features + more) for form, more in self._grouped(plain))
        else:
            cells = [call(mark.aggregate, self.writer.members(mark.node)) for mark in self.asked]
            yield cells[0] if len(cells) == 1 else call("row", *cells), features

    def _asked(self) -> list[Mark]:
        asked = [mark for mark in self.marks if mark.role == "ask"]
        if "restart" in self.state.cues and asked and self._is_replaced(*asked):
            asked = asked[1:]
        if self.state.cues & {"amount", "sum", "avg"} == {"amount"}:
            asked = [replace(m, aggregate="amount") if self._adds_up(m) else m for m in asked]
        for function in self.state.cues & {"sum", "avg"}:
            numbers = [m for m in asked if m.aggregate in ("", "amount") and is_quantity(self.nodes[m.node])]
            asked = [
                replace(m, aggregate=function)
                if m in numbers
                else replace(m, outer=function)
                if function == "avg" and m.aggregate == "count"
                else m
                for m in asked
            ]
        return list(
            dict.fromkeys(
                replace(m, aggregate=self._amount(m, asked)) if m.aggregate == "amount" else m for m in asked
            )
        )

    def _adds_up(self, mark: Mark) -> bool:
        """ "How much did they spend" is one sum, where "how much do they cost" is a price for each."""
        step = self.nodes[mark.node].attribute
        if step is None or mark.aggregate or not is_quantity(self.nodes[mark.node]):
            return False
        return "additive" in self.state.features or self.lexicon.is_additive(step)

    def _described(self, at: int) -> Form:
        """Things with all their attributes, and what each has one of."""
        graph, sorts = self.graph, self.nodes[at].sorts
        steps = [step for step in graph.attributes if step.source & sorts]
        if not any(step.entry.role == "key" for step in steps):  # Keys already show what it is linked to.
            steps += [step for step in graph.relations if step.source & sorts and graph.is_single(step)]
        labels = [step for step in steps if step.entry.role == "label"]
        cells = [graph.follow(step, IT) for step in steps if labels != [step]]
        if self.nodes[at].attribute or self.order or not 0 < len(cells) < MAX_COLUMNS:
            raise Unwritable
        return call("columns", self.writer.members(at), IT, *cells)

    def _share(self, mark: Mark) -> Form:
        """With several conditions, it would be unclear which of them make the whole and which the part."""
        if len(self.asked) > 1 or self.each is not None or sum(m.role != "ask" for m in self.marks) > 1:
            raise Unwritable
        part, whole = self.writer.members(mark.node), self.writer.everything(mark.node)
        if part == whole:
            raise Unwritable
        return call("multiply", call("divide", call("count", part), call("count", whole)), Literal(100.0))

    def _is_replaced(self, first: Mark, *later: Mark) -> bool:
        """ "Which makers ...? List their ids" takes back what was first asked for."""
        if first.aggregate or self.nodes[first.node].attribute or self.state.marks.count(first) != 1:
            return False
        return any(holder(self.nodes, mark.node) == first.node and not mark.aggregate for mark in later)

    def _amount(self, mark: Mark, asked: Sequence[Mark]) -> str:
        """ "How many people" is a stored number of one thing, and a sum of several."""
        owner = holder(self.nodes, mark.node)
        starts = [
            m.node for m in self.marks if m.is_name and len(m.tests) == 1 and not self.nodes[m.node].attribute
        ]
        starts += [m.owner for m in self.marks if m.role == "rank"]
        starts += (
            [holder(self.nodes, m.node) for m in asked if not m.aggregate]
            if self.each is None
            else [self.each]
        )
        return (
            "" if any(is_single(self.graph, route(self.nodes, start, owner)) for start in starts) else "sum"
        )

    def _entity_of(self, at: int) -> int:
        """Grouping by a name or a key is grouping by the thing that has it."""
        step = self.nodes[at].attribute
        is_name = step is not None and (step.entry.role == "label" or self.graph.is_single(step.back))
        return holder(self.nodes, at) if is_name else at

    def _row_node(self, shown: Sequence[int]) -> int:
        """The node whose things make the rows: one from which as many columns as can be have one value."""
        first = holder(self.nodes, shown[0])
        on_the_way = {
            at
            for end in shown
            for _, at in route(self.nodes, first, end) or ()
            if not self.nodes[at].attribute
        }
        return max(
            [first, *sorted(on_the_way)],
            key=lambda at: sum(is_single(self.graph, route(self.nodes, at, end)) for end in shown),
        )

    def _listed(self) -> Form:
        asked = self.asked
        each = None if any(self._entity_of(mark.node) == self.each for mark in asked) else self.each
        if each is not None:
            asked = [Mark("ask", each), *asked]
        if len(asked) == 1 and self.order is None:
            if self.graph.is_numbered(self.nodes[asked[0].node].sorts):
                with suppress(Unwritable):
                    return self._described(asked[0].node)
            return self.writer.members(asked[0].node)
        at = self._row_node([mark.node for mark in asked])
        if self.order and self.order.aggregate:
            at = self.order.owner if self.order.owner >= 0 else at
        return self._table(at, self.writer.members(at), asked)

    def _table(self, at: int, rows: Form, cells: Sequence[Mark]) -> Form:
        if self.order and self.order.rank:
            keyed = self.writer.keyed(rows, at, self.order)
            if keyed == rows and not self.nodes[at].attribute:
                keyed = call("label", rows)
            elif keyed != rows and not self.order.aggregate and not self.nodes[self.order.node].attribute:
                keyed = call("per", rows, call("label", self.writer.measure(at, self.order)))
            elif keyed == rows:
                keyed = call("per", rows, IT)
            rows = call("descending" if self.order.rank.descending else "ascending", keyed)
        if len(cells) == 1 and not cells[0].aggregate:
            return self.writer.measure(at, cells[0], rows)
        return call("columns", rows, *(self.writer.measure(at, mark) for mark in cells))

    def _grouped(self, plain: Sequence[Mark]) -> Iterator[tuple[Form, Features]]:
        nodes, writer = self.nodes, self.writer
        measured = [mark for mark in self.asked if mark.aggregate]
        at = self.each if self.each is not None else self._group_node(plain, measured)
        features: Features = ("implicit_group",) * (self.each is None)
        features += (
            ("aggregate_of_one",)
            * 2
            * any(is_single(self.graph, route(nodes, at, mark.node)) for mark in measured)
        )
        cells = self.asked
        if not any(is_single(self.graph, route(nodes, at, mark.node)) for mark in plain):
            cells = [Mark("ask", at), *cells]
        if measured and not all(is_single(self.graph, route(nodes, at, mark.node)) for mark in plain):
            features += ("aggregate_of_one",)
        within = {
            mark for mark in self.marks if mark.role == "rank" and mark.owner != at and self.each is not None
        }
        writer.held |= within
        bare = writer.narrowed(
            None, at, [steps[0][1] for m in measured if (steps := route(nodes, at, m.node))]
        )
        for mark in measured:
            step = nodes[mark.node].attribute
            writer.require(holder(nodes, mark.node) if step and self.graph.is_total(step) else mark.node)
        rows = writer.members(at)
        writer.held -= within
        if outer := next((mark for mark in measured if mark.outer), None):
            if len(self.asked) > 1:
                raise Unwritable
            yield call(outer.outer, call("per", rows, writer.measure(at, outer))), ()
            return
        yield self._table(at, rows, cells), features
        if all(mark.aggregate == "count" for mark in measured) and measured and not nodes[at].attribute:
            # "Each" means each, also those that count zero, unless the question picks what is counted.
            is_each = self.each is not None and all(mark.role != "test" for mark in self.marks)
            yield (
                self._table(at, bare or writer.everything(at), cells),
                (*features, "every_group" if is_each else "empty_groups"),
            )

    def _group_node(self, plain: Sequence[Mark], measured: Sequence[Mark]) -> int:
        owners = [mark.owner for mark in self.marks if mark.aggregate and mark.owner >= 0]
        if len(plain) == 1 and not owners:
            return self._entity_of(plain[0].node)
        if plain:
            return owners[0] if owners else self._row_node([mark.node for mark in plain])
        others = [at for at, node in enumerate(self.nodes) if node.said and at != measured[0].node]
        if not others:
            raise Unwritable
        return others[0]
