"""python -m tools.generate"""

from pathlib import Path

from . import catalogue

ROOT = Path(__file__).parents[1]


def files() -> dict[Path, str]:
    return {ROOT / "docs" / "rules.md": catalogue.page(ROOT / "docs")}


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, encoding="utf-8")
