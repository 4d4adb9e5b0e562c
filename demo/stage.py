"""A control plane to run playbooks on, and the printing of what was seen there."""

import contextlib
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lab import clusters, playbooks
from lab.control_plane import ControlPlane

REPORTS = playbooks.ROOT / "upgrade-report"


def show(label: str, text: object, expected: bool) -> None:
    """The demo fails where what it saw is not what it says it shows."""
    print(f"  {label}: {text}", flush=True)
    if not expected:
        sys.exit("That is not what should have happened.")


class Stage:
    def __init__(self, plane: ControlPlane, directory: Path) -> None:
        self.plane, self.api, self.directory = plane, plane.api, directory
        self.scene = ""

    def play(self, playbook: str, verdict: str, *options: str, brief: bool = False, **keywords: Any) -> playbooks.Run:
        """A brief run shows only its verdict, and must write nothing."""
        settings = [f"-e {name}={value}" for name, value in keywords.items() if name not in ("hosts", "remediation_oc")]
        print(f"\n$ ansible-playbook ocp_upgrade.remediation.{playbook}", *options, *settings, flush=True)
        self.plane.mark()
        run: playbooks.Run = playbooks.run(
            playbook, self.directory, *options, cold=True, remediation_kubeconfig=self.plane.kubeconfig, **keywords
        )
        summary = re.search(r"^Cluster .*?(?=^  Report:)", run.output.rpartition("PLAY [Report]")[2], re.S | re.M)
        if not summary or run.cluster["verdict"] != verdict or run.cluster["errors"]:
            sys.exit(run.output)
        print(summary[0].partition("\n")[0] if brief else summary[0].rstrip().replace(f"{self.directory}/", ""))
        writes = len(self.plane.writes_but_reviews())
        if playbook == "assess" or brief:
            show("Writes in the server's audit log, access reviews aside", writes, writes == 0)
        if not brief:
            kept = REPORTS / f"demo-{self.scene}-{playbook}"
            shutil.copytree(self.directory / "upgrade-report", kept, dirs_exist_ok=True)
        print()
        return run


@contextlib.contextmanager
def stage(release: str, title: str, directory: Path) -> Iterator[Stage]:
    print(f"\n=== OpenShift {release}, on Kubernetes {clusters.KUBERNETES[release]}: {title} ===\n", flush=True)
    plane = clusters.start(release, directory / "lab")
    try:
        yield Stage(plane, directory)
    finally:
        plane.stop()
