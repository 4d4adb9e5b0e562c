"""Planting the fault of a catalogue entry, from whole objects."""

from dataclasses import dataclass

from ..fix import Fix
from ..standins import crds


@dataclass
class Entry:
    """A fix that the shared role makes."""

    rule: str
    versions: tuple[str, str]
    """The cluster's and the target. Entries with the same pair are tried in one run."""
    objects: dict[str, dict]
    """By path. A kind that Kubernetes lacks gets a CRD with no schema, and so needs `kind` in the object."""
    is_cured: object
    """Given the control plane."""
    absent: tuple[str, ...] = ()
    """The paths of what the fix creates. Their kinds must be served."""
    removed: tuple[str, ...] = ()
    """The paths of what the fix deletes."""
    is_temporary: bool = False
    approve: str = "*"
    stays_open: bool = False
    """The change is not the whole cure: someone has to act on it."""

    def plant(self, plane):
        crds.set_cluster_version(plane.api, self.versions[0])
        for path in self.absent:
            plane.api.delete(path)
        for path, item in self.objects.items():
            put(plane, path, item)

    def as_fix(self):
        touched = (*self.objects, *self.absent)
        return Fix(
            self.rule,
            self.plant,
            self.is_cured,
            touched,
            approve=self.approve,
            target=self.versions[1],
            stays_open=self.stays_open,
        )


def put(plane, path, item):
    """Creates the object afresh, with its namespace and its kind."""
    api, (collection, _, name) = plane.api, path.rpartition("/")
    root, is_namespaced, rest = collection.partition("/namespaces/")
    everywhere = f"{root}/{rest.partition('/')[2]}" if is_namespaced else collection
    if api.find(everywhere) is None:
        crds.install(plane, everywhere, kinds={everywhere: item["kind"]}, namespaced=bool(is_namespaced))
    if is_namespaced:
        api.namespace(rest.partition("/")[0])
    api.delete(path)
    head = {"apiVersion": "/".join(everywhere.split("/")[2:-1])}
    made = api.create(collection, {**head, **item, "metadata": {"name": name, **item.get("metadata", {})}})
    if "status" in item and collection.endswith(("/pods", "/poddisruptionbudgets")):
        return api.put(f"{path}/status", {**made, "status": item["status"]})
    return made
