"""Control planes dressed as OpenShift releases."""

from . import binaries
from .control_plane import ControlPlane
from .standins import crds, legacy_paths, old_client, samples_operator, scc_admission

KUBERNETES = {"3.6": "1.9", "4.2": "1.16", "4.9": "1.22", "4.21": "1.34"}
VERSIONS = {"3.6": "v3.6.173.0.96", "4.2": "4.2.29", "4.9": "4.9.11", "4.21": "4.21.3"}


def start(release, directory, old_kubectl=None, **options):
    plane, kubernetes = ControlPlane(directory), KUBERNETES[release]
    kinds = (crds.SCCS, crds.GROUPS) if release == "3.6" else crds.KINDS.keys() - {crds.SCCS}
    try:
        plane.start(kubernetes, stored=crds.established(int(kubernetes.split(".")[1]), kinds), **options)
        crds.await_served(plane, kinds)
        if release == "3.6":
            scc_admission.start(plane)
            legacy_paths.start(plane, VERSIONS[release])
            old_client.install(plane.directory, old_kubectl or binaries.program("1.9", "kubectl"))
        else:
            crds.set_cluster_version(plane.api, VERSIONS[release])
        if release == "4.2":
            plane.own(samples_operator.SamplesOperator(plane.api))
    except BaseException:
        plane.stop()
        raise
    return plane


def rewind(plane, release):
    """Back to plane.remember(), with the state that the stand-ins keep outside the server."""
    plane.rewind()
    if release == "3.6":
        legacy_paths.set_release(plane, VERSIONS[release])
        legacy_paths.go_down(plane, 0)
