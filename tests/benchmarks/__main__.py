"""`make bench`: prints the table of docs/speed.md, and fails if a figure is clearly past its target."""

import sys
import tempfile
from itertools import chain
from pathlib import Path

from . import assessment, denials, gathers, rehearsal


def main():
    rows = []
    print("| Measure | Measured | Target | From |\n|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory(prefix="ocp-upgrade-bench-") as name:
        for row in chain(assessment.rows(Path(name)), gathers.rows(Path(name)), rehearsal.rows(), denials.rows()):
            rows.append(row)
            print(row, flush=True)
    if failed := [row.name for row in rows if row.is_clearly_past]:
        sys.exit("\n".join(["Clearly past the target:", *failed]))


main()
