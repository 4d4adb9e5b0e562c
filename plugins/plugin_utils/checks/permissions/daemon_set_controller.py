"""What the DaemonSet controller needs to be allowed, by release."""

from .permissions import Permission
from .roles import Subject

OLD = "system:daemonset-controller", Subject("ServiceAccount", "daemonset-controller", "openshift-infra")
NEW = "system:controller:daemon-set-controller", Subject("ServiceAccount", "daemon-set-controller", "kube-system")
FIRST, LAST = (3, 0), (99, 0)
# From, up to, group, resource, verbs. Only what that release's controller uses: nothing is added for its own sake.
STANDARD = (
    (FIRST, (3, 11), "extensions", "daemonsets", "list watch"),
    ((3, 4), (3, 11), "extensions", "daemonsets", "get"),
    (FIRST, (3, 11), "extensions", "daemonsets/status", "update"),
    ((3, 9), (3, 11), "extensions", "daemonsets/finalizers", "update"),
    ((3, 9), LAST, "apps", "daemonsets", "get list watch"),
    ((3, 9), LAST, "apps", "daemonsets/status", "update"),
    ((3, 9), LAST, "apps", "daemonsets/finalizers", "update"),
    (FIRST, LAST, "", "nodes", "list watch"),
    (FIRST, LAST, "", "pods", "create delete list watch"),
    ((3, 6), LAST, "", "pods", "patch"),
    ((3, 4), LAST, "", "pods/binding", "create"),
    ((3, 7), LAST, "apps", "controllerrevisions", "create delete get list patch update watch"),
    (FIRST, LAST, "", "events", "create patch update"),
)
# Without these no DaemonSet can be rolled out, however many pods it has now.
VITAL = (Permission("create", "", "pods"), Permission("delete", "", "pods"))


def standard(release: tuple[int, int]) -> list[Permission]:
    return [
        Permission(verb, group, resource)
        for first, last, group, resource, verbs in STANDARD
        if first <= release <= last
        for verb in verbs.split()
    ]


def is_its_account(subject: Subject) -> bool:
    return subject in (OLD[1], NEW[1])


def is_vital(subject: Subject, permission: Permission) -> bool:
    return is_its_account(subject) and permission._replace(name="", namespace="") in VITAL
