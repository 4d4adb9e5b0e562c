"""The seed of sampled tests: the same for one commit, so that a failure repeats, and another for the next."""

import hashlib
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
SOURCES = ("playbooks/*.yml", "playbooks/stages/**/*.yml", "plugins/**/*.py", "roles/**/*.yml")


def current(root=ROOT):
    return os.environ.get("LAB_SEED") or (_commit(root) or _digest_of_sources(root))[:12]


def _commit(root):
    # Without this check, an unpacked copy inside another repository would get that repository's commit.
    if not (root / ".git").exists():
        return ""
    try:
        done = subprocess.run(["git", "rev-parse", "HEAD"], cwd=root, capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return ""
    return done.stdout.strip()


def _digest_of_sources(root):
    paths = sorted(path for pattern in SOURCES for path in root.glob(pattern))
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in paths)).hexdigest()
