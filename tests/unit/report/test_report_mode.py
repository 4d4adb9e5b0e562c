"""Who may read the report directory."""

import stat

import pytest
import yaml

from plugins.plugin_utils.base.errors import InputError
from plugins.plugin_utils.inputs import table
from plugins.plugin_utils.model.variables import Variables
from plugins.plugin_utils.report import history, storage

EARLIER = ("report.json", "seen/a.json", "history/20250101T000000Z/clusters/a.html")


def mode_for(value):
    return Variables({"remediation_report_mode": value}.get).value(table.REPORT_MODE)


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def leave(root, *names):
    for name in names:
        storage.write(root / name, "{}", 0o644)


@pytest.mark.parametrize("digits", ["600", "640", "660", "644", "664", "400", "440", "444"])
@pytest.mark.parametrize("spelling", ["{}", "0{}", "'0{}'", "0o{}"])
def test_a_mode_means_the_same_in_yaml_and_on_the_command_line(digits, spelling):
    typed = spelling.format(digits)
    assert mode_for(typed) == mode_for(yaml.safe_load(typed)) == int(digits, 8)


@pytest.mark.parametrize("value", ["0755", 0o755, 750, "0666", "u=rw", "680", 64, True, 640.0, "0416"])
def test_another_mode_is_refused(value):
    with pytest.raises(InputError, match="such as 0600"):
        mode_for(value)


@pytest.mark.parametrize(("mode", "of_directories"), [(0o600, 0o700), (0o660, 0o770)])
def test_what_earlier_runs_left_gets_the_mode_and_a_log_stays_private(tmp_path, mode, of_directories):
    leave(root := tmp_path / "report", *EARLIER, "teams/shop.md")
    storage.write(log := root / "installer-1.log", "")
    history.apply_mode(root, mode)
    found = {(path.is_dir(), mode_of(path)) for path in (root, *root.rglob("*")) if path != log}
    assert (found, mode_of(log)) == ({(True, of_directories), (False, mode)}, 0o600)


def test_in_a_directory_with_other_things_only_the_collections_files_change(tmp_path):
    leave(root := tmp_path / "checkout", *EARLIER, "site.yml", "clusters/prod.json")
    (root / "plan.json").symlink_to("site.yml")
    history.apply_mode(root, 0o600)
    assert [mode_of(root / name) for name in EARLIER] == [0o600] * 3
    assert [mode_of(root / name) for name in (".", "site.yml", "clusters/prod.json")] == [0o755, 0o644, 0o644]
