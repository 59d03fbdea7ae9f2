"""Counts a parser's inventory from the outlines of its training graphs."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from scanner.config import Config
from scanner.graphs.pgn import Kind, Token, reachable
from scanner.parsers.graph.inventory import Inventory, Link, Shape
from scanner.parsers.graph.rules import COPY, Rule, learn_rules, numbered, rule_for
from scanner.parsers.graph.words import features
from scanner.training.graph.outline import ROOT, Outline
from scanner.transition.pgn import ANY, CLOSE, Grammar

_NEARLY_ALL = 0.98
_RARELY = 0.003
_MIN_FEATURE = 2
_MIN_PAIR = 8
_MIN_ARITY = 20
"""How often a rule must have had one number of children, and no other, for that to be its arity."""


def count_inventory(outlines: Sequence[Outline], framework: str | None, config: Config) -> Inventory:
    rules = learn_rules(use for outline in outlines for use in outline.uses())
    rules += [COPY] * (COPY not in rules)  # So that every word has a rule that fits it.
    numbers = numbered(rules, 1)
    chosen = [[numbers[rule_for(use, numbers)] for use in outline.uses()] for outline in outlines]
    lexicon: dict[str, Counter[int]] = defaultdict(Counter)
    for outline, its_rules in zip(outlines, chosen, strict=True):
        for item, rule in zip(outline.items, its_rules, strict=True):
            lexicon[outline.word(item).lower()][rule] += 1
    labels = Counter(item.label for outline in outlines for item in outline.items)
    names = Counter(
        name
        for outline in outlines
        for row in features(outline.sentence, config.graph.word_pairs)
        for name in row
    )
    links, single_links = _links(outlines)
    return Inventory(
        config=config.graph,
        beam=config.search.beam,
        margin=config.search.margin,
        framework=framework,
        shape=_shape(outlines),
        grammar=_grammar(outlines, rules, chosen, config.graph.layout == "flat"),
        features=[
            name
            for name, count in names.items()
            if count >= (_MIN_PAIR if name[:2] == "p " else _MIN_FEATURE)
        ],
        rules=rules,
        links=links,
        single_links=single_links,
        properties=_properties(outlines),
        lexicon={word: dict(counts) for word, counts in lexicon.items()},
        labels={label: count for label, count in labels.items() if isinstance(label, str)},
    )


def _grammar(outlines: Sequence[Outline], rules: list[Rule], chosen: list[list[int]], flat: bool) -> Grammar:
    seen: dict[int, Counter[int]] = defaultdict(Counter)
    for outline, its_rules in zip(outlines, chosen, strict=True):
        children = Counter(item.parent for item in outline.items)
        for item, number in enumerate([CLOSE, *its_rules], ROOT):
            seen[number][children[item]] += 1
    arities = [1 if not flat and list(seen[CLOSE]) == [1] else ANY]
    for number, rule in enumerate(rules, 1):
        fixed = len(seen[number]) == 1 and seen[number].total() >= _MIN_ARITY
        arities.append(0 if flat or rule.leaf else next(iter(seen[number])) if fixed else ANY)
    return Grammar(
        arities,
        in_order=flat,
        wordless=any(not item.word for outline in outlines for item in outline.items),
        nodes_a_word=max(len(outline.items) / len(outline.sentence.words) for outline in outlines),
    )


def _links(outlines: Sequence[Outline]) -> tuple[list[Link], list[int]]:
    uses: Counter[Link] = Counter()
    repeats: Counter[Link] = Counter()
    for outline in outlines:
        leaving = Counter((source, link) for (source, _), link in outline.links.items() if link)
        for (_, link), count in leaving.items():
            uses[link] += count
            repeats[link] += count - 1
    links = list(uses)
    if not any(link[0].kind == Kind.EDGE for link in links):
        links.append((Token(Kind.EDGE),))
    return links, [number for number, link in enumerate(links) if repeats[link] <= _RARELY * uses[link]]


def _properties(outlines: Sequence[Outline]) -> list[tuple[str, list[Rule]]]:
    uses = defaultdict(list)
    for outline in outlines:
        for item in outline.items:
            for name, value in item.properties.items():
                uses[name].append((outline.sentence.source(item.word, item.last), value, False))
    return [(name, learn_rules(its_uses)) for name, its_uses in uses.items()]


def _shape(outlines: Sequence[Outline]) -> Shape:
    def usually(facts: Iterable[bool]) -> bool:
        return sum(facts) >= _NEARLY_ALL * len(outlines)

    one_top = usually(sum(source == ROOT for source, _ in outline.links) == 1 for outline in outlines)
    rooted = one_top and usually(len(reachable([ROOT], o.links)) > len(o.items) for o in outlines)
    parts = (reachable([0], (p for p in o.links if ROOT not in p), either_way=True) for o in outlines)
    return Shape(
        one_top=one_top,
        connected=usually(len(part) == len(o.items) for part, o in zip(parts, outlines, strict=True)),
        rooted=rooted,
        tree=rooted and usually(len(outline.links) == len(outline.items) for outline in outlines),
        anchored=any(item.last for outline in outlines for item in outline.items),
    )
