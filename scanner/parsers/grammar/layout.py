"""Lays out what a reading asks for: a list, a number, a table, groups, or yes or no."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from scanner.funql.operators import MAX_COLUMNS
from scanner.funql.tree import IT, Form, call
from scanner.parsers.grammar.asking import asked_for, is_quantity, misasked, subject_of
from scanner.parsers.grammar.forms import Unwritable, Writer, keyed_by
from scanner.parsers.grammar.lexicon import Lexicon
from scanner.parsers.grammar.query import Mark, ancestry, holder, is_single, route
from scanner.parsers.grammar.state import State
from scanner.parsers.grammar.weights import Features


class Layout:
    def __init__(self, lexicon: Lexicon, state: State, marks: list[Mark]) -> None:
        self.graph, self.state, self.nodes, self.marks = lexicon.graph, state, state.nodes, marks
        measures = {mark.node for mark in marks if mark.role == "rank"}  # "Rent per month".
        if "per" in state.features:  # "The average tip per shift", where each has one.
            measures |= {holder(self.nodes, m.node) for m in marks if m.aggregate == "avg"}
        keys = (mark.node for mark in marks if mark.role == "each" and mark.node not in measures)
        self.groups = list(dict.fromkeys(map(self._subject, keys)))
        self.each = self.groups[0] if self.groups else None
        self.orders = [mark for mark in marks if mark.role == "order"]
        self.asked = asked_for(lexicon, state, marks, self.groups)
        self.writer = Writer(self.graph, self.nodes, dict.fromkeys([*marks, *self.asked]), state.limit)
        for node in (self.nodes[mark.node] for mark in self.asked[:1]):
            if node.stated and node.parent == 0 and not node.attribute:
                self.writer.require(0)  # "The managers" are not all who could be one.

    def forms(self) -> Iterator[tuple[Form, Features]]:
        """Those that have all the conditions of the reading."""
        conditions = [mark for mark in self.marks if mark.role in ("test", "rank")]
        return (found for found in self._forms() if self.writer.written.issuperset(conditions))

    def is_one_number(self, *asked: Mark) -> bool:
        if len(asked) != 1 or asked[0].aggregate:
            return len(asked) == 1
        fixed = [m.node for m in self.marks if m.is_name] + [m.owner for m in self.marks if m.role == "rank"]
        return is_quantity(self.nodes[asked[0].node]) and any(
            self._has_one(at, asked[0].node) for at in fixed
        )

    def _forms(self) -> Iterator[tuple[Form, Features]]:
        if self.state.yes_no:
            if any(mark.rank and mark.rank.is_choice for mark in self.marks):
                raise Unwritable
            yield (
                self._for_all() if "every" in self.state.cues else call("exists", self.writer.members(0)),
                (),
            )
            return
        if any(ancestry(self.nodes, mark.node)[-1] for mark in self.asked):
            raise Unwritable
        plain = [mark for mark in self.asked if not mark.aggregate]
        if "everything" in self.state.cues and len(self.asked) == len(plain) == 1:
            yield self._described(plain[0].node), ()
            return
        features = tuple(misasked(self.graph, self.state, self.marks, self.asked))
        ranks_within = self.groups and any(m.role == "rank" and m.owner != self.each for m in self.marks)
        if len(plain) == len(self.asked) and not ranks_within:
            yield self._listed(), features + ("idle_each",) * bool(self.groups)
        elif plain or self.groups or any(mark.outer not in ("", "share") for mark in self.asked):
            yield from ((form, features + more) for form, more in self._grouped(plain))
        else:
            cells = [self._cell(None, mark) for mark in self.asked]
            yield cells[0] if len(cells) == 1 else call("row", *cells), features

    def _subject(self, at: int) -> int:
        return subject_of(self.graph, self.nodes, at)

    def _has_one(self, start: int, end: int) -> bool:
        return is_single(self.graph, route(self.nodes, start, end))

    def _is_roundabout(self, start: int, end: int) -> bool:
        """Whether two things are joined only by way of a third, where the schema has a direct link."""
        start, end = holder(self.nodes, start), holder(self.nodes, end)
        paths = self.graph.paths(self.nodes[start].sorts, self.nodes[end].sorts)
        return bool(paths) and len(route(self.nodes, start, end) or ()) > len(paths[0]) + 1

    def _described(self, at: int) -> Form:
        """Things with all their attributes, and what each has one of."""
        graph, sorts = self.graph, self.nodes[at].sorts
        steps = [step for step in graph.attributes if step.source & sorts]
        if not any(step.entry.role == "key" for step in steps):  # Keys already show what it is linked to.
            steps += [step for step in graph.relations if step.source & sorts and graph.is_single(step)]
        labels = [step for step in steps if step.entry.role == "label"]
        cells = [graph.follow(step, IT) for step in steps if labels != [step]]
        if self.nodes[at].attribute or not 0 < len(cells) < MAX_COLUMNS:
            raise Unwritable
        return call("columns", self._sorted(at, self.writer.members(at)), IT, *cells)

    def _cell(self, at: int | None, mark: Mark) -> Form:
        """A column's value for a row of the node `at`, or for the whole answer."""

        def written(writer: Writer, start: int | None) -> Form:
            return (
                call(mark.aggregate, writer.members(mark.node))
                if start is None
                else writer.measure(start, mark)
            )

        part = written(self.writer, at)
        if mark.outer != "share":
            return part
        writer = self._of_the_whole(self.state.subject)
        whole = written(writer, at)
        # With no condition, a group is a share of all the groups.
        whole = written(writer, None) if whole == part else whole
        if whole == part:
            raise Unwritable
        return call("percent_of", part, whole)

    def _for_all(self) -> Form:
        """ "Are all clerks in Oslo active" is whether none of them is not."""
        state = self.state
        subject = state.subject if "predicated" in state.cues else (len(self.nodes), len(state.marks) - 1)
        part, whole = self.writer.members(0), self._of_the_whole(subject).members(0)
        if (
            part == whole
            or "unsplit" in state.cues
            or any(node.joint for node in self.nodes[: subject[0] if subject else None])
        ):
            raise Unwritable
        return call("not", call("exists", call("exclude", whole, part)))

    def _of_the_whole(self, subject: tuple[int, int] | None) -> Writer:
        """In "what share of open tickets are urgent", the conditions before the verb make the whole."""
        conditions = [mark for mark in self.marks if mark.role in ("test", "rank")]
        if subject is None and len(conditions) > 1:
            raise Unwritable
        size, count = subject or (0, 0)
        later = set(conditions) - set(self.state.marks[:count])
        nodes = (
            node if at < size else replace(node, said="", joint="") for at, node in enumerate(self.nodes)
        )
        return Writer(self.graph, tuple(nodes), (mark for mark in self.writer.marks if mark not in later))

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
            key=lambda at: sum(self._has_one(at, end) for end in shown),
        )

    def _listed(self) -> Form:
        is_periodic = any((step := self.nodes[at].attribute) and step.operands for at in self.groups)
        if is_periodic and all(is_quantity(self.nodes[mark.node]) for mark in self.asked):
            raise Unwritable  # "The rent per month" is not the rent beside the month of some date.
        shown = {self._subject(mark.node) for mark in self.asked}
        asked = [*(Mark("ask", at) for at in self.groups if at not in shown), *self.asked]
        if len(asked) == 1 and self.graph.is_numbered(self.nodes[asked[0].node].sorts):
            with suppress(Unwritable):
                return self._described(asked[0].node)
        if len(asked) == 1 and not self.orders:
            return self.writer.members(asked[0].node)
        at = self._row_node([mark.node for mark in asked])
        at = next((order.owner for order in self.orders if order.aggregate and order.owner >= 0), at)
        return self._table(at, self.writer.members(at), asked)

    def _table(self, at: int, rows: Form, cells: Sequence[Mark]) -> Form:
        rows = self._sorted(at, rows)
        if len(cells) == 1 and not cells[0].aggregate:
            return self.writer.measure(at, cells[0], rows)
        return call("columns", rows, *(self._cell(at, mark) for mark in cells))

    def _sorted(self, at: int, rows: Form) -> Form:
        for number, order in enumerate(self.orders):
            if not order.aggregate and not self._has_one(at, order.node):
                # "Total by country, highest total first" sorts by the column that is shown.
                order = next((replace(m, rank=order.rank) for m in self.asked if m.node == order.node), order)
            direction = "descending" if order.rank and order.rank.descending else "ascending"
            key = self.writer.measure(at, order)
            if not (order.aggregate or self.nodes[order.node].attribute):
                key = call("label", key)
            rows = call(f"then_{direction}", rows, key) if number else call(direction, keyed_by(rows, key))
        return rows

    def _grouped(self, plain: Sequence[Mark]) -> Iterator[tuple[Form, Features]]:
        nodes, writer = self.nodes, self.writer
        measured = [mark for mark in self.asked if mark.aggregate]
        at = self.each if self.each is not None else self._group_node(plain, measured)
        features: Features = ("implicit_group",) * (self.each is None)
        if measured and (pair := self._by_pairs(plain, measured)):
            yield pair, features + ("implicit_pair",) * (len(self.groups) < 2)
        if not all(self._has_one(at, group) for group in self.groups):
            raise Unwritable
        features += ("aggregate_of_one",) * 2 * any(self._has_one(at, mark.node) for mark in measured)
        features += ("roundabout",) * (
            len(measured) > 1 and any(self._is_roundabout(at, m.node) for m in measured)
        )
        cells = [*(Mark("ask", group) for group in self.groups[1:]), *self.asked]
        if not any(self._has_one(at, mark.node) for mark in plain):
            cells = [Mark("ask", at), *cells]
        if measured and not all(self._has_one(at, mark.node) for mark in plain):
            features += ("aggregate_of_one",)
        within = {mark for mark in self.marks if mark.role == "rank" and mark.owner != at and self.groups}
        writer.held |= within
        bare = writer.narrowed(
            None, at, [steps[0][1] for m in measured if (steps := route(nodes, at, m.node))]
        )
        for mark in measured:
            step = nodes[mark.node].attribute
            writer.require(holder(nodes, mark.node) if step and self.graph.is_total(step) else mark.node)
        rows = writer.members(at)
        writer.held -= within
        if outer := next((mark for mark in measured if mark.outer not in ("", "share")), None):
            if len(self.asked) > 1 or len(self.groups) > 1:
                raise Unwritable
            yield call(outer.outer, call("per", rows, writer.measure(at, outer))), ()
            return
        if any(mark.outer for mark in measured):
            rows = self._of_the_whole(self.state.subject).members(at)
        yield self._table(at, rows, cells), features
        if all(mark.aggregate == "count" for mark in measured) and measured and not nodes[at].attribute:
            # "Each" means each, also those that count zero, unless the question picks what is counted.
            is_each = self.groups and all(mark.role != "test" for mark in self.marks)
            table = self._table(at, bare or writer.everything(at), cells)
            yield table, (*features, "every_group" if is_each else "empty_groups")

    def _by_pairs(self, plain: Sequence[Mark], measured: Sequence[Mark]) -> Form | None:
        """The figures for each pair of two keys, neither of which settles the other."""
        shown = {self._subject(mark.node) for mark in plain}
        keys = [*(Mark("ask", at) for at in self.groups if at not in shown), *plain]
        is_ranked = any(m.role == "rank" or (m.role == "test" and m.aggregate) for m in self.marks)
        if len(keys) != 2 or self.orders or is_ranked or any(mark.outer for mark in measured):
            return None
        first, second = (self._subject(key.node) for key in keys)
        at = self._row_node([mark.node for mark in (*measured, *keys)])
        if self._has_one(first, second) or self._has_one(second, first):
            return None
        if not all(self._has_one(at, key.node) for key in keys):
            return None
        return call(
            "per_pair", self.writer.members(at), *(self.writer.measure(at, m) for m in (*keys, *measured))
        )

    def _group_node(self, plain: Sequence[Mark], measured: Sequence[Mark]) -> int:
        owners = [mark.owner for mark in self.marks if mark.aggregate and mark.owner >= 0]
        if len(plain) == 1 and not owners:
            return self._subject(plain[0].node)
        if plain:
            return owners[0] if owners else self._row_node([mark.node for mark in plain])
        others = [at for at, node in enumerate(self.nodes) if node.said and at != measured[0].node]
        if not others:
            raise Unwritable
        return others[0]
