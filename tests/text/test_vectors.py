import pytest

from scanner.errors import DataError
from scanner.text.vectors import read_vectors


def test_the_first_word_with_a_stem_gives_its_vector(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_bytes(b"\xef\xbb\xbf3 2\r\ncities 1 2\r\ncity 3 4\r\n\r\nriver 5 6\r\n")
    assert {word: list(vector) for word, vector in read_vectors(path, {"city"}).items()} == {"city": [1, 2]}


@pytest.mark.parametrize(
    ("content", "message"),
    [("the 1 2\ncity 1\n", "line 2"), ("city 1 nan\n", "line 1"), ("river 1 2\n", "none of the words")],
)
def test_a_bad_file_is_named(tmp_path, content, message):
    (tmp_path / "vectors.txt").write_text(content)
    with pytest.raises(DataError, match=message):
        read_vectors(tmp_path / "vectors.txt", {"city"})


def test_real_glove(shared_data):
    vectors = read_vectors(shared_data("glove") / "glove.6B.50d.top20k.txt", {"river", "city"})
    assert [len(vector) for vector in vectors.values()] == [50, 50]
