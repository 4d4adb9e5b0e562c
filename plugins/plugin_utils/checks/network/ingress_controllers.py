"""The IngressControllers that say Upgradeable=False."""

from ...cluster.kinds.cluster_operators import OPERATORS
from ...cluster.kinds.common import ApiObject, api_object
from ...model.reads import Reads, Resource
from ...model.snapshot import Snapshot

CONTROLLERS = Resource(
    "ingresscontrollers",
    ("/apis/operator.openshift.io/v1/namespaces/openshift-ingress-operator/ingresscontrollers",),
    optional=True,
    keep=api_object,
    usable_in_part=True,
)
READS = (OPERATORS, CONTROLLERS)


def _may_refuse(snapshot: Snapshot) -> bool:
    """The operator is upgradeable only if all of them are. A gather seldom shows that it has them all."""
    return all(one.condition("Upgradeable").is_false for one in snapshot.items(OPERATORS) if one.name == "ingress")


def reads(snapshot: Snapshot) -> Reads:
    yield OPERATORS
    if _may_refuse(snapshot):
        yield CONTROLLERS


def refusing(snapshot: Snapshot) -> list[ApiObject]:
    controllers = snapshot.items(CONTROLLERS) if _may_refuse(snapshot) else []
    return [controller for controller in controllers if controller.condition("Upgradeable").is_false]
