"""Objects that the cases of several rules are made of."""

from lab.gates import condition

PATH = ["4.16.9", "4.20"]
STALL, ADVICE = "stalls_update", "advice"
BLOCKS, LATER = "blocks", "later"
MACHINE = "machineconfiguration.openshift.io"


def item(name, *conditions, metadata=None, status=None, **fields):
    namespace, _, name = name.rpartition("/")
    metadata = {"name": name, **({"namespace": namespace} if namespace else {}), **(metadata or {})}
    return {"metadata": metadata, "spec": {}, "status": {"conditions": list(conditions), **(status or {})}, **fields}


def pool(name, *conditions, paused=False, metadata=None):
    status = {"machineCount": 3, "updatedMachineCount": 3}
    return {"machineconfigpools": [item(name, *conditions, metadata=metadata, spec={"paused": paused}, status=status)]}


def version(*conditions, spec=None, **status):
    return {"clusterversions": [item("version", *conditions, spec=spec or {}, status=status)]}


def operator(*conditions, name="dns"):
    return {"clusteroperators": [item(name, *conditions, condition("Available", True))]}


def node(ready=True, image="Red Hat Enterprise Linux CoreOS 416", cordoned=False, **metadata):
    status, spec = {"nodeInfo": {"osImage": image}}, {"unschedulable": cordoned}
    return {"api_nodes": [item("n1", condition("Ready", ready), metadata=metadata, status=status, spec=spec)]}
