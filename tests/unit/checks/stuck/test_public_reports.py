"""Stuck updates, each rebuilt from a public report with other names. The expected words are model-labelled."""

from pathlib import Path

import pytest
import yaml

CASES = sorted(Path(__file__).with_name("stuck-updates").glob("*.yml"))


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_one_blocker_names_the_cause(diagnose, path):
    case = yaml.load(path.read_text(), yaml.CSafeLoader)
    logs = {pod: (log.get("previous", ""), log.get("current", "")) for pod, log in case.get("logs", {}).items()}
    findings = diagnose(case["versions"], time="2026-01-15T12:00:00Z", logs=logs, **case["objects"])
    (found,) = (finding for finding in findings if finding.blocking and finding.status == "open")
    text = "\n".join([found.object, found.summary, *found.evidence])
    assert [name for name in case["names"] if name not in text] == []
