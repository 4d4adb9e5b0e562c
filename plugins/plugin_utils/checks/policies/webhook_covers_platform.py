"""An admission webhook that fails closed is called for new pods in the platform's own namespaces."""

from collections.abc import Iterator

from ..toolkit import Command, Explained, Finding, Reads, Snapshot, is_payload, listing, managed, selects
from ..views import NAMESPACES, Configuration, Hook, webhooks


class WebhookCoversPlatform(Explained):
    id = "webhook_covers_platform"
    source = "https://github.com/kubernetes/website/blob/main/content/en/docs/concepts/cluster-administration/admission-webhooks-good-practices.md"
    effect = "advice"
    impact = (
        "An update recreates the platform's pods. They cannot start if the webhook rewrites or refuses them, or if "
        "the webhook is down because it depends on those pods."
    )
    resources = (*webhooks.CONFIGURATIONS, managed.GUARD, NAMESPACES)
    also_reads = webhooks.BACKEND_READS

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from webhooks.CONFIGURATIONS
        yield managed.GUARD
        if any(_suspects(snapshot)):
            # A must-gather lacks the tenants' namespaces, which is no gap here.
            if not snapshot.has(NAMESPACES) or not any(is_payload(space.name) for space in snapshot.items(NAMESPACES)):
                yield NAMESPACES
            yield from webhooks.reads(snapshot)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        evidence: dict[str, list[str]] = {}
        kinds: dict[str, dict[str, None]] = {}
        for kind, item, hook in _suspects(snapshot):
            ours = (space for space in snapshot.items(NAMESPACES) if is_payload(space.name))
            reached = [space.name for space in ours if selects(hook.namespace_selector, space.labels)]
            # One that cannot be reached is webhook_unreachable's to report.
            if reached and not webhooks.is_known_to_be_dead(snapshot, hook):
                power = "can rewrite" if kind.startswith("mutating") else "can refuse"
                line = f"The webhook {hook.name} has failurePolicy Fail, and {power} new pods in {listing(reached, 3)}."
                if hook.conditions:
                    line += (
                        f" Its matchConditions ({listing(hook.conditions)}) may exempt those pods, and were not "
                        "evaluated."
                    )
                evidence.setdefault(item.name, []).append(line)
                kinds.setdefault(item.name, {})[f"{kind}/{item.name}"] = None
        for name, lines in evidence.items():
            remedy = (
                "Exclude the platform's namespaces in the webhook's namespaceSelector. If a product manages the "
                "webhook, do that in the product's settings."
            )
            look = Command.oc("To see the selector, run", "get", list(kinds[name]), "-o=yaml")
            summary = f"The webhook {name} is called for every new pod in some of the platform's namespaces."
            yield Finding(
                object=name, summary=summary, evidence=lines, remedy=remedy, commands=[look], root=f"webhook {name}"
            )


def _suspects(snapshot: Snapshot) -> Iterator[tuple[str, Configuration, Hook]]:
    for kind in webhooks.CONFIGURATIONS:
        for item in snapshot.items(kind):
            for hook in item.hooks:
                if hook.sees_every_new_pod and not _is_the_platforms(snapshot, hook):
                    yield kind.label, item, hook


def _is_the_platforms(snapshot: Snapshot, hook: Hook) -> bool:
    is_red_hats = managed.is_red_hats(snapshot, hook.service_namespace)
    return is_payload(hook.service_namespace) or bool(is_red_hats)


RULE = WebhookCoversPlatform()
