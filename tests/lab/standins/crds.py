"""OpenShift's kinds, as CRDs with no schema unless a test gives one."""

import uuid

from ..processes import wait_for

ACCEPTED = ("NamesAccepted", "Established")
SCCS = "/apis/security.openshift.io/v1/securitycontextconstraints"
CLUSTER_VERSIONS = "/apis/config.openshift.io/v1/clusterversions"
CLUSTER_OPERATORS = "/apis/config.openshift.io/v1/clusteroperators"
SAMPLES_CONFIGS = "/apis/samples.operator.openshift.io/v1/configs"
MACHINE_CONFIGS = "/apis/machineconfiguration.openshift.io/v1/machineconfigs"
GROUPS = "/apis/user.openshift.io/v1/groups"
HUBS = "/apis/operator.open-cluster-management.io/v1/multiclusterhubs"
CSVS = "/apis/operators.coreos.com/v1alpha1/clusterserviceversions"
SCHEDULERS = "/apis/config.openshift.io/v1/schedulers"
POOLS = "/apis/machineconfiguration.openshift.io/v1/machineconfigpools"
REQUEST_COUNTS = "/apis/apiserver.openshift.io/v1/apirequestcounts"
CLOUD_CREDENTIALS = "/apis/operator.openshift.io/v1/cloudcredentials"
NETWORKS = "/apis/operator.openshift.io/v1/networks"
NODE_CONFIGS = "/apis/config.openshift.io/v1/nodes"
PRUNERS = "/apis/imageregistry.operator.openshift.io/v1/imagepruners"
SUBSCRIPTIONS = "/apis/operators.coreos.com/v1alpha1/subscriptions"
ANYTHING = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
KINDS = {
    POOLS: "MachineConfigPool",
    REQUEST_COUNTS: "APIRequestCount",
    CLOUD_CREDENTIALS: "CloudCredential",
    NETWORKS: "Network",
    NODE_CONFIGS: "Node",
    PRUNERS: "ImagePruner",
    SUBSCRIPTIONS: "Subscription",
    CSVS: "ClusterServiceVersion",
    SCHEDULERS: "Scheduler",
    SCCS: "SecurityContextConstraints",
    CLUSTER_VERSIONS: "ClusterVersion",
    CLUSTER_OPERATORS: "ClusterOperator",
    SAMPLES_CONFIGS: "Config",
    MACHINE_CONFIGS: "MachineConfig",
    GROUPS: "Group",
    HUBS: "MultiClusterHub",
}


def _validated(spec):
    """As OpenShift's own are: a strict spec, and a status that only its subresource writes."""
    properties = {"spec": spec, "status": ANYTHING}
    return {"schema": {"openAPIV3Schema": {"type": "object", "properties": properties}}, "subresources": {"status": {}}}


def definitions(minor):
    return f"/apis/apiextensions.k8s.io/{'v1beta1' if minor < 16 else 'v1'}/customresourcedefinitions"


def _head(collection, kind):
    return {"apiVersion": "/".join(collection.split("/")[2:4]), "kind": kind}


def _definition(minor, collection, kind, schema=None, namespaced=False):
    group, version, plural = collection.split("/")[2:]
    spec = {
        "group": group,
        "scope": "Namespaced" if namespaced or collection in (HUBS, CSVS, SUBSCRIPTIONS) else "Cluster",
        "names": {"plural": plural, "kind": kind, "singular": kind.lower(), "listKind": f"{kind}List"},
    }
    if minor < 16:
        spec["version"] = version
    else:
        rules = _validated(schema) if schema else {"schema": {"openAPIV3Schema": ANYTHING}}
        spec["versions"] = [{"name": version, "served": True, "storage": True, **rules}]
    head = _head(definitions(minor), "CustomResourceDefinition")
    return {**head, "metadata": {"name": f"{plural}.{group}"}, "spec": spec}


def install(plane, *collections, specs=None, kinds=KINDS, namespaced=False):
    """`specs` has the schema of each resource's spec. Without it, anything is accepted."""
    for collection in collections:
        schema = specs[collection.rpartition("/")[2]] if specs else None
        definition = _definition(plane.minor, collection, kinds[collection], schema, namespaced)
        plane.api.create(definitions(plane.minor), definition)
    await_served(plane, collections)


def await_served(plane, collections):
    for collection in collections:
        wait_for(lambda path=collection: plane.api.find(path), collection)


def established(minor, collections):
    """By path, for etcd before a server starts. A running one rebuilds its whole OpenAPI document for each new kind."""
    found, long_ago = {}, "2020-01-01T00:00:00Z"
    conditions = [{"type": kind, "status": "True", "lastTransitionTime": long_ago} for kind in ACCEPTED]
    for collection in collections:
        item = _definition(minor, collection, KINDS[collection])
        item["metadata"] |= {"uid": str(uuid.uuid4()), "creationTimestamp": long_ago, "generation": 1}
        item["status"] = {"acceptedNames": item["spec"]["names"], "conditions": conditions}
        item["status"]["storedVersions"] = [collection.split("/")[3]]
        found[f"{definitions(minor)}/{item['metadata']['name']}"] = item
    return found


def replace(api, collection, name, metadata=None, **fields):
    """Create the object afresh."""
    api.delete(f"{collection}/{name}")
    head = _head(collection, KINDS[collection])
    return api.create(collection, {**head, "metadata": {"name": name, **(metadata or {})}, **fields})


def set_cluster_version(api, running, updating_to=None):
    history = [{"state": "Completed", "version": running}]
    if updating_to:
        history.insert(0, {"state": "Partial", "version": updating_to})
    status = {"desired": {"version": updating_to or running}, "history": history}
    replace(api, CLUSTER_VERSIONS, "version", spec={"clusterID": "0b1c5e52-6c0e-4d0f-9d57-1ab000000001"}, status=status)
