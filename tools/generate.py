"""python -m tools.generate"""

from pathlib import Path

from . import catalogue, deploy

ROOT = Path(__file__).parents[1]


def files() -> dict[Path, str]:
    deployed = {ROOT / "deploy" / name: text for name, text in deploy.files().items()}
    return {ROOT / "docs" / "rules.md": catalogue.page(ROOT / "docs"), **deployed}


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, encoding="utf-8")
