import os
import subprocess

import pytest

from lab import seeds


@pytest.fixture(autouse=True)
def no_given_seed(monkeypatch):
    monkeypatch.delenv("LAB_SEED", raising=False)


def commit(root):
    def git(*words):
        argv = ["git", "-c", "user.name=lab", "-c", "user.email=lab@lab.invalid", *words]
        environment = {"PATH": os.environ["PATH"], "HOME": str(root)}
        return subprocess.run(argv, cwd=root, env=environment, capture_output=True, text=True, check=True).stdout

    git("init")
    git("commit", "--allow-empty", "--message=lab")
    return git("rev-parse", "--short=12", "HEAD").strip()


def test_each_commit_has_a_seed_of_its_own(tmp_path):
    first = commit(tmp_path)
    assert seeds.current(tmp_path) == first
    second = commit(tmp_path)
    assert seeds.current(tmp_path) == second != first


def test_a_copy_with_no_repository_of_its_own_goes_by_its_sources(tmp_path):
    commit(tmp_path)
    source = tmp_path / "copy" / "plugins" / "rule.py"
    source.parent.mkdir(parents=True)
    drawn = []
    for text in ("one", "two", "one"):
        source.write_text(text)
        drawn.append(seeds.current(tmp_path / "copy"))
    assert drawn[0] == drawn[2] != drawn[1]


def test_a_given_seed_wins(tmp_path, monkeypatch):
    commit(tmp_path)
    monkeypatch.setenv("LAB_SEED", "7")
    assert seeds.current(tmp_path) == "7"
