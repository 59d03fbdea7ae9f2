import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from scanner.kb.store import Index, Strings, lookup_keys
from scanner.text.tokens import name_key


@settings(max_examples=500)
@given(st.text("aEnt01 -,()/:_!\"+é.'&"))
def test_the_quick_key_is_the_key(name):
    assert name.startswith("_:") or lookup_keys([name]) == [name_key(name) or name]


@given(st.sets(st.text(max_size=3)), st.text(max_size=3))
def test_strings_are_found_in_code_point_order(texts, other):
    strings = Strings.of(sorted(texts))
    assert list(strings) == sorted(texts)
    assert strings.rank(other) == sum(text < other for text in texts)


@given(st.lists(st.tuples(st.integers(-3, 3), st.floats(allow_nan=False))))
def test_an_index_has_the_distinct_pairs_in_order(pairs):
    index = Index.of(*np.array(pairs, float).reshape(-1, 2).T)
    assert list(zip(*index, strict=True)) == sorted(set(pairs))
