import pytest

from scanner.errors import DataError
from scanner.files import read_toml, write_atomically


def test_a_replaced_file_keeps_its_mode_and_the_links_to_it(tmp_path):
    file, link = tmp_path / "file", tmp_path / "link"
    file.touch(0o600)
    link.symlink_to(file)
    write_atomically(link, [b"a", b"b"])
    assert (file.read_text(), file.stat().st_mode & 0o777, link.is_symlink()) == ("ab", 0o600, True)


def test_toml_that_is_nested_too_deeply_is_an_error(tmp_path):
    (tmp_path / "deep.toml").write_text("a = " + "[" * 5000)
    with pytest.raises(DataError, match="nested"):
        read_toml(tmp_path / "deep.toml", dict, DataError)
