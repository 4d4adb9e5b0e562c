"""`make demo`: each fault's symptom on a real control plane, the playbooks, and the symptom again."""

import signal
import sys
import tempfile
from collections.abc import Callable
from itertools import groupby
from pathlib import Path

from . import blockers, drain, gitops, openshift_3, permissions, route, samples, whole_update
from .stage import QUIET, REPORTS, Seen, Stage, stage

# Each act has a control plane of its own: its release, and each scene that is played on it with what that proves.
ACTS: list[tuple[str, dict[Callable[[Stage], None], str]]] = [
    ("4.21", {whole_update.one_command: "One command updates a cluster and puts its changes back"}),
    (
        "4.21",
        {
            drain.hidden_deadlock: "A drain that would hang is foreseen, and then goes through",
            blockers.current_blockers: "A budget, a dead webhook and an admin gate are cleared",
        },
    ),
    ("4.21", {gitops.budget_from_git: "A budget that Git owns is fixed by a kustomize component"}),
    ("4.21", {route.two_hops: "A route of two hops steps around a known risk"}),
    (
        "3.6",
        {
            openshift_3.storage_and_drivers: "Refused pods migrate, and FlexVolume drivers stop relabelling",
            openshift_3.upgrade: "An installer that fails alone succeeds under the collection",
        },
    ),
    ("4.2", {samples.stuck_update: "An update that is stuck on the samples operator goes on"}),
    ("4.9", {permissions.acm_hub: "An ACM hub gets its permissions, and a look-alike does not"}),
    ("4.21", {permissions.evidence_and_daemon_sets: "A denied operator is let in, and a DaemonSet gets its pods"}),
]


def introduce() -> None:
    print("The demo starts real Kubernetes control planes on loopback, with stand-ins for what OpenShift adds.")
    print("Each scene shows a symptom, runs the playbooks, and looks again. It stops if anything is not as it says.\n")
    for number, (release, claim) in enumerate(((r, claim) for r, scenes in ACTS for claim in scenes.values()), 1):
        print(f"  {number:2}. OpenShift {release:<4}  {claim}.")
    print("\n$ export", *(f"{name}={value}" for name, value in QUIET.items()), flush=True)


def conclude(proved: list[tuple[str, str, Seen]]) -> None:
    rows = [("", "OpenShift", "What was proved", "Checks", "Verdicts in turn")]
    for number, (release, claim, seen) in enumerate(proved, 1):
        verdicts = ", ".join(verdict for verdict, _ in groupby(seen.verdicts))
        rows.append((f"{number:2}.", release, claim, str(seen.checks), verdicts))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print()
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    print("\nA scene that ends in `blocked` has put an original back, and that would block the next update.")
    print(f"The lab is stopped. The reports are in {REPORTS.name}/. Start at demo-hidden-deadlock-assess/report.html.")


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))
    introduce()
    proved: list[tuple[str, str, Seen]] = []
    with tempfile.TemporaryDirectory(prefix="ocp-upgrade-demo-") as root:
        for act, (release, scenes) in enumerate(ACTS, 1):
            with stage(release, Path(root) / f"{act}-{release}") as lab:
                for scene, claim in scenes.items():
                    print(f"\n=== {len(proved) + 1}. {claim} ({lab.title}) ===\n", flush=True)
                    lab.seen = Seen(scene.__name__.replace("_", "-"))
                    scene(lab)
                    proved.append((release, claim, lab.seen))
    conclude(proved)


if __name__ == "__main__":
    main()
