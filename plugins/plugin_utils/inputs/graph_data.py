"""The risks in a copy of openshift/cincinnati-graph-data: one file for each target and risk."""

import os
import re
from collections.abc import Iterator
from datetime import datetime, timezone
from pathlib import Path, PurePosixPath
from typing import Any

from ..access.files import archives, user_files
from ..analysis.update.graph_risks import GRAPH_DATA, Graph, GraphRisk
from ..base.objects import Json, dig
from ..base.text import timestamp

FOLDER = "blocked-edges"
MAX_MEGABYTES = 200
MAX_FILE_MEGABYTES = 1


def located(name: str) -> str:
    """Raises ValueError, worded to follow the variable's value."""
    path = Path(os.path.expanduser(name)).absolute()
    if next(_files(path), None) is None:
        raise ValueError(f"has no files in a folder {FOLDER}, as cincinnati-graph-data has")
    return str(path)


def load(path: str) -> Graph:
    """Raises ValueError, naming the variable."""
    try:
        files = list(_files(Path(path)))
        risks = [_risk(name, user_files.parse_yaml(name, user_files.decoded(content))) for name, _, content in files]
        changed = datetime.fromtimestamp(max(time for _, time, _ in files), timezone.utc)
    except ValueError as error:
        raise ValueError(f"{GRAPH_DATA} {error}") from None
    return Graph(risks, timestamp(changed))


def _files(path: Path) -> Iterator[tuple[str, float, bytes]]:
    def is_risk(file: PurePosixPath | Path, size: int) -> bool:
        if (matches := file.parent.name == FOLDER and file.suffix == ".yaml") and size > MAX_FILE_MEGABYTES * 10**6:
            raise ValueError(f"has {file.name}, which is larger than {MAX_FILE_MEGABYTES} MB")
        return matches

    try:
        if path.is_dir():
            # The data's own directory, the one that it was unpacked into, or its folder of risks.
            for file in sorted(f for place in ("", f"{FOLDER}/", f"*/{FOLDER}/") for f in path.glob(f"{place}*.yaml")):
                if is_risk(file, file.stat().st_size):
                    yield file.name, file.stat().st_mtime, file.read_bytes()
            return
        for name, member in archives.members(path, MAX_MEGABYTES):
            if is_risk(name, member.size) and (content := member.open()):
                yield name.name, member.changed, content.read()
    except archives.BROKEN as error:
        raise ValueError(user_files.unreadable(error)) from None


def _risk(file: str, fields: Any) -> GraphRisk:
    try:
        re.compile(fields["from"])
        target, _, architecture = fields["to"].partition("+")
        # The first rule that a cluster can evaluate decides.
        rule: Json = next((r for r in fields.get("matchingRules") or () if r["type"] in ("Always", "PromQL")), {})
        kind = rule.get("type") or ("Unknown" if fields.get("matchingRules") else "Dropped")
    except (LookupError, TypeError, AttributeError, re.error):
        raise ValueError(f"has {file}, which lacks a valid `to`, `from` or rule") from None
    name, message, url, fixed_in = (str(fields.get(key) or "") for key in ("name", "message", "url", "fixedIn"))
    query = str(dig(rule, "promql", "promql", default=""))
    return GraphRisk(target, architecture, fields["from"], kind, query, name, message, url, fixed_in)
