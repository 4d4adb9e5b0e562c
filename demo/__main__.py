"""`make demo`: each fault's symptom on a real control plane, the playbooks, and the symptom again."""

import signal
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from . import blockers, drain, gitops, openshift_3, permissions, route, samples, whole_update
from .stage import REPORTS, Stage, stage

# Each act has a control plane of its own: its release, its title, and the scenes that are played on it.
ACTS: list[tuple[str, str, list[Callable[[Stage], None]]]] = [
    ("4.21", "a whole update with one command", [whole_update.one_command]),
    (
        "4.21",
        "a drain that hangs, then a budget, a dead webhook and an admin gate",
        [drain.hidden_deadlock, blockers.current_blockers],
    ),
    ("4.21", "a budget that Git owns", [gitops.budget_from_git]),
    ("4.21", "a route over two hops that steps around a known risk", [route.two_hops]),
    (
        "3.6",
        "SCC admission, FlexVolume drivers, and an upgrade",
        [openshift_3.storage_and_drivers, openshift_3.upgrade],
    ),
    ("4.2", "an update stuck on the samples operator, on s390x", [samples.stuck_update]),
    ("4.9", "an ACM hub whose operator lacks permissions", [permissions.acm_hub]),
    ("4.21", "an operator that is denied, and a DaemonSet with no pods", [permissions.evidence_and_daemon_sets]),
]


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))
    with tempfile.TemporaryDirectory(prefix="ocp-upgrade-demo-") as root:
        for number, (release, title, scenes) in enumerate(ACTS, 1):
            with stage(release, title, Path(root) / f"{number}-{release}") as lab:
                for scene in scenes:
                    lab.scene = scene.__name__.replace("_", "-")
                    scene(lab)
    print(
        f"The lab is stopped. The reports are in {REPORTS.name}/. Open demo-hidden-deadlock-assess/report.html first."
    )


if __name__ == "__main__":
    main()
