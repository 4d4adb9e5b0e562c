"""What the report directory keeps from run to run: a copy of each run, and each cluster's last findings."""

from __future__ import annotations

import filecmp
import json
import os
import re
import shutil
import stat
from contextlib import suppress
from datetime import datetime, timezone
from itertools import count
from pathlib import Path

from ..access.files.permissions import PRIVATE, set_mode
from ..base.codec import decode, encode
from ..base.errors import MALFORMED, InputError
from ..base.names import file_name
from ..base.text import timestamp
from ..journal.events import Seen
from ..verdict import comparison
from .storage import write

FORMAT = 1
RUN = re.compile(r"(\d{8}T\d{6}Z)(?:-(\d+))?")
COMPONENT = re.compile(r"[a-z0-9-]+-[0-9a-f]{8}")
EARLIER_FILES = ("report.json", "report.html", "report.md", "report.xml", "plan.json")
OWN_FILES = (*EARLIER_FILES, "report.schema.json")
OWN_FOLDERS = ("approvals", "clusters", "gitops", "grants", "history", "plans", "seen", "teams")
ALWAYS_PRIVATE = (".log", ".lock", ".secret")


def runs(root: Path) -> list[Path]:
    """The oldest first. Whatever else a user has put there is not ours."""
    named = ((match, path) for path in root.glob("history/*/") if (match := RUN.fullmatch(path.name)))
    return [path for _, path in sorted(named, key=lambda pair: (pair[0][1], int(pair[0][2] or 1)))]


def new_run(root: Path, time: str) -> Path:
    stem = re.sub(r"[-:]", "", time)
    taken = [int(path.name.partition("-")[2] or 1) for path in runs(root) if path.name.startswith(stem)]
    paths = (root / "history" / (f"{stem}-{n}" if n > 1 else stem) for n in count(max(taken, default=0) + 1))
    return next(path for path in paths if not path.exists())


def prune(root: Path, keep: int) -> None:
    for run in runs(root)[: -keep or None]:
        shutil.rmtree(run, ignore_errors=True)


def keep_earlier_report(root: Path, mode: int) -> None:
    """That of a release with no history, or of a run that was killed, before this run writes over it."""
    report = root / "report.json"
    for left in (root / name for name in ("history", "seen", *EARLIER_FILES)):
        if os.path.exists(left) and not os.access(left, os.R_OK):
            raise InputError(
                f"remediation_report_dir: {left} belongs to another user, and cannot be read. Name a directory of "
                "your own, or have that user run once with remediation_report_mode=0660."
            )
    copies = (copy for run in reversed(runs(root)) if os.access(copy := run / report.name, os.R_OK))
    if not report.is_file() or any(filecmp.cmp(report, copy, shallow=False) for copy in copies):
        return
    kept = new_run(root, timestamp(datetime.fromtimestamp(report.stat().st_mtime, timezone.utc)))
    for earlier in (root / name for name in EARLIER_FILES if (root / name).is_file()):
        write(kept / earlier.name, earlier.read_text(encoding="utf-8", errors="replace"), mode)
    with suppress(*MALFORMED):
        stored = json.loads(report.read_bytes())
        from_earlier_release = {comparison.key_of(c["id"], c["name"]) for c in stored["clusters"] if "time" not in c}
        for key, seen in comparison.in_report(stored).items():
            if key in from_earlier_release and not _memory(root, key).exists():
                remember(root, key, seen, mode)


def _memory(root: Path, key: str) -> Path:
    return root / "seen" / f"{file_name(key)}.json"


def recall(root: Path, key: str) -> Seen:
    """Raises ValueError if what is stored cannot be used."""
    if not (path := _memory(root, key)).exists():
        return Seen()
    try:
        stored = json.loads(path.read_bytes())
        if (version := stored.pop("format")) != FORMAT:
            raise InputError(f"{path} has format {version!r}, and this release reads format {FORMAT}. Move it away.")
        return decode(Seen, stored)
    except (*MALFORMED, OSError):
        raise ValueError(f"{path} is damaged, so this run is not compared with the last one.") from None


def remember(root: Path, key: str, seen: Seen, mode: int = PRIVATE) -> None:
    write(_memory(root, key), json.dumps({"format": FORMAT, **encode(seen)}, indent=1) + "\n", mode)


def apply_mode(root: Path, mode: int) -> None:
    """To what earlier runs have left. Where the directory holds other things too, those and it keep their modes."""
    names = {path.name for path in root.glob("*") if path.suffix not in ALWAYS_PRIVATE}
    is_own = {*OWN_FILES, *OWN_FOLDERS}.issuperset(names) if names & {*OWN_FILES} else not any(root.glob("*"))
    if is_own and not root.stat().st_mode & stat.S_ISVTX:
        paths = [root, *root.rglob("*")]
    else:
        paths = [root / name for name in OWN_FILES]
        paths += [path for folder in ("approvals", "plans", "seen") for path in root.glob(f"{folder}/*.json")]
        ours = (path for path in root.glob("gitops/*/kustomization.yaml") if COMPONENT.fullmatch(path.parent.name))
        paths += [path for file in ours for path in (file.parent, file, *file.parent.glob("object-*.yaml"))]
        paths += [path for run in runs(root) for path in (run.parent, run, *run.rglob("*"))]
    for path in (path for path in paths if path.suffix not in ALWAYS_PRIVATE):
        set_mode(path, mode)
