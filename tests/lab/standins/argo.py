"""An Argo CD application and its repository. A sync is server-side, and the real kustomize builds the components."""

import copy
import json
import shutil

import yaml

from . import crds

APPLICATIONS = "/apis/argoproj.io/v1alpha1/applications"
REPOSITORY = "https://git.example.com/acme/clusters.git"
MANAGER = "argocd-controller"


class Application:
    def __init__(self, plane, directory, name="shop", sync_options=""):
        self._plane, self._api, self.name, self._options = plane, plane.api, name, sync_options
        self.directory, self._collections, self._adopted, self._applied = directory, {}, [], set()
        self._kustomization = {"resources": [], "components": []}
        directory.mkdir(parents=True)

    def register(self):
        """Without this, Argo CD runs on another cluster."""
        if self._api.find(APPLICATIONS) is None:
            crds.install(self._plane, APPLICATIONS, kinds={APPLICATIONS: "Application"}, namespaced=True)
        self._api.namespace("openshift-gitops")
        own = APPLICATIONS.replace("/applications", "/namespaces/openshift-gitops/applications")
        source = {"repoURL": REPOSITORY.replace("//", "//ci:swordfish@"), "path": self.name, "targetRevision": "main"}
        head = {"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": self.name}}
        self._api.delete(f"{own}/{self.name}")
        self._api.create(own, {**head, "spec": {"source": source}})
        return self

    def adopt(self, path, spec=None):
        """Puts the object in Git as it is, or with only this spec. As is usual, the kustomization has the namespace."""
        item = self._api.get(path)
        metadata = {key: item["metadata"][key] for key in ("name", "labels", "annotations") if key in item["metadata"]}
        manifest = {key: value for key, value in item.items() if key != "status"} | {"metadata": metadata}
        self._kustomization["resources"].append(file := f"object-{len(self._kustomization['resources'])}.json")
        manifest |= {} if spec is None else {"spec": spec}
        (self.directory / file).write_text(json.dumps(manifest))
        if namespace := item["metadata"].get("namespace"):
            self._kustomization["namespace"] = metadata["namespace"] = namespace
        self._adopted.append(manifest)
        self._collections[item["kind"]] = path.rpartition("/")[0]
        # Whoever has created the object would otherwise keep each field that Git drops.
        other = {"manager": "lab", "operation": "Update", "apiVersion": item["apiVersion"], "fieldsType": "FieldsV1"}
        self._api.patch(path, {"metadata": {"managedFields": [{**other, "fieldsV1": {"f:status": {}}}]}})
        return self

    def commit(self, component):
        shutil.copytree(component, self.directory / component.name)
        self._kustomization["components"].append(component.name)
        return self

    def take_out(self, component):
        self._kustomization["components"].remove(component.name)
        return self

    def sync(self):
        applied = set(map(self._apply, self._build()))
        for path in self._applied - applied:
            self._api.delete(path)
        self._applied = applied

    def _build(self):
        if not self._kustomization["components"]:
            return copy.deepcopy(self._adopted)
        (self.directory / "kustomization.yaml").write_text(json.dumps(self._kustomization))
        built = self._plane.oc("kustomize", str(self.directory))
        assert built.returncode == 0, built.stderr
        return yaml.safe_load_all(built.stdout)

    def _apply(self, manifest):
        metadata, group = manifest["metadata"], manifest["apiVersion"].rpartition("/")[0]
        tracked = f"{self.name}:{group}/{manifest['kind']}:{metadata.get('namespace', 'argo')}/{metadata['name']}"
        notes = {"argocd.argoproj.io/tracking-id": tracked, "argocd.argoproj.io/sync-options": self._options}
        metadata["annotations"] = metadata.get("annotations", {}) | {key: text for key, text in notes.items() if text}
        path = f"{self._collections[manifest['kind']]}/{metadata['name']}"
        self._api.request(
            "PATCH", f"{path}?fieldManager={MANAGER}&force=true", manifest, "application/apply-patch+yaml"
        )
        return path
