"""Someone has edited annotations that the ingress operator manages on a router's Service."""

import json
import re
from collections.abc import Iterator

from ..toolkit import Command, Explained, Finding, Reads, Snapshot, Upgrade, of_message, without_templates
from . import ingress_controllers

# The operator's message has a diff from the Service as it is (-) to the Service as it should be (+).
CHANGED_LINE = re.compile(r"^[-+]\s.*", re.M)
ANNOTATION = re.compile(r'([-+])\s+"([\w./-]+)":\s+"([^"\\]*)",')


class RouterServiceEdited(Explained):
    id = "router_service_edited"
    source = "https://github.com/openshift/cluster-ingress-operator/blob/release-4.18/pkg/operator/controller/ingress/load_balancer_service.go"
    since = (4, 12)
    effect = "blocks_minor_update"
    impact = (
        "The ingress operator refuses the next minor release, because that update would revert the edit on the load "
        "balancer."
    )
    resources = ingress_controllers.READS

    def cannot_block(self, upgrade: Upgrade) -> bool:
        return not upgrade.is_minor

    def reads(self, snapshot: Snapshot) -> Reads:
        return ingress_controllers.reads(snapshot)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for controller in ingress_controllers.refusing(snapshot):
            refusal = controller.condition("Upgradeable")
            if "load balancer service has been modified" in refusal.message:
                service, lines = f"router-{controller.name}", CHANGED_LINE.findall(refusal.message)
                summary = f"The Service openshift-ingress/{service} of this IngressController was edited by hand."
                evidence = of_message("\n".join(" ".join(line.split()) for line in lines))
                heading = "The operator shows what the Service has (-) and what it expects (+)."
                remedy = (
                    "Set what you need in the IngressController's spec.endpointPublishingStrategy, and revert the "
                    "edit. Reverting changes the cloud's load balancer."
                )
                yield Finding(
                    object=controller.key,
                    summary=summary,
                    evidence=[heading, *evidence] if lines else refusal.as_evidence(),
                    changes=[],
                    remedy=remedy,
                    commands=_reverting(service, lines),
                )


def _reverting(service: str, lines: list[str]) -> list[Command]:
    """Only if every line of the diff is understood: the operator shortens long values."""
    changes = [match.groups() for line in lines if (match := ANNOTATION.fullmatch(line.rstrip()))]
    if not changes or len(changes) < len(lines):
        return []
    wanted = {key: value if sign == "+" else None for sign, key, value in sorted(changes, reverse=True)}
    patch = without_templates(json.dumps({"metadata": {"annotations": wanted}}, separators=(",", ":")))
    return [
        Command.oc(
            "To revert it, run", "patch service", service, "-n", "openshift-ingress", "--type=merge", "-p", patch
        )
    ]


RULE = RouterServiceEdited()
