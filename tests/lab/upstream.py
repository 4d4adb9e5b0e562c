"""Red Hat's own data, for the tests that check against it. It is not part of the project."""

import os
from pathlib import Path

import pytest

from .playbooks import ROOT

DIRECTORY = Path(os.environ.get("LAB_UPSTREAM") or ROOT.parent / "shared" / "upstream")
needed = pytest.mark.skipif(not DIRECTORY.is_dir(), reason="LAB_UPSTREAM names no copy of Red Hat's data")
