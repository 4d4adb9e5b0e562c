"""python -m tools.generate"""

from pathlib import Path

from . import catalogue, deploy, report_fields, variables

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"


def files() -> dict[Path, str]:
    deployed = {ROOT / "deploy" / name: text for name, text in deploy.files().items()}
    pages = {
        page: report_fields.with_tables(variables.with_tables(page.read_text(encoding="utf-8")))
        for page in DOCS.rglob("*.md")
    }
    schema = {ROOT / "plugins" / "plugin_utils" / "report" / "report.schema.json": report_fields.schema()}
    return {**catalogue.with_rules(pages, DOCS), **deployed, **variables.argument_specs(ROOT / "roles"), **schema}


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, encoding="utf-8")
