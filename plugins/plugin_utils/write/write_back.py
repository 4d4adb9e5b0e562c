"""The storage migration for clients that lack the command: read every object and write it back unchanged."""

import time
from collections.abc import Callable, Iterator

from ..access.api import TOKEN_EXPIRED, Api, object_path
from ..access.waits import retried
from ..base.errors import ApiError
from ..base.objects import Json, dig, name_of
from ..checks.old_releases.migration import Failure, Result

# What `oc adm migrate storage` leaves out: views of other objects, and objects that expire by themselves.
EXCLUDED = frozenset(
    {
        "appliedclusterresourcequotas",
        "bindings",
        "componentstatuses",
        "deploymentconfigrollbacks",
        "events",
        "imagestreamimages",
        "imagestreamimports",
        "imagestreammappings",
        "imagestreamtags",
        "podtemplates",
        "projectrequests",
        "projects",
        "replicationcontrollerdummies",
        "useridentitymappings",
    }
)
POLICY_VIEWS = frozenset({"clusterrolebindings", "clusterroles", "rolebindings", "roles"})
PROGRESS_SECONDS = 10


class WriteBack:
    def __init__(self, api: Api, progress: Callable[[str], None], timeout: int) -> None:
        self._api = api
        self._progress = progress
        self._deadline = time.monotonic() + timeout
        self._next_progress = time.monotonic() + PROGRESS_SECONDS
        self._result = Result()
        # One object can be served by several groups and versions.
        self._done: set[tuple[str, str]] = set()

    def everything(self) -> Result:
        try:
            for root, resource in self._resources():
                before = self._result.total
                self._collection(root, resource)
                if self._result.total > before:
                    self._progress(f"Migrated {resource}: {self._result.total - before}")
        except _AbortedError as error:
            self._result.aborted = str(error)
        return self._result

    def pods(self, keys: list[str]) -> Result:
        try:
            for namespace, _, name in (key.partition("/") for key in keys):
                if pod := self._api.find(object_path(f"/api/v1/namespaces/{namespace}/pods", name)):
                    self._write("/api/v1", "pods", pod)
        except (_AbortedError, ApiError) as error:
            self._result.aborted = str(error)
        return self._result

    def _resources(self) -> Iterator[tuple[str, str]]:
        roots = ["/api/v1", "/oapi/v1"]
        for group in self._api.get("/apis").get("groups") or ():
            versions = [group.get("preferredVersion"), *group["versions"]]
            roots += [f"/apis/{version['groupVersion']}" for version in versions if version]
        seen = set()
        for root in dict.fromkeys(roots):
            try:
                listed = dig(self._api.find(root), "resources", default=[])
            except ApiError as error:
                self._fail(root, "", "", error)
                continue
            group = root.rpartition("/")[0]
            for resource in listed:
                name = resource["name"]
                # Discovery names no verbs before 1.6.
                writable = {"list", "update"} <= set(dig(resource, "verbs", default=("list", "update")))
                is_view = name in EXCLUDED or (name in POLICY_VIEWS and group != "/apis/rbac.authorization.k8s.io")
                if writable and not is_view and "/" not in name and (group, name) not in seen:
                    seen.add((group, name))
                    yield root, name

    def _collection(self, root: str, resource: str) -> None:
        def write_all() -> None:
            """What is done is skipped on the next pass."""
            for page in self._api.pages(f"{root}/{resource}"):
                head = {"apiVersion": page["apiVersion"], "kind": page["kind"].removesuffix("List")}
                for item in page["items"] or ():
                    self._write(root, resource, {**head, **item})

        try:
            retried(write_all, only=TOKEN_EXPIRED)
        except ApiError as error:
            if error.code not in (404, 405):
                self._fail(resource, "", "", error)

    def _write(self, root: str, resource: str, item: Json) -> None:
        namespace, name = dig(item, "metadata", "namespace", default=""), name_of(item)
        identity = (resource, dig(item, "metadata", "uid") or f"{root}/{namespace}/{name}")
        if identity in self._done:
            return
        self._done.add(identity)
        self._tick(resource)
        collection = f"{root}/namespaces/{namespace}/{resource}" if namespace else f"{root}/{resource}"
        try:
            retried(lambda: self._api.replace(collection, name, item))
        except ApiError as error:
            # A conflict means that someone has just written it, which migrates it too.
            deleted = error.code == 404 and f'"{name}" not found' in str(error) and name != namespace
            if not deleted and error.code not in (405, 409):
                self._fail(resource, namespace, name, error)
        self._result.total += 1

    def _fail(self, resource: str, namespace: str, name: str, error: ApiError) -> None:
        failure = Failure.of(resource, namespace, name, str(error))
        if error.code in (0, 401):
            raise _AbortedError(f"stopped at {resource}: {failure.message}")
        self._result.failures.append(failure)

    def _tick(self, resource: str) -> None:
        now = time.monotonic()
        if now > self._deadline:
            raise _AbortedError(f"stopped at {resource}: scc_priority_migration_timeout ran out")
        if now > self._next_progress:
            self._next_progress = now + PROGRESS_SECONDS
            self._progress(f"Migrating {resource}: {self._result.total} objects so far")


class _AbortedError(Exception):
    pass
