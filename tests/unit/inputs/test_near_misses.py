"""Names, lists and files that are nearly right."""

import re
import zipfile

import pytest

from lab.playbooks import ROOT
from plugins.plugin_utils.access.offline import opening
from plugins.plugin_utils.base.errors import InputError
from plugins.plugin_utils.inputs import variable_names, waiver_list
from plugins.plugin_utils.model import variables

WAIVER = "rule: pool_paused\n  object: {}\n  reason: canary\n  expiry: 2099-01-01\n"


def test_every_variable_in_the_source_is_known():
    sources = [
        *ROOT.glob("plugins/**/*.py"),
        *ROOT.glob("roles/*/[tm][ae]*/*.yml"),
        *ROOT.glob("playbooks/stages/**/*.yml"),
    ]
    named = {name for path in sources for name in re.findall(r"(?<!\w)remediation_[a-z_]*[a-z]\b", path.read_text())}
    assert named - variable_names.INPUTS - variable_names.OUTPUTS == set()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("remediation_kube_config", "remediation_kubeconfig"),
        ("remediation_kubeconfig_path", "remediation_kubeconfig"),
        ("remediation_target", "remediation_target_version"),
        ("remediation_mustgather", "remediation_must_gather"),
        ("remediation_gather", "remediation_must_gather"),
        ("remediation_approved", "remediation_approve"),
        ("remediation_waiver", "remediation_waivers"),
        ("remediation_olny", "remediation_only"),
        ("remediate_skip", "remediation_skip"),
        ("remedation_context", "remediation_context"),
    ],
)
def test_a_near_miss_is_an_error_unless_the_variable_is_set(typed, meant):
    with pytest.raises(InputError, match=f"no variable {typed}.*Did you mean {meant}"):
        variable_names.warnings([typed], ())
    assert len(variable_names.warnings([typed, meant], ())) == typed.startswith("remediation_")


@pytest.mark.parametrize("name", ["remediation_ticket", "remediation_target_hosts", "remediation_enabled"])
def test_another_name_is_a_warning_and_a_registered_result_is_nothing(name):
    assert name in variable_names.warnings([name, "release_plan", "remote_context"], ())[0]
    assert variable_names.warnings([name], [name]) == []


@pytest.mark.parametrize("block", ["a:x\nb:y\n", "a:x,\r\nb:y\r\n", "# why\n- a:x\n\n- 'b:y'  # too\n", "a:x, b:y"])
def test_entries_on_lines_of_their_own(block):
    assert variables.words(block) == ["a:x", "b:y"]


def test_the_spelling_that_the_message_gives_for_4_20_works():
    with pytest.raises(ValueError, match="Write") as refusal:
        variables.version(4.20)
    assert variables.version(re.search(r"Write (\S+)", str(refusal.value))[1]).release == (4, 20)


@pytest.mark.parametrize(
    ("text", "line"),
    [(f"- {WAIVER.format('a')}  {WAIVER.format('b')}", 5), ('[{"rule": "pool_paused",\n "rule": "admin_ack"}]', 2)],
)
def test_a_waiver_that_repeats_keys(tmp_path, text, line):
    (tmp_path / "w").write_text(text)
    with pytest.raises(ValueError, match=f"the key rule twice.*line {line}"):
        waiver_list.parse(str(tmp_path / "w"), None)


def gathered(root, day, hour="10", kind="config.openshift.io/clusterversions"):
    (file := root / "cluster-scoped-resources" / f"{kind}.yaml").parent.mkdir(parents=True)
    file.write_text("items: []")
    (root / "timestamp").write_text(f"2026-03-{day} {hour}:00:00.0 +0000 UTC")


@pytest.mark.parametrize(("second", "day", "hour"), [("b/other", "08", "10"), ("b/image", "01", "11")])
def test_two_gathers_in_one_directory(tmp_path, second, day, hour):
    gathered(tmp_path / "a" / "image", "01")
    gathered(tmp_path / second, day, hour)
    with pytest.raises(ValueError, match=f"two gathers, a of 2026-03-01T10:00:00Z and b of 2026-03-{day}"):
        opening.opened(str(tmp_path), tmp_path / "scratch", 1)


def test_several_images_and_a_later_inspection_are_one_gather(tmp_path):
    gathered(tmp_path / "a" / "image", "01")
    gathered(tmp_path / "a" / "storage-image", "01", "11")
    gathered(tmp_path / "inspect", "03", kind="core/nodes")
    assert opening.opened(str(tmp_path), tmp_path / "scratch", 1).directory == tmp_path


def test_an_archive_inside_a_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "case.zip", "w") as zipped:
        zipped.writestr("files/must-gather.tar.gz", "x")
    with pytest.raises(ValueError, match=r"has the archive files/must-gather\.tar\.gz in it"):
        opening.opened(str(tmp_path / "case.zip"), tmp_path / "scratch", 1)


@pytest.mark.parametrize(
    ("setting", "is_dry"),
    [
        *((f"remediation_{name}=true", True) for name in ("dry_run", "dryrun", "check", "check_mode", "noop")),
        *(
            (f"remediation_{name}=yes", True)
            for name in ("simulate", "read_only", "no_changes", "plan_only", "what_if")
        ),
        *((f"remediation_{name}=false", True) for name in ("apply", "write", "make_changes", "confirm")),
        *((setting, True) for setting in ("remediation_dry_run=client", "remediation_mode=dry-run", "dry_run=1")),
        *((f"remediation_{rest}", False) for rest in ("dry_run=false", "dry_run=none", "apply=true", "mode=fast")),
        *((setting, False) for setting in ("remediation_ticket=true", "remediation_check_mirror=true", "test=true")),
    ],
)
def test_what_asks_for_a_dry_run(setting, is_dry):
    name, value = setting.split("=")
    assert (
        any(variable_names.asks_not_to_write(found, value) for found in variable_names.about_writing([name])) == is_dry
    )
