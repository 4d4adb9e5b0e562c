"""A control plane to run playbooks on, and the printing of what was seen there."""

import contextlib
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lab import clusters, playbooks
from lab.control_plane import ControlPlane

REPORTS = playbooks.ROOT / "upgrade-report"
QUIET = {"ANSIBLE_STDOUT_CALLBACK": "ocp_upgrade.remediation.summary"}
CHANGES = re.compile(r"^  (?:Done|Restored):.*(?:\n {15}.*)*", re.M)


@dataclass
class Seen:
    """In one scene."""

    name: str = ""
    checks: int = 0
    verdicts: list[str] = field(default_factory=list)


class Stage:
    def __init__(self, plane: ControlPlane, directory: Path, title: str) -> None:
        self.plane, self.api, self.directory, self.title = plane, plane.api, directory, title
        self.seen = Seen()

    def show(self, label: str, text: object, expected: bool) -> None:
        """The demo fails where what it saw is not what it says it shows."""
        print(f"  {label}: {text}", flush=True)
        if not expected:
            sys.exit("That is not what should have happened.")
        self.seen.checks += 1

    def play(self, playbook: str, verdict: str, *options: str, brief: bool = False, **keywords: Any) -> playbooks.Run:
        """A brief run must write nothing. It shows only its verdict, and a fix or a restore also what it changed."""
        settings = [f"-e {name}={value}" for name, value in keywords.items() if name not in ("hosts", "remediation_oc")]
        print(f"\n$ ansible-playbook ocp_upgrade.remediation.{playbook}", *options, *settings, flush=True)
        self.plane.mark()
        keywords |= {"environment": QUIET, "remediation_kubeconfig": self.plane.kubeconfig}
        run: playbooks.Run = playbooks.run(playbook, self.directory, *options, cold=True, **keywords)
        headline = re.search(r"^Cluster .*", run.output, re.M)
        if not headline or run.cluster["verdict"] != verdict or run.cluster["errors"]:
            sys.exit(run.output)
        is_abridged = brief or playbook in ("remediate", "restore")
        shown = "\n".join([headline[0], *CHANGES.findall(run.output)]) if is_abridged else run.output.strip()
        print(shown.replace(f"{self.directory}/", ""))
        self.seen.verdicts.append(run.cluster["verdict"])
        writes = len(self.plane.writes_but_reviews())
        if playbook == "assess" or brief:
            self.show("Writes in the server's audit log, access reviews aside", writes, writes == 0)
        if not brief:
            kept = REPORTS / f"demo-{self.seen.name}-{playbook}"
            shutil.copytree(self.directory / "upgrade-report", kept, dirs_exist_ok=True)
        print()
        return run


@contextlib.contextmanager
def stage(release: str, directory: Path) -> Iterator[Stage]:
    plane = clusters.start(release, directory / "lab")
    try:
        yield Stage(plane, directory, f"OpenShift {release}, on Kubernetes {clusters.KUBERNETES[release]}")
    finally:
        plane.stop()
