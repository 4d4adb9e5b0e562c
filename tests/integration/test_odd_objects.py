"""Pods that are absurd, and that the real server takes."""

import pytest

from lab import faults

RELEASE = "4.21"
pytestmark = pytest.mark.in_process


def test_a_tenants_absurd_pods_do_not_change_the_verdict(plane, api, play, tmp_path, request):
    api.namespace("shop")
    container = {"name": "c", "image": "lab.invalid/a", "resources": {"requests": {"cpu": "1e102"}}}
    api.create(faults.PODS, {"metadata": {"name": "odd"}, "spec": {"containers": [container]}})
    # The lab's own client could not read it back.
    request.addfinalizer(lambda: plane.oc("delete", "pod", "odd", "-n", "shop", "--force"))
    fields = '{"f:a":' * 3000 + "{}" + "}" * 3000
    entry = f'{{"manager":"m","operation":"Update","apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{fields}}}'
    (patch := tmp_path / "patch").write_text(f'{{"metadata":{{"managedFields":[{entry}]}}}}')
    plane.oc("patch", "pod", "odd", "-n", "shop", "--type=merge", f"--patch-file={patch}")
    stored = plane.oc("get", "--raw", faults.PODS).stdout
    assert (fields in stored, "1e102" in stored) == (True, True)

    run = play("assess", remediation_only="pod_terminating,drain_disrupts")
    assert (run.code, run.cluster["verdict"], run.cluster["findings"]) == (0, "ready", [])
