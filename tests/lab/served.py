"""Which kinds a cluster serves, and how it selects among their objects. It follows upstream and uses nothing of ours.

To read a new kind in a unit test, add it here as `oc api-resources` shows it.
"""

import re
from typing import NamedTuple

# A version may have the Kubernetes minors that serve it, as in v1beta1:5-24. A kind with * is in namespaces.
TABLE = """
core v1 | nodes namespaces persistentvolumes *pods *events *configmaps *secrets *services *endpoints *limitranges
core v1 | *resourcequotas *serviceaccounts *persistentvolumeclaims *replicationcontrollers
admissionregistration.k8s.io v1:16- v1beta1:9-21 | mutatingwebhookconfigurations validatingwebhookconfigurations
admissionregistration.k8s.io v1:30- | validatingadmissionpolicies validatingadmissionpolicybindings
apiextensions.k8s.io v1:16- v1beta1:7-21 | customresourcedefinitions
apiregistration.k8s.io v1:10- v1beta1:7-21 | apiservices
apps v1:9- | *deployments *statefulsets *daemonsets *replicasets *controllerrevisions
authorization.k8s.io v1:6- v1beta1:-21 | subjectaccessreviews
autoscaling v1 v2:23- | *horizontalpodautoscalers
batch v1 | *jobs
batch v1:21- v1beta1:8-24 | *cronjobs
certificates.k8s.io v1:19- v1beta1:6-21 | certificatesigningrequests
coordination.k8s.io v1:14- v1beta1:12-21 | *leases
discovery.k8s.io v1:21- v1beta1:17-24 | *endpointslices
networking.k8s.io v1:7- | *networkpolicies
policy v1:21- v1beta1:5-24 | *poddisruptionbudgets
rbac.authorization.k8s.io v1:8- v1beta1:6-21 | clusterroles clusterrolebindings *roles *rolebindings
scheduling.k8s.io v1:14- | priorityclasses
storage.k8s.io v1:6- | storageclasses
storage.k8s.io v1:13- | volumeattachments
storage.k8s.io v1:18- v1beta1:14-21 | csidrivers

apiserver.openshift.io v1 | apirequestcounts
apps.openshift.io v1:6- | *deploymentconfigs
autoscaling.openshift.io v1 | clusterautoscalers
operator.openshift.io v1 | authentications cloudcredentials clustercsidrivers consoles csisnapshotcontrollers dnses
operator.openshift.io v1 | etcds kubeapiservers kubecontrollermanagers kubeschedulers kubestorageversionmigrators
operator.openshift.io v1 | machineconfigurations networks openshiftapiservers openshiftcontrollermanagers servicecas
operator.openshift.io v1 | storages *ingresscontrollers
operator.openshift.io v1alpha1 | imagecontentsourcepolicies
config.openshift.io v1 | apiservers authentications clusterimagepolicies clusteroperators clusterversions consoles dnses
config.openshift.io v1 | featuregates imagedigestmirrorsets images imagetagmirrorsets infrastructures ingresses networks
config.openshift.io v1 | nodes oauths operatorhubs proxies schedulers
console.openshift.io v1 | consoleplugins
samples.operator.openshift.io v1 | configs
imageregistry.operator.openshift.io v1 | configs imagepruners
machine.openshift.io v1beta1 | *machines *machinehealthchecks *machinesets
machineconfiguration.openshift.io v1 | containerruntimeconfigs controllerconfigs kubeletconfigs
machineconfiguration.openshift.io v1 | machineconfigpools machineconfigs
machineconfiguration.openshift.io v1:32- | machineconfignodes
quota.openshift.io v1:6- | clusterresourcequotas
route.openshift.io v1:6- | *routes
security.openshift.io v1:6- | securitycontextconstraints
user.openshift.io v1:6- | groups

acid.zalan.do v1 | *postgresqls
cluster.x-k8s.io v1beta1 v1beta2 | *machines
argoproj.io v1alpha1 | *applications
helm.toolkit.fluxcd.io v2 v2beta2 | *helmreleases
kustomize.toolkit.fluxcd.io v1 v1beta2 | *kustomizations
source.toolkit.fluxcd.io v1 v1beta2 | *gitrepositories
policy.open-cluster-management.io v1 | *configurationpolicies
hco.kubevirt.io v1beta1 | *hyperconvergeds
hypershift.openshift.io v1beta1 | *hostedclusters *nodepools
kafka.strimzi.io v1 v1beta2 | *kafkas
kmm.sigs.x-k8s.io v1beta1 | *modules
kubevirt.io v1 | *virtualmachines *virtualmachineinstances
metal3.io v1alpha1 | provisionings
longhorn.io v1beta2 | *instancemanagers
olm.operatorframework.io v1 | clusterextensions
operator.open-cluster-management.io v1 | *multiclusterhubs
operators.coreos.com v1 | *operatorgroups
operators.coreos.com v1alpha1 | *catalogsources *clusterserviceversions *installplans *subscriptions
performance.openshift.io v2 | performanceprofiles
postgresql.cnpg.io v1 | *clusters
postgresql.k8s.enterprisedb.io v1 | *clusters
remediation.medik8s.io v1alpha1 | nodehealthchecks
sriovnetwork.openshift.io v1 | *sriovnetworknodepolicies *sriovnetworknodestates
"""
# Older paths to the objects of the first group that has the plural. The group `oapi` stands for /oapi.
OLDER_PATHS = """
core v1:-11 | securitycontextconstraints
extensions v1beta1:-15 | *daemonsets *deployments *replicasets
oapi v1:-11 | groups clusterroles clusterrolebindings subjectaccessreviews *roles *rolebindings *deploymentconfigs
"""
# Besides metadata.name and metadata.namespace.
SELECTABLE = {
    "events": r"type|reason|involvedObject\.(kind|name|namespace|uid)",
    "pods": r"spec\.(nodeName|restartPolicy|schedulerName|serviceAccountName)|status\.(phase|podIP)",
    "nodes": r"spec\.unschedulable",
    "secrets": "type",
}
PATH = re.compile(
    r"/(?:(?P<root>o?api)|apis/(?P<group>[^/]+))/(?P<version>[^/]+)"
    r"(?:/namespaces/(?P<namespace>[^/]+))?/(?P<plural>[^/]+)(?:/(?P<name>[^/]+))?"
)
LABEL_TERM = re.compile(r"(!?)([\w./-]+)(?: *(==?|!=) *([\w.-]*)| +(in|notin) *\(([\w., -]*)\))?")


class Kind(NamedTuple):
    group: str
    version: str
    plural: str
    is_namespaced: bool
    minors: range


def _kinds(table):
    for line in filter(None, table.splitlines()):
        (group, *versions), plurals = (half.split() for half in line.split("|"))
        for version, _, span in (version.partition(":") for version in versions):
            first, _, last = span.partition("-")
            minors = range(int(first or 0), int(last or 999) + 1)
            yield from (Kind(group, version, name.lstrip("*"), name[0] == "*", minors) for name in plurals)


_OLDER = list(_kinds(OLDER_PATHS))
KINDS = {kind[:3]: kind for kind in (*_kinds(TABLE), *_OLDER)}
_FIRST_GROUP = {kind.plural: kind.group for kind in reversed(KINDS.values())}


class NoSuchRequestError(Exception):
    """No cluster of any release would answer it."""


def kubernetes_minor(release):
    """OpenShift skipped Kubernetes 1.12 and 1.15."""
    major, minor = release
    if major > 4:
        return 36 + minor
    return minor if major == 3 else minor + (12 if minor < 3 else 13)


def key_of(kind):
    """The plural alone for the first group of the table that has it, and PLURAL.GROUP for the others."""
    is_first = kind in _OLDER or _FIRST_GROUP[kind.plural] == kind.group
    return kind.plural if is_first else f"{kind.plural}.{kind.group}"


def locate(path):
    """The kind, the namespace and the name."""
    if not (parts := PATH.fullmatch(path)):
        raise NoSuchRequestError(f"{path} is not the path of an object or a collection")
    group = parts["group"] or {"api": "core", "oapi": "oapi"}[parts["root"]]
    if not (kind := KINDS.get((group, parts["version"], parts["plural"]))):
        raise NoSuchRequestError(f"No cluster serves {path}. If one does, add the kind to tests/lab/served.py")
    namespace, name = parts["namespace"] or "", parts["name"] or ""
    if namespace and not kind.is_namespaced:
        raise NoSuchRequestError(f"{path} names a namespace, and {kind.plural} are in none")
    if name and kind.is_namespaced and not namespace:
        raise NoSuchRequestError(f"{path} names no namespace, and {kind.plural} are in one")
    return kind, namespace, name


def by_labels(items, selector):
    for term in re.split(r",(?![^(]*\))", selector) if selector else ():
        if not (parts := LABEL_TERM.fullmatch(term.strip())) or (parts[1] and (parts[3] or parts[5])):
            raise ValueError(f"{selector} is not a label selector")
        negation, key, equality, value, membership, listed = parts.groups()
        values = [value] if equality else listed.replace(" ", "").split(",") if membership else None
        is_negated = bool(negation) or equality == "!=" or membership == "notin"
        items = [item for item in items if _has_label(item, key, values) != is_negated]
    return items


def _has_label(item, key, values):
    labels = _field(item, "metadata.labels")
    return isinstance(labels, dict) and key in labels and (values is None or labels[key] in values)


def by_fields(items, selector, plural):
    for term in selector.split(",") if selector else ():
        parts = re.fullmatch(rf"(metadata\.name(?:space)?|{SELECTABLE.get(plural, '(?!)')})(?P<op>==?|!=).*", term)
        if not parts:
            raise NoSuchRequestError(f"{plural} cannot be selected by {term}")
        value, is_negated = term[parts.end("op") :], parts["op"] == "!="
        items = [item for item in items if (_as_text(_field(item, parts[1])) == value) != is_negated]
    return items


def _field(item, path):
    for word in path.split("."):
        item = item.get(word) if isinstance(item, dict) else None
    return item


def _as_text(value):
    return str(value).lower() if isinstance(value, bool) else value or ""
