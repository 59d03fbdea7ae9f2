import os
import subprocess
import sys

import pytest

import scanner
from scanner.kb import cache
from scanner.kb.readers import rdf


@pytest.fixture
def entries(tmp_path, monkeypatch):
    monkeypatch.setenv("SCANNER_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "kbs"


@pytest.fixture
def readings(monkeypatch):
    calls, read = [], rdf.read_rdf
    monkeypatch.setattr(rdf, "read_rdf", lambda *args: calls.append(read(*args)))
    return calls


def source(folder, age=1, name="kb.nt"):
    (folder / name).write_text(f'<urn:x:ann> <urn:x:age> "{age}" .\n')
    return folder / name


def age(path):
    return scanner.open_kb(path).query("age_1(all)").answer[0]


def test_the_second_opening_reads_nothing_and_the_cache_is_private(tmp_path, entries, readings):
    path = source(tmp_path)
    assert [age(path), age(path)] == [1, 1]
    assert len(readings) == 1
    assert not entries.stat().st_mode & 0o077


@pytest.mark.parametrize("large", [False, True])
def test_a_change_that_keeps_size_and_time_is_noticed(tmp_path, entries, monkeypatch, large):
    monkeypatch.setattr(cache, "SMALL_BYTES", 0 if large else 1 << 20)
    monkeypatch.setattr(cache, "_SETTLED_SECONDS", -1)
    path = source(tmp_path)
    before = path.stat()
    assert age(path) == 1
    os.utime(source(tmp_path, 2), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert age(path) == 2
    assert len(list(entries.iterdir())) == 1


def test_a_changed_domain_file_is_noticed(tmp_path, entries):
    source(tmp_path)
    for kind, answer in (("number", 1), ("text", "1")):
        (tmp_path / "kb.toml").write_text(f'sources = ["kb.nt"]\n[properties.age]\nkind = "{kind}"')
        assert age(tmp_path / "kb.toml") == answer


def test_a_source_that_changes_while_it_is_read_is_not_kept(tmp_path, entries, monkeypatch):
    read = rdf.read_rdf
    monkeypatch.setattr(rdf, "read_rdf", lambda *args: (source(tmp_path, 2), read(*args)))
    assert age(source(tmp_path)) == 2
    assert not list(entries.iterdir())


@pytest.mark.parametrize("damage", [lambda data: data[:50], lambda data: data[:-8] + b"\x7f" * 8])
def test_a_damaged_entry_is_made_again(tmp_path, entries, readings, damage):
    path = source(tmp_path)
    age(path)
    (cells,) = entries.glob("*/cells.npy")
    cells.write_bytes(damage(cells.read_bytes()))
    assert [age(path), age(path), len(readings)] == [1, 1, 2]


def test_a_cache_that_cannot_be_written_is_no_error(tmp_path, monkeypatch):
    monkeypatch.setenv("SCANNER_CACHE", str(source(tmp_path, name="a-file")))
    assert age(source(tmp_path)) == 1


def test_the_least_recently_used_entry_goes(tmp_path, entries, readings, monkeypatch):
    monkeypatch.setattr(cache, "MAX_ENTRIES", 2)
    a, b, c = (source(tmp_path, name=f"{name}.nt") for name in "abc")
    for path in (a, b, a, c, a):
        age(path)
        for entry in entries.iterdir():
            os.utime(entry, (0, entry.stat().st_mtime - 10))
    assert (len(readings), len(list(entries.iterdir()))) == (3, 2)


def test_processes_that_start_together_leave_one_entry(tmp_path, entries):
    command = [sys.executable, "-m", "scanner", "query", "age_1(all)", "--kb", source(tmp_path, 7)]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    assert [process.communicate(timeout=60)[0] for process in processes] == ["7\n"] * 3
    assert len(list(entries.iterdir())) == 1
