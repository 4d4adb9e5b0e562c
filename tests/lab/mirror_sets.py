"""A cluster's rules for pulling images from a mirror."""

from . import gates
from .cases import supply
from .standins import crds

SETS, KIND = "/apis/config.openshift.io/v1/imagedigestmirrorsets", "ImageDigestMirrorSet"


def plant(plane, mirrors):
    """`mirrors` has the mirror of each source. Returns the object's path."""
    crds.install(plane, SETS, kinds={SETS: KIND})
    head = {"apiVersion": "config.openshift.io/v1", "kind": KIND}
    gates.afresh(plane.api, path := f"{SETS}/release", **head, spec=supply.mirror_set(mirrors)["spec"])
    return path
