"""The command that a run prints for what it could not check, pasted into a shell."""

import pytest

from lab import playbooks

RELEASE = "4.21"
pytestmark = pytest.mark.in_process
RULE = "pdb_blocks_drain"


def paste(run, plane, home):
    """As the cluster's administrator."""
    (entry,) = run.cluster["not_checked"]
    assert entry["command"] in [line.strip() for line in run.output.splitlines()]
    assert playbooks.paste(entry["command"], "/", {"KUBECONFIG": str(plane.kubeconfig), "HOME": str(home)}).code == 0


def test_the_role_of_an_earlier_release_is_brought_up_to_date(plane, api, play, tmp_path, request):
    role = playbooks.ROOT / "deploy" / "assess.yaml"
    request.addfinalizer(lambda: plane.oc("delete", "clusterrolebinding", "guests"))
    request.addfinalizer(lambda: plane.oc("delete", "-f", role))
    (tmp_path / "earlier.yaml").write_text(role.read_text().replace("- poddisruptionbudgets", "- others"))
    plane.oc("create", "namespace", "openshift-image-registry")
    plane.oc("apply", "-f", tmp_path / "earlier.yaml")
    plane.oc("create", "clusterrolebinding", "guests", "--clusterrole=ocp-upgrade-assess", "--group=guests")
    guest = plane.write_kubeconfig(tmp_path / "guest", user="guest")
    before = play("assess", remediation_kubeconfig=guest, remediation_only=RULE)
    assert (before.code, before.cluster["rules"][RULE]) == (2, "unknown")
    paste(before, plane, tmp_path)
    after = play("assess", remediation_kubeconfig=guest, remediation_only=RULE)
    assert (after.cluster["not_checked"], after.cluster["rules"][RULE]) == ([], "clear")
