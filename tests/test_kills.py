"""A process that is killed at any moment leaves what it stored whole."""

import shutil

import pytest

import scanner
from experiments.kills import JOBS, kill_repeatedly


@pytest.mark.parametrize(("job", "times"), [("save", 8), ("teach", 8), ("cache", 8), ("train", 3)])
def test_nothing_stored_is_lost(tiny, tmp_path, job, times):
    shutil.copytree(tiny, tmp_path, dirs_exist_ok=True)
    kill_repeatedly(JOBS[job], tmp_path, times)
    assert scanner.load(tmp_path / "model").kb.query("area_1(islandid('Corv'))").answer == [30]
