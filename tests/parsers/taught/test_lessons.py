import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from scanner.errors import DataError
from scanner.parsers.taught.lessons import Lesson, Lessons, Place

WRITER = """
import sys
from pathlib import Path
from scanner.parsers.taught.lessons import Lesson, Lessons, Place
lessons = Lessons([Place(Path(sys.argv[1]))])
for number in range(15):
    lessons.add(Lesson("word", f"{sys.argv[2]} {number}", "book"))
"""


def texts(lessons):
    return [lesson.text for lesson in lessons.read()]


def test_processes_and_threads_that_teach_at_once_lose_nothing(tmp_path):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, tmp_path, name]) for name in ("ab", "cd")]
    lessons = Lessons([Place(tmp_path)])
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: lessons.add(Lesson("word", f"ef {number}", "book")), range(15)))
    assert [writer.wait(60) for writer in writers] == [0, 0]
    assert set(texts(lessons)) == {f"{name} {number}" for name in ("ab", "cd", "ef") for number in range(15)}


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_kill_in_the_middle_of_a_write_loses_nothing_and_blocks_nobody(tmp_path):
    lessons = Lessons([Place(tmp_path)])
    lessons.add(Lesson("word", "tome", "book"))
    dying = "import os; os.fsync = lambda file: os.kill(os.getpid(), 9)\n" + WRITER
    assert subprocess.run([sys.executable, "-c", dying, tmp_path, "ab"]).returncode == -signal.SIGKILL
    lessons.add(Lesson("word", "volume", "book"))
    assert texts(lessons) == ["tome", "volume"]


def test_the_users_own_lines_stay_as_written(tmp_path):
    file = Place(tmp_path).file("word")
    line = '{ "Word": "Töme",  "means": "book", "why": "the archive says so" }'
    file.write_bytes(f"\ufeff{line}\r\n\r\n".encode())
    lessons = Lessons([Place(tmp_path)])
    lessons.add(Lesson("word", "penman", "book"))
    lessons.add(Lesson("word", "PENMAN", "author"))
    assert file.read_text("utf-8").splitlines() == [line, "", '{"word": "PENMAN", "means": "author"}']
    assert [lesson.text for lesson in lessons.forget("tome")] == ["Töme"]
    assert texts(lessons) == ["PENMAN"]


@pytest.mark.parametrize("line", ["{", "[]", '{"word": "tome"}', '{"word": 3, "means": "book"}'])
def test_a_bad_line_is_named_and_never_overwritten(tmp_path, line):
    file = Place(tmp_path).file("word")
    file.write_text(f"\n{line}\n")
    with pytest.raises(DataError, match=r"taught-words\.jsonl, line 2"):
        Lessons([Place(tmp_path)]).add(Lesson("word", "penman", "author"))
    assert file.read_text() == f"\n{line}\n"


def test_a_place_that_cannot_be_written_says_what_to_do(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(DataError, match=r"cannot keep lessons in .* set SCANNER_LESSONS"):
        Lessons([Place(tmp_path / "file" / "kb")]).add(Lesson("word", "tome", "book"))


def test_copies_in_a_model_folder_are_renewed_and_its_own_lessons_stay(tmp_path):
    kb, model = Lessons([Place(tmp_path / "kb")]), Lessons([Place(tmp_path / "model")])
    for word in ("tome", "volume", "work"):
        kb.add(Lesson("word", word, "book"))
    kb.copy_to(tmp_path / "model")
    model.add(Lesson("word", "work", "holding"))
    kb.forget("volume")
    kb.copy_to(tmp_path / "model")
    assert {lesson.text: lesson.meaning for lesson in model.read()} == {"tome": "book", "work": "holding"}
