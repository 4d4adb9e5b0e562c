"""Asking a real registry for a release, through the real `oc`."""

import pytest

from lab import gates, mirror_sets, route_scene
from lab.cases import graphs, supply
from lab.standins.registry import COMPONENT_PATH, COMPONENTS, LOGIN, RELEASE_PATH, Registry

RELEASE = "4.21"
pytestmark = pytest.mark.in_process
RULE, TARGET = "release_not_mirrored", "4.22.9"
SIGNATURES = "/api/v1/namespaces/openshift-config-managed/configmaps/signatures"


@pytest.fixture
def registry(plane, api):
    own = Registry(plane)
    route_scene.set_version(api, graphs.cluster_version("4.21.3", "stable-4.22", unreachable="RemoteFailed"))
    mirrors = {graphs.RELEASES: f"{own.host}/{RELEASE_PATH}", COMPONENTS: f"{own.host}/{COMPONENT_PATH}"}
    mirror_sets.plant(plane, mirrors)
    return own


def test_each_gap_is_found_until_the_mirror_is_whole(plane, api, play, registry, tmp_path):
    def assess(**variables):
        settings = {"remediation_pull_secret": registry.pull_secret, "remediation_check_mirror": "true", **variables}
        trust = {"SSL_CERT_FILE": str(plane.ca_file)}
        run = play("assess", environment=trust, remediation_only=RULE, remediation_target_version=TARGET, **settings)
        assert LOGIN not in run.output + (tmp_path / "upgrade-report/report.json").read_text()
        return run, {name.partition("/")[2]: found["status"] for name, found in run.findings(RULE).items()}

    assert assess(remediation_check_mirror=None)[1] == {"signature": "open", "sigstore": "unknown"}
    assert registry.methods == set()
    assert assess()[1] == {"signature": "open", "image": "open"}

    components = {name: registry.component(name) for name in ("multi-cli", *(f"part-{n}" for n in range(30)))}
    lost = {name: registry.component(name, "elsewhere") for name in ("etcd", "pod")}
    digest = registry.release(TARGET, {"etcd": lost["etcd"], **components, "pod": lost["pod"]})
    for name in components.keys() - {"part-7"}:
        registry.sign(components[name], COMPONENT_PATH)
    run, found = assess()
    assert found == dict.fromkeys(("signature", "sigstore", "components", "component-sigstore"), "open")
    unsigned = run.findings(RULE)[f"{TARGET}/component-sigstore"]["summary"]
    assert unsigned == f"The mirror lacks the Sigstore signature of 1 component of {TARGET}: part-7."
    assert f"The mirror lacks 2 components of {TARGET}: etcd, pod." in run.output

    signed = supply.signature(digest)
    gates.afresh(api, SIGNATURES, metadata=signed["metadata"], binaryData=signed["binaryData"])
    registry.sign(digest)
    for component in (components["part-7"], *lost.values()):
        registry.sign(component, COMPONENT_PATH)
    assert [registry.component(name) for name in lost] == list(lost.values())
    run, found = assess()
    assert (run.code, found, registry.methods <= {"GET", "HEAD"}) == (0, {}, True)

    run, found = assess(remediation_pull_secret=None)
    assert (run.cluster["verdict"], found["image"]) == ("unknown", "unknown")
    assert "no basic auth credentials" in run.output
