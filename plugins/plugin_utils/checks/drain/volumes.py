"""PersistentVolumes that only some nodes can reach."""

from typing import NamedTuple

from ...base import selectors
from ...base.objects import Json, dig, key_of, labels_of, name_of
from ...base.selectors import Requirement, Selector
from ...cluster.placement import AffinityTerm
from ...model.reads import Resource

ZONE_LABELS = tuple(
    f"{prefix}.kubernetes.io/{level}" for prefix in ("topology", "failure-domain.beta") for level in ("zone", "region")
)


class Location(NamedTuple):
    name: str
    claim: str
    """As `namespace/name`."""
    node_terms: tuple[AffinityTerm, ...] | None
    zones: Selector
    """From the labels of an older volume."""

    @property
    def is_local(self) -> bool:
        """Each storage driver has its own label for a node, but all call a zone a zone."""
        keys = (found.key for term in self.node_terms or () for found in (*term.labels, *term.fields))
        return any("zone" not in key and "region" not in key for key in keys)


def _location(item: Json) -> Location | None:
    claim, listed = dig(item, "spec", "claimRef"), dig(item, "spec", "nodeAffinity", "required", "nodeSelectorTerms")
    labels = labels_of(item)
    zones = tuple(Requirement(key, "In", tuple(labels[key].split("__"))) for key in ZONE_LABELS if key in labels)
    if not claim or not (listed or zones) or dig(item, "status", "phase") in ("Released", "Failed"):
        return None
    terms = tuple(AffinityTerm(selectors.from_api(t), selectors.from_api(t, "matchFields")) for t in listed or ())
    return Location(name_of(item), key_of({"metadata": claim}), terms or None, zones)


VOLUMES = Resource("persistentvolumes", ("/api/v1/persistentvolumes",), keep=_location, usable_in_part=True)
