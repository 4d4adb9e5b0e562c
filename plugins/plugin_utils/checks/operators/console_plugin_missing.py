"""The console's configuration enables a plugin that does not exist."""

from collections.abc import Iterator

from ..toolkit import (
    SHARED_ROLE,
    Finding,
    Fixable,
    Json,
    OfTarget,
    Patches,
    Path,
    Reads,
    Resource,
    Snapshot,
    dig,
    listing,
    name_of,
)
from ..views import Editable, editable_fields

ENABLED: Path = ("spec", "plugins")


def _console(item: Json) -> Editable | None:
    has_plugins = list(dig(item, *ENABLED, default=()))
    is_running = dig(item, "spec", "managementState") != "Removed"
    return Editable(**editable_fields(item, ENABLED)) if has_plugins and is_running else None


CONSOLE = Resource(
    "consoles.operator.openshift.io",
    ("/apis/operator.openshift.io/v1/consoles",),
    "cluster",
    optional=True,
    keep=_console,
)
PLUGINS = Resource("consoleplugins", ("/apis/console.openshift.io/v1/consoleplugins",), optional=True, keep=name_of)


class ConsolePluginMissing(OfTarget, Fixable):
    id = "console_plugin_missing"
    source = "https://github.com/openshift/cincinnati-graph-data/blob/master/blocked-edges/4.19.13-ConsoleCrashOnMissingPlugin.yaml"
    targets = (Patches((4, 19), 7, 14),)
    effect = "stalls_update"
    impact = "The console of these releases can crash in a loop, and the update waits for the console."
    role = SHARED_ROLE
    fix = "Removes the missing plugin from spec.plugins."
    rescues = True
    resources = (CONSOLE, PLUGINS)
    writes = ("patch:consoles.operator.openshift.io=cluster",)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield CONSOLE
        if snapshot.one(CONSOLE):
            yield PLUGINS

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        if not (console := snapshot.one(CONSOLE)):
            return
        enabled, existing = console.value(ENABLED), snapshot.items(PLUGINS)
        if missing := listing(str(name) for name in enabled if name not in existing):
            evidence = [f"consoles.operator.openshift.io/cluster has {missing} in spec.plugins."]
            finding = Finding(
                object=console.key,
                summary=f"The console enables plugins that have no ConsolePlugin: {missing}.",
                evidence=evidence,
            )
            values = {ENABLED: [name for name in enabled if name in existing]}
            finding = self.by_exposure(finding, snapshot.upgrade)
            yield self.offer_fields(snapshot, finding, f"Remove {missing} from spec.plugins", CONSOLE, console, values)


RULE = ConsolePluginMissing()
