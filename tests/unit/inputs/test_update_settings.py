"""The variables of a driven update, as people type them."""

from datetime import datetime, timezone

import pytest
import yaml

from plugins.plugin_utils.base.errors import InputError
from plugins.plugin_utils.inputs.settings import UpdateSettings
from plugins.plugin_utils.model.variables import Variables

THREE = datetime(2027, 3, 31, 3, tzinfo=timezone.utc)


def read(**given):
    return UpdateSettings.read(Variables({f"remediation_{name}": value for name, value in given.items()}.get))


@pytest.mark.parametrize(
    "typed",
    [
        "2027-03-31T05:00+02:00",
        "2027-03-31T03:00:00Z",
        " 2027-03-31 03:00 utc",
        "2027-03-30t22:00:00-05:00",
        yaml.safe_load("2027-03-31T05:00:00+02:00"),
    ],
)
def test_the_end_of_a_window_is_read_however_it_is_typed(typed):
    assert read(window_end=typed).window_end == THREE


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("2027-03-31T05:00", "has no time zone"),
        (yaml.safe_load("2027-03-31 05:00:00"), "has no time zone"),
        (yaml.safe_load("2027-03-31"), "has no time zone"),
        ("05:00", "is not an ISO 8601 time"),
        (yaml.safe_load("5:00"), "is not an ISO 8601 time"),
        ("2027-03-31 05:00 CET", "is not an ISO 8601 time"),
    ],
)
def test_a_time_that_could_mean_two_things_is_refused(typed, words):
    with pytest.raises(InputError, match=f"remediation_window_end.* {words}"):
        read(window_end=typed)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("yes", True), (False, False), ("Every_Hop", ["every_hop"]), ("4.20.8, v4.21.4", ["4.20.8", "4.21.4"])],
)
def test_a_backup_is_stated_for_one_hop_for_releases_or_for_all(typed, meant):
    assert read(backup_taken=typed).backup_taken == meant


def test_a_backup_of_a_minor_release_names_no_backup():
    with pytest.raises(InputError, match="not an exact release"):
        read(backup_taken="4.21")


@pytest.mark.parametrize(
    ("hooks", "content", "words"),
    [
        ({"before_hops": "hook.yml"}, "[]", r"before_hops \(did you mean before_hop\?\)"),
        ({"always": "absent.yml"}, "[]", "absent.yml for always, which is not a file"),
        ({"always": ["hook.yml"]}, "[]", "needs the path of one task file"),
        ("hook.yml", "[]", "is not a mapping from events to task files"),
        ({"always": "hook.yml"}, "- hosts: all\n  tasks: []", "with no play around them"),
        ({"always": "hook.yml"}, "- name: [", "is no task file"),
    ],
)
def test_a_hook_that_could_not_run_is_refused_beforehand(hooks, content, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hook.yml").write_text(content)
    with pytest.raises(InputError, match=words):
        read(hooks=hooks)


@pytest.mark.parametrize("content", ["", "\ufeff- name: Say\r\n  debug: {msg: '{{ remediation_event.name }}'}\r\n"])
def test_a_hook_may_be_empty_or_saved_on_windows(content, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hook.yml").write_bytes(content.encode())
    assert read(hooks={"always": " hook.yml"}).hooks == {"always": str(tmp_path / "hook.yml")}
