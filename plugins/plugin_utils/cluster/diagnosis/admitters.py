"""The webhooks and the SCC that had a hand in a pod, or refused an object."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...base import selectors
from ...base.objects import Json, dig, name_of
from ...base.selectors import Selector, selects
from ...model.findings import Command
from ...model.reads import Resource
from ..kinds import scc_grants
from ..kinds.namespaces import NAMESPACES
from ..kinds.pods import Pod, is_for_platform_pods
from .inquiry import Inquiry
from .trace import Scene, Trace

ROOT = "/apis/admissionregistration.k8s.io"
STOCK_SCC = re.compile(
    r"(anyuid|hostaccess|hostmount-anyuid|hostnetwork|nonroot|privileged|restricted)(-v\d)?"
    r"|node-exporter|machine-api-termination-handler|nested-container|insights-runtime-extractor-scc"
)
CONFINED = r"(?i)runAsNonRoot|runAsUser|permission denied|read-only file system|operation not permitted"
COMMON_WORDS = {"io", "com", "org", "dev", "sh", "net", "k8s", "v1", "kubernetes", "openshift", "svc", "cni", "cncf"}


class Hook(NamedTuple):
    configuration: str
    name: str
    backend: str
    namespace_selector: Selector
    object_selector: Selector
    sees_new_pods: bool


class Scc(NamedTuple):
    priority: int
    has_read_only_root: bool
    user_strategy: str
    groups: list[str]


def _hooks(item: Json) -> list[Hook]:
    return [_hook(name_of(item), hook) for hook in item.get("webhooks") or ()]


def _hook(configuration: str, hook: Json) -> Hook:
    service = dig(hook, "clientConfig", "service")
    sees_new_pods = any(
        {"*", "CREATE"} & {*rule["operations"]} and {"*", "*/*", "pods"} & {*rule["resources"]}
        for rule in hook.get("rules") or ()
    )
    backend = f"the Service {service['namespace']}/{service['name']}" if service else "a URL"
    chosen = (selectors.from_api(hook.get(key) or {}) for key in ("namespaceSelector", "objectSelector"))
    return Hook(configuration, str(hook["name"]), backend, next(chosen), next(chosen), sees_new_pods)


def _scc(item: Json) -> Scc:
    strategy = str(dig(item, "runAsUser", "type"))
    groups = [*map(str, item.get("groups") or ())]
    return Scc(int(item.get("priority") or 0), bool(item.get("readOnlyRootFilesystem")), strategy, groups)


HOOKS = {
    kind: Resource(plural, (f"{ROOT}/v1/{plural}", f"{ROOT}/v1beta1/{plural}"), keep=_hooks)
    for kind in ("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration")
    for plural in [f"{kind.lower()}s"]
}


def named_webhooks(inquiry: Inquiry, scene: Scene) -> Iterator[Trace]:
    for name in scene.find(r'(?:failed calling (?:admission )?webhook|admission webhook) "([\w.-]+)"'):
        is_dead = bool(scene.find(rf'failed calling (?:admission )?webhook "{re.escape(name)}"'))
        fault = "cannot be called" if is_dead else "refuses the request"
        found = [(kind, h) for kind, all_of in HOOKS.items() for hooks in inquiry.look(all_of) for h in hooks]
        if not (own := [(kind, hook) for kind, hook in found if hook.name == name]):
            find = Command.oc(
                "To find its configuration, run", "get mutatingwebhookconfigurations,validatingwebhookconfigurations"
            )
            remedy = "Repair the webhook's server." if is_dead else "Exempt the platform from the webhook's policy."
            yield Trace([], f"The webhook {name} {fault}.", remedy, f"webhook {name}", commands=[find])
        for kind, hook in own:
            cure = f"Repair {hook.backend}" if is_dead else "Exempt the platform's namespaces from the webhook's policy"
            yield Trace(
                [f"The webhook {name} belongs to the {kind} {hook.configuration}, and calls {hook.backend}."],
                f"The webhook {name} of {hook.configuration} {fault}.",
                root=f"webhook {hook.configuration}",
                cured_by=(f"webhook_unreachable:{hook.configuration}",) if is_dead else (),
                commands=[Command.oc(f"{cure}, or narrow the webhook", f"edit {kind.lower()}", hook.configuration)],
            )


def mutators(inquiry: Inquiry, scene: Scene) -> Iterator[Trace]:
    """A pod's annotations have the domain of whatever changed it, as the names of that product's webhooks do."""
    if not (pod := scene.pod) or not is_for_platform_pods(pod.namespace) or pod.is_mirror:
        return
    hooks = [h for hooks in inquiry.look(HOOKS["MutatingWebhookConfiguration"]) for h in hooks if h.sees_new_pods]
    labels = next((item.labels for item in inquiry.look(NAMESPACES) if item.name == pod.namespace), {}) if hooks else {}
    reaching = (h for h in hooks if selects(h.namespace_selector, labels) and selects(h.object_selector, pod.labels))
    for hook in {hook.configuration: hook for hook in reaching}.values():
        title = f"MutatingWebhookConfiguration {hook.configuration}"
        if mark := _mark_of(hook, pod):
            cure = f"Exempt {pod.namespace} from the webhook, then delete the pod so that it is recreated"
            yield Trace(
                [f"The pod has the annotation {mark}, and the {title} covers new pods in {pod.namespace}."],
                f"The webhook {hook.configuration} has changed the pod.",
                root=f"webhook {hook.configuration}",
                commands=[Command.oc(cure, "edit mutatingwebhookconfiguration", hook.configuration)],
            )
        elif not hook.name.endswith((".openshift.io", ".amazonaws.com", ".azure-workload-identity.io")):
            yield Trace([f"The {title} covers new pods in {pod.namespace}, and may have changed this pod."])


def _mark_of(hook: Hook, pod: Pod) -> str:
    own = set(re.split(r"[./ -]", f"{hook.configuration} {hook.name}")) - COMMON_WORDS
    foreign = (key for key in pod.particulars.annotation_keys if not re.search(r"(openshift|kubernetes)\.io/", key))
    return next((key for key in foreign if own & {*key.partition("/")[0].split(".")[-2:]}), "")


def scc(inquiry: Inquiry, scene: Scene) -> Iterator[Trace]:
    if not (pod := scene.pod) or not (name := pod.particulars.scc):
        return
    is_foreign = is_for_platform_pods(pod.namespace) and not STOCK_SCC.fullmatch(name)
    if not is_foreign and not scene.find(CONFINED):
        return
    collection = "/apis/security.openshift.io/v1/securitycontextconstraints"
    evidence = [f"The pod was admitted under the SCC {name}{', which OpenShift does not ship' if is_foreign else ''}."]
    own = inquiry.look(Resource(f"the SCC {name}", (collection,), name, optional=True, keep=_scc))
    for found in own:
        root = (
            "makes the root file system read-only"
            if found.has_read_only_root
            else "leaves the root file system writable"
        )
        evidence.append(
            f"The SCC {name} has the priority {found.priority} and runAsUser {found.user_strategy}, and {root}."
        )
    grants = [*scc_grants.to_everybody(name, [group for found in own for group in found.groups], inquiry.look)]
    # Everybody is meant to have these.
    evidence += [grant.sentence for grant in grants if not name.startswith("restricted")]
    if not is_foreign:
        yield Trace(evidence).then(_misfit(scene, pod, name, own, grants))
        return
    edit = Command.oc(
        "Change the SCC so that it does not match the platform's pods, then delete the pod", "edit scc", name
    )
    yield Trace(
        evidence,
        f"The pod runs under the custom SCC {name}.",
        root=f"scc {name}",
        cured_by=(f"custom_scc:{name}",),
        commands=[edit],
    )


def _misfit(scene: Scene, pod: Pod, name: str, own: list[Scc], grants: list[scc_grants.Grant]) -> Trace:
    """One of OpenShift's own SCCs has taken a pod that counts on the user ID which the restricted one gives it."""
    if not (line := scene.line(r"runAsNonRoot and image")):
        return Trace()
    again = Command.oc("Then, to have the pod admitted again, run", "delete pod", pod.name, "-n", pod.namespace)
    cause = f"The pod must not run as root, and the SCC {name} has given it no user ID."
    if name.startswith("restricted") or (name != "anyuid" and not grants and any(found.priority for found in own)):
        field = "runAsUser.type to MustRunAsRange" if name.startswith("restricted") else "priority to null"
        edit = Command.oc(f"The SCC has been edited. To set its {field} again, run", "edit scc", name)
        return Trace([], cause, root=f"scc {name}", commands=[edit, again], decisive=line)
    if not grants:
        who = ("use", "scc", name, "-n", pod.namespace)
        remedy = f"Take the SCC from the service account {pod.account}, or from the group that gives it to the account."
        find = Command.oc("To see who may use the SCC, run", "adm policy who-can", (), *who)
        return Trace([], cause, remedy, f"scc {name}", commands=[find, again], decisive=line)
    grant = grants[0]
    cause = f"{cause} {grant.sentence}"
    return Trace([], cause, grant.remedy, grant.title, commands=[grant.revocation, again], decisive=line)
