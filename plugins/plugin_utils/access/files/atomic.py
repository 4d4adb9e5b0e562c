"""Writing a file so that no reader sees a part of it."""

import os
from pathlib import Path


def write_atomically(path: Path, text: str) -> None:
    staged = path.with_name(f".{path.name}.{os.getpid()}")
    staged.write_text(text, encoding="utf-8")
    staged.replace(path)
