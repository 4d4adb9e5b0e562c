"""python -m tools.generate"""

from pathlib import Path

from . import catalogue, deploy, variables

ROOT = Path(__file__).parents[1]


def files() -> dict[Path, str]:
    deployed = {ROOT / "deploy" / name: text for name, text in deploy.files().items()}
    pages = [ROOT / "docs" / name for name in ("reference.md", "old-releases.md")]
    with_tables = {page: variables.with_tables(page.read_text(encoding="utf-8")) for page in pages}
    specs = variables.argument_specs(ROOT / "roles")
    return {ROOT / "docs" / "rules.md": catalogue.page(ROOT / "docs"), **deployed, **with_tables, **specs}


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, encoding="utf-8")
