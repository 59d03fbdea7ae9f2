import numpy as np
import pytest

from scanner.kb import tables


@pytest.mark.parametrize("scale", [1, -3, 0.5, 2**50])
def test_many_rows_are_told_apart_and_ordered_whether_or_not_they_pack(scale):
    random = np.random.default_rng(0)
    columns = [random.integers(-9, 9, 2000) * float(scale) for _ in range(3)]
    rows = list(zip(*columns, strict=True))
    assert [rows[at] for at in tables.codes(columns).argsort()] == sorted(rows)
    distinct = tables.distinct(dict(zip("abc", columns, strict=True)))
    assert sorted(zip(*distinct.values(), strict=True)) == sorted(set(rows))
