"""python -m tools.dist REPOSITORY DIRECTORY: builds the tarball for Galaxy, with the address that galaxy.yml lacks."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[1]


def main(repository: str, directory: str) -> int | str:
    if not re.fullmatch(r"https?://[^\s/@]+(/\S*)?", repository):
        return "Galaxy needs the source repository's web address, with no login in it. Run: make dist REPOSITORY=URL"
    metadata = yaml.safe_load((ROOT / "galaxy.yml").read_text())
    left_out = {path for pattern in metadata["build_ignore"] for path in ROOT.glob(pattern)}
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "collection")
        shutil.copytree(ROOT, copy, ignore=lambda folder, names: [n for n in names if Path(folder, n) in left_out])
        (copy / "galaxy.yml").write_text(yaml.safe_dump({**metadata, "repository": repository}))
        build = ["collection", "build", "--force", "--output-path", directory, str(copy)]
        return subprocess.run([Path(sys.executable).with_name("ansible-galaxy"), *build], check=False).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
