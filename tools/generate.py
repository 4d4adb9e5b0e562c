"""python -m tools.generate"""

from pathlib import Path

from . import catalogue, deploy, report_fields, variables

ROOT = Path(__file__).parents[1]


def files() -> dict[Path, str]:
    deployed = {ROOT / "deploy" / name: text for name, text in deploy.files().items()}
    pages = [ROOT / "docs" / name for name in ("reference.md", "old-releases.md")]
    with_tables = {page: variables.with_tables(page.read_text(encoding="utf-8")) for page in pages}
    with_tables[pages[0]] = report_fields.with_tables(with_tables[pages[0]])
    schema = {ROOT / "plugins" / "plugin_utils" / "report" / "report.schema.json": report_fields.schema()}
    specs = variables.argument_specs(ROOT / "roles")
    return {ROOT / "docs" / "rules.md": catalogue.page(ROOT / "docs"), **deployed, **with_tables, **specs, **schema}


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, encoding="utf-8")
