import shutil
import zipfile

import pytest

from scanner.archives import MAX_MEMBERS, pack, unpack
from scanner.errors import DataError, LimitError


def zipped(folder, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(folder / "in.zip", "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return folder / "in.zip"


def test_what_is_packed_is_unpacked_less_hidden_files(tmp_path):
    (tmp_path / "a" / "b").mkdir(parents=True)
    (tmp_path / "a" / "b" / "é.txt").write_text("one")
    (tmp_path / "a" / ".lock").touch()
    pack(tmp_path / "a", tmp_path / "a.zip")
    shutil.rmtree(tmp_path / "a")
    (file,) = unpack(tmp_path / "a.zip", tmp_path / "out", 100)
    assert (file, file.read_text()) == (tmp_path / "out" / "b" / "é.txt", "one")


@pytest.mark.parametrize("name", ["../x", "a/../../x", "..\\x", "C:x", "a/C:/x", ".. /x", "ABSOLUTE"])
def test_a_name_that_leaves_the_folder_is_refused_before_anything_is_written(tmp_path, name):
    archive = zipped(tmp_path, {"fine": "", name.replace("ABSOLUTE", str(tmp_path / "x")): "text"})
    with pytest.raises(DataError, match="outside its own folder"):
        unpack(archive, tmp_path / "out", 100)
    assert list(tmp_path.iterdir()) == [archive]


def test_a_link_becomes_a_plain_file(tmp_path):
    link = zipfile.ZipInfo("link")
    link.external_attr = 0o120777 << 16
    (file,) = unpack(zipped(tmp_path, {link: str(tmp_path)}), tmp_path / "out", 1000)
    assert file.is_file() and not file.is_symlink()


def test_size_and_number_are_limited(tmp_path):
    with pytest.raises(LimitError, match="more than 1 MB"):
        unpack(zipped(tmp_path, {"a": bytes(1 << 20), "b": "x"}), tmp_path / "out", 1 << 20)
    with pytest.raises(LimitError, match="files"):
        unpack(zipped(tmp_path, {str(n): "" for n in range(MAX_MEMBERS + 1)}), tmp_path / "out", 100)
    with pytest.raises(DataError, match="compression method"):
        unpack(zipped(tmp_path, {"a": "x"}, zipfile.ZIP_BZIP2), tmp_path / "out", 100)


def test_a_member_that_understates_its_size_is_not_written_out(tmp_path):
    archive = zipped(tmp_path, {"a": bytes(1 << 20)})
    archive.write_bytes(archive.read_bytes().replace((1 << 20).to_bytes(4, "little"), b"\x10\0\0\0"))
    with pytest.raises(DataError, match="cannot unzip"):
        unpack(archive, tmp_path / "out", 100)
    assert (tmp_path / "out" / "a").stat().st_size <= 16
